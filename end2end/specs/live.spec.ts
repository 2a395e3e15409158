// Live data under faults: stale is never shown as live, and every page recovers by itself.

import type { Page } from "@playwright/test";
import { expect, idleDaemonSet, pod, test, uniqueName } from "../harness";
import { DAEMON_SETS, cacheStatus, connection, rowNames, staleNotice } from "../harness/page";

const setHidden = (page: Page, value: boolean) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, value);

test("an expired watch is listed again once, and the list never flashes empty", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  // A pod that landed on another test's made-up Node would have no kubelet to finish its deletion.
  await ns.apply(...["goes", "stays"].map((name) => pod(name, { pod: { schedulerName: "none" } })));
  const proxy = await startApiProxy(ns.cluster);
  const lists = /^GET \S*\/pods\?(?!.*(watch=|limit=1$))/;
  const release = proxy.hold(lists);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, ns.listPath("pods"));
  await expect(cacheStatus(page)).toContainText("Syncing");
  await expect(page.getByText("Loading…")).toBeVisible();
  release();
  await expect(cacheStatus(page)).toHaveText("Live");
  await expect(rowNames(page)).toHaveText(["goes", "stays"]);
  const flashed = await rowNames(page).last().evaluateHandle((link) => {
    const seen = { missing: false };
    new MutationObserver(() => (seen.missing ||= !link.isConnected)).observe(document.body, { subtree: true, childList: true });
    return seen;
  });

  proxy.muteWatches(/pods/);
  await ns.kubectl("delete pod/goes");
  const relist = proxy.hold(lists);
  await proxy.expireWatches(/pods/);
  await expect(cacheStatus(page)).toContainText("Stale since");
  await expect(rowNames(page)).toHaveText(["goes", "stays"]);
  relist();

  await expect(rowNames(page)).toHaveText(["stays"]);
  await expect(cacheStatus(page)).toHaveText("Live");
  expect(proxy.seen(lists)).toHaveLength(2);
  expect(await flashed.jsonValue()).toEqual({ missing: false });
});

test("rows outlast an outage of the cluster or of the console, marked stale", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  await ns.apply(idleDaemonSet("a"));
  const proxy = await startApiProxy(ns.cluster);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await expect(cacheStatus(page)).toHaveText("Live");

  proxy.down();
  await ns.apply(idleDaemonSet("b"));
  await expect(cacheStatus(page)).toContainText("Stale since");
  await expect(staleNotice(page)).toContainText("cannot be reached");
  await expect(rowNames(page)).toHaveText(["a"]);
  proxy.up();
  await expect(rowNames(page)).toHaveText(["a", "b"]);
  await expect(cacheStatus(page)).toHaveText("Live");

  await kubridge.stop("SIGTERM");
  await ns.apply(idleDaemonSet("c"));
  await expect(connection(page)).toHaveText("Offline");
  await expect(cacheStatus(page)).toContainText("Stale since");
  await expect(rowNames(page)).toHaveText(["a", "b"]);
  await kubridge.start();
  await expect(rowNames(page)).toHaveText(["a", "b", "c"]);
  await expect(connection(page)).toHaveText("Connected");
});

test("a detail page that reconnects during an outage keeps its object, marked stale", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  await ns.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } });
  const proxy = await startApiProxy(ns.cluster);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, ns.detailPath("configmaps", "settings"));
  await expect(cacheStatus(page)).toHaveText("Live");
  // The events' topic replaces the stream, and the one that is to end below must be open first.
  await expect(page.getByRole("region", { name: "Events" })).toContainText("No recent events.");

  for (const fault of [() => proxy.hold(/configmaps/), () => proxy.fail(/configmaps/, 503)]) {
    const ended = page.waitForEvent("requestfailed", (request) => request.url().includes("/api/stream"));
    await setHidden(page, true);
    await ended;
    const mend = fault();
    await setHidden(page, false);
    await expect(cacheStatus(page)).toContainText("Stale since");
    await expect(page.getByRole("heading", { name: "settings" })).toBeVisible();
    mend();
    await expect(cacheStatus(page)).toHaveText("Live");
  }
});

