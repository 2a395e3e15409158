// A real PostgreSQL of the test's own, and psql to judge by.

import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Certificate } from "./certificate";
import { Daemon, freePort } from "./daemon";

const execute = promisify(execFile);
/** PostgreSQL refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export class Postgres extends Daemon {
  readonly password = randomBytes(12).toString("hex");
  private port = 0;

  /** `host` is loopback, or this machine's address on the test nodes' network. */
  constructor(private readonly host = "127.0.0.1") {
    super();
  }

  get url(): string {
    return `postgres://kubridge:${this.password}@${this.host}:${this.port}/postgres`;
  }

  /** After `stop`, it comes back on the same port and with the same data. */
  async start(): Promise<this> {
    if (this.port === 0) await this.create();
    const settings = [`listen_addresses=${this.host}`, `port=${this.port}`, "unix_socket_directories=", "fsync=off"];
    await this.run(["postgres", "-D", "data", ...settings.map((one) => `--${one}`)], "ready to accept connections", OWNER);
    return this;
  }

  private async create(): Promise<void> {
    this.port = await freePort();
    writeFileSync(join(this.folder, "password"), this.password);
    if (OWNER) [this.folder, join(this.folder, "password")].forEach((path) => chownSync(path, OWNER.uid, OWNER.gid));
    const flags = "-D data -U kubridge --pwfile password --auth scram-sha-256 --encoding UTF8 --locale C --no-sync";
    await execute("initdb", flags.split(" "), { cwd: this.folder, ...OWNER });
    appendFileSync(join(this.folder, "data/pg_hba.conf"), `host all all ${this.host}/24 scram-sha-256\n`);
  }

  /** Restarts it to accept nothing but TLS. The certificate's files must be in its folder. */
  async demandTls({ cert, key }: Certificate): Promise<void> {
    await this.stop();
    if (OWNER) chownSync(key, OWNER.uid, OWNER.gid);
    appendFileSync(join(this.folder, "data/postgresql.conf"), `ssl = on\nssl_cert_file = '${cert}'\nssl_key_file = '${key}'\n`);
    writeFileSync(join(this.folder, "data/pg_hba.conf"), `hostssl all all ${this.host}/24 scram-sha-256\n`);
    await this.start();
  }

  /** The rows of a query, with columns joined by `|`. */
  async rows(sql: string): Promise<string[]> {
    const { stdout } = await execute("psql", ["--no-psqlrc", "--no-align", "--tuples-only", "-c", sql, this.url]);
    return stdout.split("\n").filter(Boolean);
  }

  /** The database as plain SQL, less the `\restrict` lines, which an older psql refuses. */
  async dump(): Promise<string> {
    const { stdout } = await execute("pg_dump", ["--no-owner", "--no-privileges", this.url]);
    return stdout.replace(/^\\(un)?restrict .*\n/gm, "");
  }

  /** Runs a file that holds a `dump`. */
  async restore(file: string): Promise<void> {
    await execute("psql", ["--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file", file, this.url]);
  }
}
