// A real nginx that runs deploy/nginx.conf before two replicas.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { certificate } from "./certificate";
import { Daemon, freePort } from "./daemon";

const EXAMPLE = join(import.meta.dirname, "../../deploy/nginx.conf");

export class Nginx extends Daemon {
  private constructor(private readonly port: number) {
    super();
  }

  /** Its address is known before it starts, since consoles and providers must be told of it. */
  static async reserve(): Promise<Nginx> {
    return new Nginx(await freePort());
  }

  get origin(): string {
    return `https://127.0.0.1:${this.port}`;
  }

  async start([first, second]: { origin: string }[]): Promise<void> {
    const { cert, key } = certificate(this.folder, "nginx");
    const own: Record<string, string> = {
      "127.0.0.1:8642": new URL(first.origin).host,
      "127.0.0.1:8643": new URL(second.origin).host,
      "listen 443": `listen 127.0.0.1:${this.port}`,
      "/etc/nginx/tls/tls.crt": cert,
      "/etc/nginx/tls/tls.key": key,
      "/var/log/nginx/kubridge.log": join(this.folder, "access.log"),
    };
    let site = readFileSync(EXAMPLE, "utf8");
    for (const [example, value] of Object.entries(own)) {
      if (!site.includes(example)) throw new Error(`deploy/nginx.conf no longer holds ${example}`);
      site = site.replace(example, value);
    }
    const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
    const main = "daemon off; pid nginx.pid; error_log stderr notice; events {}";
    writeFileSync(join(this.folder, "nginx.conf"), `${main} http { access_log off; ${scratch.join(" ")}\n${site}}`);
    await this.run(["nginx", "-p", this.folder, "-c", "nginx.conf"], "start worker process ");
  }

  get accessLog(): string {
    return readFileSync(join(this.folder, "access.log"), "utf8");
  }
}
