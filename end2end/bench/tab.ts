// What a user of Chromium waits for.

import { type Browser, type Page, expect } from "@playwright/test";
import type { Kubridge } from "../harness/kubridge";
import { median, quiet } from "./measure";
import { SlowLink } from "./slow-link";

const ROW = "table.list-table tbody tr";

interface Probes {
  memory?: WebAssembly.Memory;
  longestTask: number;
}
type Probed = typeof globalThis & { probes: Probes };

/** Signed in, with an empty cache. */
export async function newTab(browser: Browser, kubridge: Kubridge): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await kubridge.signIn(page);
  // As text, because tsx adds helpers to functions that the page does not have.
  await page.addInitScript(`
    const probes = (globalThis.probes = { longestTask: 0 }), instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).then((made) => ((probes.memory ??= made.instance.exports.memory), made));
    new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => (probes.longestTask = Math.max(probes.longestTask, task.duration)))).observe({ type: "longtask" });`);
  return page;
}

/** From the navigation to the frame in which `selector` first matches. */
export async function timeToShow(page: Page, url: string, selector: string = ROW): Promise<number> {
  await page.addInitScript(`globalThis.shown = new Promise((resolve) => {
    const look = () => (document.querySelector(${JSON.stringify(selector)}) ? resolve(performance.now()) : requestAnimationFrame(look));
    look();
  });`);
  await quiet();
  await page.goto(url, { waitUntil: "commit" });
  return page.evaluate("globalThis.shown");
}

export async function firstRows(browser: Browser, kubridge: Kubridge): Promise<{ firstRows: number; bytes: number; tabMemory: number }> {
  const page = await newTab(browser, kubridge);
  const tools = await page.context().newCDPSession(page);
  const received = new Map<string, number>();
  tools.on("Network.dataReceived", ({ requestId, dataLength }) => received.set(requestId, (received.get(requestId) ?? 0) + dataLength));
  tools.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => received.set(requestId, encodedDataLength));
  await tools.send("Network.enable");
  const firstRows = await timeToShow(page, kubridge.url("/resources/pods"));
  await expect(page.locator(ROW).first()).toContainText("CrashLoopBackOff");
  await tools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await tools.send("Runtime.getHeapUsage");
  const linear = await page.evaluate(() => (globalThis as Probed).probes.memory!.buffer.byteLength);
  await page.close();
  return { firstRows, bytes: [...received.values()].reduce((sum, size) => sum + size), tabMemory: (usedSize + linear) / 1e6 };
}

/** With a slow link between the browser and the console. */
export async function firstRowsFromAfar(browser: Browser, kubridge: Kubridge): Promise<number> {
  const [link, page] = [await SlowLink.to(kubridge.origin), await newTab(browser, kubridge)];
  try {
    return await timeToShow(page, `${link.origin}/resources/pods`);
  } finally {
    await page.close();
    link.close();
  }
}

/** The page of the DaemonSet `default/agent`: opening it, turning the pages of its pods, and its longest pause. */
export async function daemonSetPage(browser: Browser, kubridge: Kubridge): Promise<{ opening: number; turning: number; longestTask: number }> {
  const page = await newTab(browser, kubridge);
  const opening = await timeToShow(page, kubridge.url("/resources/daemonsets.apps/bench/default/agent"), ".pod-card");
  const pods = page.getByRole("region", { name: "Pods", exact: true });
  const turns: number[] = [];
  while (turns.length < 10) {
    const turn = await pods.getByRole("button", { name: "Next page" }).evaluate(async (next: HTMLElement) => {
      const [began, before] = [performance.now(), document.querySelector(".pod-name")!.textContent];
      next.click();
      while (document.querySelector(".pod-name")?.textContent === before) await new Promise(requestAnimationFrame);
      return performance.now() - began;
    });
    turns.push(turn);
  }
  const longestTask = await page.evaluate(() => (globalThis as Probed).probes.longestTask);
  await page.close();
  return { opening, turning: median(turns), longestTask };
}
