// The Problems page and the home page, on a cluster with Services and events.

import { setTimeout as pause } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import type { Json } from "../harness/cluster";
import type { Kubridge } from "../harness/kubridge";
import { churning } from "./churn";
import type { Data } from "./data";
import { medians, peakMemory, processorTime, quiet, timed } from "./measure";
import { BROKEN_EVERY } from "./pods";
import { type Diagnosis, CHANGES_A_SECOND, PROBLEM_VIEWERS } from "./report";
import { newTab } from "./tab";
import { Viewer } from "./viewer";

const WATCHED_MS = 20_000;

const problems = (size: number): Json => ({ Problems: { clusters: ["bench"], size } });
/** What the two pages follow, with the count in the navigation. */
const PAGES = [
  [problems(5), { Overview: ["bench", [], true] }, problems(0)],
  [problems(25), problems(0)],
];

export async function diagnosisRuns(browser: Browser, kubridge: Kubridge, data: Data, runs: number): Promise<Diagnosis> {
  const broken = Math.floor(data.pods / BROKEN_EVERY);
  const open = async (index: number): Promise<() => void> =>
    (await Viewer.signIn(kubridge)).followTopics(PAGES[index % 2], (found) => found.problems.total === broken && !found.unchecked.is_syncing);
  const leaving: (() => void)[] = [];
  await quiet();
  const cold = await timed(async () => leaving.push(await open(0)));

  // One change in five is an event's.
  let turn = 0;
  const change = (pods: number[]): Promise<void> => (turn++ % 5 === 0 ? data.warn(pods) : data.restart(pods));
  const load = (): Promise<Record<"share" | "rate", number>> =>
    medians(runs, async () => {
      await quiet();
      const before = processorTime(kubridge.pid);
      const [, rate] = await churning(data, CHANGES_A_SECOND, () => pause(WATCHED_MS), change);
      return { share: (100 * (processorTime(kubridge.pid) - before)) / WATCHED_MS, rate };
    });
  const one = await load();
  while (leaving.length < PROBLEM_VIEWERS) leaving.push(await open(leaving.length));
  const many = await load();
  leaving.forEach((leave) => leave());

  const { warm } = await medians(runs, async () => {
    const page = await newTab(browser, kubridge);
    await quiet();
    const warm = await timed(async () => {
      await page.goto(kubridge.url("/problems"), { waitUntil: "commit" });
      await page.waitForFunction(() => document.querySelector(".problem") && document.querySelector('.freshness[data-state="live"]'), null, { polling: "raf" });
    });
    await page.context().close();
    return { warm };
  });
  return { cold, warm, memory: peakMemory(kubridge.pid), oneViewer: one.share, manyViewers: many.share, rate: Math.min(one.rate, many.rate) };
}
