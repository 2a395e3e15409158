// Which Chromium runs, and the watch that fails a test on any error in its pages.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { BrowserContext, LaunchOptions, Request } from "@playwright/test";

/** The path of the first of these programs that is on PATH. */
export function onPath(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
}

/** With none of `programs` on PATH, Playwright uses what it downloaded. */
function firstOf(...programs: string[]): LaunchOptions {
  const executablePath = process.env.CHROMIUM ?? onPath(...programs);
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

/** The headless shell is Chromium's engine without the browser around it, and opens a page with less work. */
export const launchOptions = firstOf("chromium-headless-shell", "chromium", "google-chrome");

/** The browser that users have, for the benchmark and for what the shell lacks, such as a cookie policy. */
export const fullBrowser: LaunchOptions = { ...firstOf("chromium", "google-chrome"), channel: "chromium" };

/** Chromium's own notes on a request that failed. The page is told too, and tests check what it then shows. */
const FAILED_REQUEST = /^Failed to load resource|^WebSocket connection to/;

/** So many equal calls in so short a time are a loop with no pause. */
const FLOOD = { calls: 40, ms: 2000 };

/** Gathers uncaught errors and `console.error`s, which is how panics and CSP violations surface, and floods of calls. */
export class PageErrors {
  /** They fail no test, but can explain one that fails. */
  readonly failedRequests = new Set<string>();
  private readonly seen: string[] = [];
  private readonly expected = [FAILED_REQUEST];
  private readonly calls = new Map<string, number[]>();

  watch(context: BrowserContext): void {
    context.on("weberror", (event) => this.seen.push(event.error().stack || String(event.error())));
    context.on("console", (message) => {
      if (message.type() === "error") this.seen.push(message.text());
    });
    context.on("request", (request) => this.count(request));
    context.on("requestfailed", (request) => this.failedRequests.add(`${request.failure()?.errorText} ${new URL(request.url()).pathname}`));
  }

  /** For a browser that Playwright does not drive. */
  add(error: string): void {
    this.seen.push(error);
  }

  /** For a test whose point is to cause this error. */
  allow(pattern: RegExp): void {
    this.expected.push(pattern);
  }

  unexpected(): string[] {
    return this.seen.filter((error) => !this.expected.some((pattern) => pattern.test(error)));
  }

  private count(request: Request): void {
    if (!["fetch", "eventsource"].includes(request.resourceType())) return;
    const [call, now] = [`${request.url()} ${request.postData()}`, performance.now()];
    const times = [...(this.calls.get(call) ?? []).filter((time) => now - time < FLOOD.ms), now];
    this.calls.set(call, times);
    const flood = `a flood of calls to ${new URL(request.url()).pathname}`;
    if (times.length >= FLOOD.calls && !this.seen.includes(flood)) this.seen.push(flood);
  }
}
