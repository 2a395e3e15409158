// The stated limits, and that use leaves nothing behind.

import { type IncomingMessage, request as send } from "node:http";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { expect, idleDaemonSet, test } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { DAEMON_SETS, cacheStatus, connection, move, rowNames } from "../harness/page";
import { newCookie, streamUrl, usage } from "../harness/usage";

const status = (page: Page) => page.locator(".stream-status");

function ask(url: string, headers: Record<string, string>, body?: Buffer): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = send(url, { method: body ? "POST" : "GET", headers, agent: false }, (reply) => resolve(reply.on("error", () => {})));
    request.on("error", reject).flushHeaders();
    if (body) request.write(body);
    else request.end();
  });
}

test("requests and streams past their limits are refused, and 256 viewers are served", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(ns.cluster);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  const cookie = await newCookie(kubridge);

  // One states its size and sends nothing. The other states none.
  const tooMany = (40 << 20) + 1;
  for (const [headers, bytes] of [[{ "content-length": String(tooMany) }, 0], [{}, tooMany]] as const) {
    const reply = await ask(kubridge.url("/api/console"), { cookie, ...headers }, Buffer.alloc(bytes));
    expect([reply.statusCode, await text(reply)]).toEqual([413, expect.stringContaining("at most 40 MiB")]);
  }
  expect(await text(await ask(streamUrl(kubridge, Array(33).fill("Clusters")), { cookie }))).toContain("at most 32 topics");

  const viewers: IncomingMessage[] = [];
  while (viewers.length < 256) viewers.push(await ask(streamUrl(kubridge, ["Clusters"]), { cookie: await newCookie(kubridge) }));
  expect((await usage(kubridge)).streams).toBe(256);
  const snapshot = await text(await ask(streamUrl(kubridge, ["OfAnotherBuild"]), { cookie }));
  expect(snapshot).toMatch(/Heartbeat.*perhaps since an upgrade.*Poll/s);

  // A snapshot lasts for 3 s if its topic gets no answer.
  const release = proxy.hold(/secrets/);
  const slow = streamUrl(kubridge, [{ Object: { cluster: ns.cluster.id, resource: "secrets", namespace: ns.name, name: "any" } }]);
  const replies = await Promise.all(Array.from({ length: 80 }, () => ask(slow, { cookie })));
  const refused = replies.find((reply) => reply.statusCode === 429)!;
  expect([refused.headers["retry-after"], await text(refused)]).toEqual(["2", expect.stringContaining("too many pages open")]);
  for (const reply of replies) reply.destroy();
  release();

  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await expect(connection(page)).toHaveText("Polling");
  await ns.apply(idleDaemonSet("agent"));
  await expect(rowNames(page)).toHaveText(["agent"]);
  for (const reply of viewers) reply.destroy();
  await expect.poll(async () => (await usage(kubridge)).streams, "the tab gets a stream").toBe(1);
});

test("page changes and terminals leak nothing, and terminals, logs and downloads past their limits are refused", async ({
  ns, context, page, startApiProxy, startKubridge,
}) => {
  const [box, proxy] = await Promise.all([BusyboxPod.start(ns), startApiProxy(ns.cluster)]);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  const toList = async () => {
    await move(page, kubridge.url(ns.listPath("pods")));
    await expect(rowNames(page)).toHaveText(["box"]);
    await expect(cacheStatus(page)).toHaveText("Live");
  };
  const tour = async (rounds: number) => {
    for (let round = 0; round < rounds; round += 1) {
      await move(page, kubridge.url(ns.detailPath("pods", "box")));
      await expect(page.getByRole("heading", { name: "box", level: 1 })).toBeVisible();
      // The events come last, and their watch has to be among those that are counted.
      await expect(page.getByRole("region", { name: "Events" })).toContainText("Successfully assigned");
      await move(page, kubridge.url(box.page("logs")));
      await expect(page.getByText("first words")).toBeVisible();
      await move(page, kubridge.url(box.page("terminal")));
      await expect(status(page)).toContainText("Connected");
      await toList();
    }
  };
  const devtools = await context.newCDPSession(page);
  // Each pooled connection is a task and a file, and the pool can grow by one for each watch when they are renewed together.
  const besidePool = async () => {
    const idle = proxy.idleConnections;
    const all = await usage(kubridge);
    return { ...all, tasks: all.tasks - idle, files: all.files - idle };
  };
  const measure = async () => {
    await expect.poll(() => usage(kubridge)).toMatchObject({ streams: 1, logs: 0, terminals: 0 });
    await devtools.send("HeapProfiler.collectGarbage");
    const tabBytes = (await devtools.send("Runtime.getHeapUsage")).usedSize + (await page.evaluate<number>("wasmMemory.buffer.byteLength"));
    return { tabMebibytes: tabBytes / 2 ** 20, ...(await besidePool()), ...(await devtools.send("Memory.getDOMCounters")) };
  };
  await page.addInitScript(`{
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...given) =>
      instantiate(...given).then((made) => ((globalThis.wasmMemory ??= made.instance.exports.memory), made));
  }`);
  await box.log("echo first words");
  await kubridge.open(page, ns.listPath("pods"));
  await toList();
  await tour(3);
  const before = await measure();
  const rounds = 15;
  await tour(rounds);
  const after = await measure();

  // A leak would leave at least one for each round.
  for (const name of ["tasks", "files"] as const) await expect.poll(async () => (await besidePool())[name], name).toBeLessThan(before[name] + rounds);
  for (const name of ["jsEventListeners", "nodes"] as const) expect.soft(after[name] - before[name], name).toBeLessThan(rounds);
  expect(after.mebibytes - before.mebibytes).toBeLessThan(8);
  expect(after.tabMebibytes - before.tabMebibytes).toBeLessThan(4);
  expect(after.watches).toBe(before.watches);
  await expect.poll(() => proxy.openWatches, "only the cache's watches are open").toBe(after.watches);
  await expect.poll(() => box.sh("ps -o args")).not.toMatch(/^(ba)?sh$/m);

  for (const [name, path, most] of [["terminal", box.api("terminal"), 16], ["logs", "/api/logs", 32]] as const) {
    const sockets = await page.evaluateHandle(
      ([url, most]) => Array.from({ length: most }, () => new WebSocket(url)),
      [kubridge.url(path).replace("http", "ws"), most] as const,
    );
    const open = async () => (await usage(kubridge))[name === "logs" ? name : "terminals"];
    await expect.poll(open).toBe(most);
    await move(page, kubridge.url(box.page(name)));
    await expect(page.getByText(`You have ${most} ${name}`)).toBeVisible();
    await sockets.evaluate((all) => all.forEach((socket) => socket.close()));
    await expect.poll(open).toBe(0);
  }

  const [logs, earlier, cookie] = [/\/log\b/, proxy.seen(/\/log\b/).length, await newCookie(kubridge)];
  const download = async () => text(await ask(kubridge.url(box.api("log")), { cookie }));
  const release = proxy.hold(logs);
  const held = Array.from({ length: 16 }, download);
  await expect.poll(() => proxy.seen(logs).length - earlier).toBe(16);
  expect(await download()).toContain("You have 16 downloads and uploads");
  release();
  expect([...(await Promise.all(held)), await download()]).toEqual(Array(17).fill("first words\n"));
});
