// A running `kubridge` process.

import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Page } from "@playwright/test";
import { type Context, kubeconfig } from "./cluster";

export const BINARY = resolve(process.env.KUBRIDGE_BINARY ?? join(import.meta.dirname, "../../target/debug/kubridge"));

export interface Launch {
  /** Written to a file for `--kubeconfig`. An empty list leaves the flag out. */
  contexts: Context[];
  flags?: string[];
  env?: Record<string, string>;
  /** The default is `/ops/k8s`. */
  basePath?: string;
  /** The data folder of another console, to share its database. */
  dataDir?: string;
  /** A command that is given the console's command line, and must `exec` it. */
  wrapper?: string[];
  /** Passes `flags` and no others, for a test that gives the address, the data folder and the base path itself. */
  onlyFlags?: boolean;
}

export class Kubridge {
  /** The URL that it printed. */
  signInUrl = "";
  /** All that it has written, to either stream. */
  output = "";
  /** Its data folder and its home, so that nothing of the developer's is read. */
  readonly folder = mkdtempSync(join(tmpdir(), "kubridge-"));
  private process?: ChildProcess;
  private checked = 0;

  constructor(private readonly launch: Launch) {}

  get pid(): number {
    return this.process!.pid!;
  }

  get origin(): string {
    return new URL(this.signInUrl).origin;
  }

  get basePath(): string {
    return this.launch.basePath ?? "/ops/k8s";
  }

  /** The whole URL of a path below the base path. */
  url(path: string): string {
    return this.origin + this.basePath + path;
  }

  /** Signs the page's browser in, which also serves `page.request`. */
  async signIn(page: Page): Promise<void> {
    await page.request.get(this.signInUrl, { maxRedirects: 0 });
  }

  /** Signs in, and goes to a path below the base path. */
  async open(page: Page, path: string): Promise<void> {
    await this.signIn(page);
    await page.goto(this.url(path));
  }

  /** After `stop`, it comes back on the same port and with the same data. It throws the output of a launch that fails. */
  async start(): Promise<this> {
    const { contexts, flags = [], wrapper = [], env, onlyFlags } = this.launch;
    const file = join(this.folder, "kubeconfig");
    writeFileSync(file, kubeconfig(contexts));
    const usual = [
      ...["--listen", this.signInUrl ? new URL(this.signInUrl).host : "127.0.0.1:0"],
      ...["--data-dir", this.launch.dataDir ?? join(this.folder, "data"), "--base-path", this.basePath],
      ...(contexts.length > 0 ? ["--kubeconfig", file] : []),
    ];
    const [program, ...words] = [...wrapper, BINARY, ...(onlyFlags ? [] : usual), ...flags];
    const child = spawn(program, words, { env: { PATH: process.env.PATH, HOME: this.folder, ...env } });
    this.process = child;
    const earlier = this.output.length;
    this.signInUrl = await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding("utf8").on("data", (text: string) => {
          this.output += text;
          const url = /(?<=Kubridge is ready: )\S+(?=\n)/.exec(this.output.slice(earlier));
          if (url) resolve(url[0]);
        });
      }
      child.on("error", (error) => reject(new Error(`${error.message}. Build it with: cargo build -p kubridge`)));
      child.on("close", (status) => reject(new Error(`kubridge ended with status ${status}:\n${this.output}`)));
    });
    return this;
  }

  /** Gives the exit status, if it was running and had one. */
  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    const child = this.process;
    if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return null;
    return new Promise((resolve) => child.once("exit", resolve).kill(signal));
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** The panics since the last call, and an end that `stop` did not cause. */
  takeCrashes(): string[] {
    const crashes: string[] = this.output.slice(this.checked).match(/.*panicked at.*\n.*/g) ?? [];
    this.checked = this.output.length;
    const child = this.process;
    if (this.signInUrl && child && !child.killed && (child.exitCode ?? child.signalCode) !== null) {
      crashes.push(`kubridge ended by itself:\n${this.output}`);
    }
    return crashes;
  }
}
