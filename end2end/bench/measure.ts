// Clocks, statistics and process sizes.

import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout as pause } from "node:timers/promises";

const QUIET_MS = 300;
const QUIET_SHARE = 0.8;
const QUIET_TRIES = 100;

/** Waits until the work that the last step left behind, such as a garbage collection or a new tab's start, is over. */
export async function quiet(): Promise<void> {
  const idle = (): number => cpus().reduce((sum, core) => sum + core.times.idle, 0) / cpus().length;
  for (let tries = 0; tries < QUIET_TRIES; tries++) {
    const before = idle();
    await pause(QUIET_MS);
    if (idle() - before >= QUIET_SHARE * QUIET_MS) return;
  }
  say("the machine stays busy, so the next figure is too high");
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: number[]): number => percentile(values, 0.5);

/** Runs one after the other, and gives the median of each figure. */
export async function medians<Figures extends Record<string, number>>(runs: number, run: () => Promise<Figures>): Promise<Figures> {
  const all: Figures[] = [];
  while (all.length < runs) all.push(await run());
  return Object.fromEntries(Object.keys(all[0]).map((name) => [name, median(all.map((one) => one[name]))])) as Figures;
}

/** A process's peak resident memory, in MB. */
export function peakMemory(pid: number): number {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) * 1024) / 1e6;
}

/** The processor time that a process has used, in ms. */
export function processorTime(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13).map(Number);
  // In ticks, of which Linux reports 100 a second.
  return (user + system) * 10;
}

export function say(words: string): void {
  console.error(`bench: ${words}`);
}

/** Shows figures as they come. */
export function progress<Figures extends Record<string, number>>(figures: Figures): Figures {
  say(Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(1)}`).join(", "));
  return figures;
}
