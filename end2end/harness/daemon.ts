// A server program that a test starts, with a folder of its own.

import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** For programs that cannot take port 0. It is below the range that the kernel hands out, so it stays free. */
export async function freePort(): Promise<number> {
  for (;;) {
    const [port, server] = [randomInt(10_000, 20_000), createServer()];
    const free = await new Promise<boolean>((resolve) => {
      server.on("error", () => resolve(false)).listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
    });
    if (free) return port;
  }
}

export abstract class Daemon {
  readonly folder = mkdtempSync(join(tmpdir(), "kubridge-daemon-"));
  /** All that it has written since its last start. */
  output = "";
  private process?: ChildProcess;

  /** Returns once the program has written `ready`, and throws its output if it ends first. */
  protected run([program, ...words]: string[], ready: string, options: SpawnOptions = {}): Promise<void> {
    // Debian keeps daemons there, which is not on every user's PATH.
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const child = spawn(program, words, { cwd: this.folder, env, ...options });
    this.process = child;
    this.output = "";
    return new Promise((resolve, reject) => {
      child.stderr!.setEncoding("utf8").on("data", (text: string) => {
        this.output += text;
        if (this.output.includes(ready)) resolve();
      });
      child.on("error", (error) => reject(new Error(`${error.message}. ./x test browser installs ${program}.`)));
      child.on("close", () => reject(new Error(`${program} ended:\n${this.output}`)));
    });
  }

  /** To both nginx and PostgreSQL, this signal means: drop the connections and end. */
  async stop(): Promise<void> {
    const child = this.process;
    if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return;
    await new Promise((resolve) => child.once("exit", resolve).kill("SIGINT"));
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