test("ten tabs over plain HTTP all load and stay current, on one watch", async ({ bareNs: ns, context, startApiProxy, startKubridge }) => {
  await ns.apply(idleDaemonSet("a"));
  const proxy = await startApiProxy(ns.cluster);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  for (let count = 0; count < 10; count += 1) {
    const tab = await context.newPage();
    await kubridge.open(tab, ns.listPath(DAEMON_SETS));
    await expect(rowNames(tab)).toHaveText(["a"]);
  }
  await ns.apply(idleDaemonSet("b"));
  for (const tab of context.pages()) await expect(rowNames(tab)).toHaveText(["a", "b"]);
  expect(context.pages()).toHaveLength(10);
  expect(proxy.seen(/^GET \S*\/daemonsets\?(?!.*(watch=|limit=1$))/)).toHaveLength(1);
});

test("a hidden tab lets its stream go, and catches up when shown", async ({ bareNs: ns, open, page }) => {
  await open(ns.listPath(DAEMON_SETS));
  await expect(cacheStatus(page)).toHaveText("Live");

  const ended = page.waitForEvent("requestfailed", (request) => request.url().includes("/api/stream"));
  await setHidden(page, true);
  await ended;
  await ns.apply(idleDaemonSet("a"));
  await setHidden(page, false);
  await expect(rowNames(page)).toHaveText(["a"]);
});

test("a heartbeat that is read just after the browser goes offline does not make the page live again", async ({ bareNs: ns, open, page }) => {
  await page.addInitScript(() => {
    window.EventSource = class extends EventSource {
      constructor(url: string | URL) {
        super(url);
        // A stream's first frame is a heartbeat.
        const repeatLater = ({ data }: MessageEvent) => addEventListener("offline", () => this.dispatchEvent(new MessageEvent("message", { data })));
        this.addEventListener("message", repeatLater, { once: true });
      }
    };
  });
  await open(ns.listPath(DAEMON_SETS));
  await expect(cacheStatus(page)).toHaveText("Live");

  await page.context().setOffline(true);
  await expect(connection(page)).toHaveText("Offline");
  await expect(cacheStatus(page)).toContainText("Stale since");
  await page.context().setOffline(false);
  await expect(cacheStatus(page)).toHaveText("Live");
});

test("the stream lives behind a proxy that buffers replies and drops idle connections", async ({ bareNs: ns, kubridge, page, startFrontProxy }) => {
  const proxy = await startFrontProxy(kubridge, 18_000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  const streams: string[] = [];
  devtools.on("Network.eventSourceMessageReceived", ({ requestId, data }) => {
    if (data.includes("Heartbeat")) streams.push(requestId);
  });
  await proxy.open(page, ns.listPath(DAEMON_SETS));
  // The third comes 20 s after the first.
  await expect.poll(() => streams.filter((id) => id === streams.at(-1))).toHaveLength(3);

  await ns.apply(idleDaemonSet("a"));
  await expect(rowNames(page)).toHaveText(["a"]);
  expect(proxy.dropped).toBe(0);
});

test("an aggregated API that is down costs only its own kinds", async ({ bareNs: ns, page, startKubridge }) => {
  const group = `${uniqueName("down")}.example.test`;
  const spec = { group, version: "v1", groupPriorityMinimum: 1, versionPriority: 1, service: { namespace: ns.name, name: "absent" } };
  try {
    await ns.apply(idleDaemonSet("a"), { apiVersion: "apiregistration.k8s.io/v1", kind: "APIService", metadata: { name: `v1.${group}` }, spec });
    await ns.kubectl(`wait --for=condition=Available=False apiservice/v1.${group}`);
    const kubridge = await startKubridge();
    await kubridge.open(page, ns.listPath(`gadgets.${group}`));
    await expect(page.getByRole("alert")).toContainText(`The API group ${group}`);
    await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "DaemonSets" }).click();
    await expect(rowNames(page)).toHaveText(["a"]);
    await expect(cacheStatus(page)).toHaveText("Live");
  } finally {
    await ns.kubectl(`delete apiservice/v1.${group} --ignore-not-found`);
  }
});
