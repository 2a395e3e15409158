// What a running console holds, by its metrics and by the kernel's count.

import { readFileSync, readdirSync } from "node:fs";
import type { Kubridge } from "./kubridge";

export async function usage(kubridge: Kubridge) {
  const metrics = await (await fetch(kubridge.url("/metrics"))).text();
  const gauge = (name: string) => Number(new RegExp(`^kubridge_${name} (\\d+)$`, "m").exec(metrics)![1]);
  const status = readFileSync(`/proc/${kubridge.pid}/status`, "utf8");
  return {
    tasks: gauge("tasks"),
    watches: gauge("cache_watches"),
    streams: gauge("live_streams"),
    logs: gauge("log_sockets"),
    terminals: gauge("terminals"),
    files: readdirSync(`/proc/${kubridge.pid}/fd`).length,
    /** Without the pages of the program itself. */
    mebibytes: Number(/RssAnon:\s*(\d+)/.exec(status)![1]) / 1024,
  };
}

/** The cookie of one more browser. */
export async function newCookie(kubridge: Kubridge): Promise<string> {
  return (await fetch(kubridge.signInUrl, { redirect: "manual" })).headers.getSetCookie()[0].split(";")[0];
}

export const streamUrl = (kubridge: Kubridge, topics: unknown[]) =>
  kubridge.url(`/api/stream?${new URLSearchParams({ topics: JSON.stringify(topics) })}`);
