// Pods that change all the time, and how long a change takes to show.

import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "@playwright/test";
import type { Api } from "./api";
import type { Data } from "./data";
import { median } from "./measure";
import { startKubectl } from "./other-clients";
import { BROKEN_EVERY, podName, podPath } from "./pods";

const MARKS = 15;
/** Crash-looping, and so on the first page while there are at most 50 of those. */
const WATCHED = BROKEN_EVERY - 1;

const CHANGES_AT_ONCE = 4;

/** Counts on through all runs, so that each mark is a change, and no other pod has its count. */
let marks = 0;
let turns = 0;

/**
 * Changes so many pods a second while `work` runs, and gives the result and the rate that was reached. The changes go
 * to etcd: on two cores, the API server takes only about 130 patches a second, and leaves no time for anything else.
 */
export async function churning<Result>(data: Data, rate: number, work: () => Promise<Result>, change = (pods: number[]): Promise<void> => data.restart(pods)): Promise<[Result, number]> {
  const began = performance.now();
  let [sent, taken, done] = [0, 0, false];
  const writer = async (): Promise<void> => {
    while (!done) {
      const due = began + (sent * 1000) / rate;
      sent += CHANGES_AT_ONCE;
      await pause(Math.max(0, due - performance.now()));
      // A large prime spreads the changes over the whole list.
      const pods = Array.from({ length: CHANGES_AT_ONCE }, () => (turns++ * 7919) % data.pods).filter((pod) => pod !== WATCHED);
      await change(pods);
      taken += pods.length;
    }
  };
  const writers = Promise.all(Array.from({ length: 4 }, writer));
  const result = await work().finally(() => (done = true));
  const reached = (taken * 1000) / (performance.now() - began);
  await writers;
  return [result, reached];
}

/** How much later than `kubectl get -w` the list in `page` shows a change. It gives the function that measures that. */
export async function watchBoth(api: Api, data: Data, page: Page): Promise<{ lag: () => Promise<number>; stop: () => void }> {
  const kubectl = startKubectl(api.cluster, "get pods -A --watch-only", "pipe");
  const lines = createInterface(kubectl.stdout!);
  const printed = (count: number): Promise<number> =>
    new Promise((resolve) =>
      lines.on("line", function look(line) {
        if (!line.includes(podName(WATCHED)) || !line.includes(` ${count} `)) return;
        lines.off("line", look);
        resolve(Date.now());
      }),
    );
  // kubectl lists everything before it watches.
  for (const watching = once(lines, "line").then(() => true); !(await Promise.race([watching, pause(500, false)])); ) await data.restart([0]);

  const lag = async (): Promise<number> => {
    const lags: number[] = [];
    for (let mark = 1; mark <= MARKS; mark++) {
      const count = 900_000_000 + ++marks;
      const shown = page.waitForFunction((count) => document.querySelector("table.list-table")!.textContent.includes(String(count)) && Date.now(), count, { polling: "raf" });
      const patch = [{ op: "replace", path: "/status/containerStatuses/0/restartCount", value: count }];
      const [onScreen, inTerminal] = await Promise.all([shown.then((time) => time.jsonValue()), printed(count), api.send("PATCH", `${podPath(WATCHED)}/status`, patch)]);
      lags.push(Number(onScreen) - inTerminal);
      // Uneven, so that the marks do not keep step with the server's pace.
      await pause(200 + 37 * mark);
    }
    return median(lags);
  };
  return { lag, stop: () => kubectl.kill() };
}
