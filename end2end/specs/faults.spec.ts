// After each fault: the page said that it was stale, it catches up with no reload, retries back off, no write is sent
// twice and no draft is lost.

import { readFileSync, writeFileSync } from "node:fs";
import { type IncomingMessage, get } from "node:http";
import { join } from "node:path";
import { type Context, type Json, type Kubridge, expect, test, uniqueName } from "../harness";
import { ControlPlane } from "../harness/control-plane";
import { OpenTabs } from "../harness/open-tabs";
import { editorText, replaceInEditor } from "../harness/editor";
import { Namespace } from "../harness/namespace";
import { DAEMON_SETS, button, cacheStatus, connection, row, rowNames, staleNotice } from "../harness/page";
import { Team } from "../harness/team";
import { newCookie, streamUrl, usage } from "../harness/usage";
import { TcpProxy } from "../harness/tcp-proxy";

const WRITES = /^(PUT|PATCH) (?!.*dryRun)/;
/** The list's own requests. The form's name their one object. */
const READS = /^GET \S*\/daemonsets\?(?!.*fieldSelector)/;

const faults = test.extend<{ startTcpProxy: (target: string) => Promise<TcpProxy>; plane: ControlPlane }>({
  startTcpProxy: async ({}, use) => {
    const all: TcpProxy[] = [];
    await use(async (target) => all[all.push(await TcpProxy.to(target)) - 1]);
    for (const proxy of all) proxy.close();
  },
  plane: async ({}, use) => {
    // The API server's own cache would hide a compaction from watches.
    const plane = await ControlPlane.start({ CLUSTER_UNCACHED: DAEMON_SETS });
    await use(plane);
    await plane.do("down");
  },
});

/** Waits for four attempts, between which the pause must have doubled from half a second. */
async function expectBackoff(attempts: () => number[] | Promise<number[]>): Promise<void> {
  await expect.poll(async () => (await attempts()).length).toBeGreaterThanOrEqual(4);
  const times = await attempts();
  for (const index of [0, 1, 2]) expect(times[index + 1] - times[index]).toBeGreaterThan(450 * 2 ** index);
}

/** The same program under another build's name, which is all that a tab can tell of an upgrade. */
function writeNextBuild(kubridge: Kubridge, build: string, file: string): void {
  const program = readFileSync(`/proc/${kubridge.pid}/exe`);
  // A compiler may keep the name in two halves.
  const half = build.slice(0, 8);
  for (let at = program.indexOf(half); at >= 0; at = program.indexOf(half, at)) program.write("upgraded", at);
  writeFileSync(file, program, { mode: 0o755 });
}

faults("etcd is compacted, and the API server is killed and restarted", async ({ plane, context, page, startApiProxy, startKubridge }) => {
  const [ns, proxy] = await Promise.all([Namespace.create(plane), startApiProxy(plane)]);
  const kubridge = await startKubridge({ contexts: [proxy.context, { ...plane.admin, id: "direct" }] });
  await kubridge.signIn(page);
  const tabs = await OpenTabs.open(page, kubridge.url(""), ns);
  // Only a watch that has had an event tries to go on after a break.
  await tabs.changeCluster();
  await tabs.expectCurrent();
  await tabs.review();
  // This one has no proxy between, and a resource that the API server watches from its cache.
  const direct = await context.newPage();
  await ns.kubectl("create configmap before");
  await direct.goto(kubridge.url(ns.listPath("configmaps", { cluster: "direct" })));
  await expect(rowNames(direct)).toHaveText(["before"]);

  await plane.do("kill-api");
  const killedAt = performance.now();
  await tabs.expectStale();
  await expect(cacheStatus(direct)).toContainText("Stale since");
  await expect(rowNames(direct)).toHaveText(["before"]);
  await tabs.expectConfirmToFail("Cluster own");
  const sent = proxy.seen(WRITES).length;
  expect(sent).toBeLessThanOrEqual(1);

  // The proxy goes on refusing the list, until the history that it would resume from is gone.
  const mend = proxy.fail(READS, 503);
  await plane.do("start-api");
  await Promise.all([tabs.changeCluster(), ns.kubectl("create configmap after"), ns.kubectl("delete configmap before")]);
  await plane.do("compact");
  await expectBackoff(() => proxy.seenAt(READS).filter((time) => time > killedAt));
  await tabs.expectStale();
  mend();
  await tabs.expectCurrent();
  expect(proxy.expired, "watches that etcd refused").toBeGreaterThan(0);
  await expect(rowNames(direct)).toHaveText(await ns.names("configmaps"));
  await expect(cacheStatus(direct)).toHaveText("Live");
  await tabs.expectConfirmToSave();
  expect(proxy.seen(WRITES)).toHaveLength(sent + 1);
});

faults("replies are lost, the browser goes offline, and the console is restarted and upgraded", async ({
  bareNs: ns, context, page, pageErrors, startApiProxy, startKubridge, startTcpProxy,
}) => {
  const proxy = await startApiProxy(ns.cluster);
  const wrapper = ["sh", "-c", '[ -x "$HOME/next" ] && shift && exec "$HOME/next" "$@"; exec "$@"', "sh"];
  const kubridge = await startKubridge({ contexts: [proxy.context], wrapper });
  const network = await startTcpProxy(kubridge.origin);
  await kubridge.signIn(page);
  const tabs = await OpenTabs.open(page, network.origin + kubridge.basePath, ns);

  await test.step("a write whose reply is lost is not repeated, by the console or by the browser", async () => {
    const [, name] = await ns.names(DAEMON_SETS);
    const detail = await context.newPage();
    await detail.goto(network.origin + kubridge.basePath + ns.detailPath(DAEMON_SETS, name));
    const dialog = detail.getByRole("dialog");
    const restart = async (words: string, writes: number) => {
      await button(detail, "Restart").click();
      await button(dialog, "Restart").click();
      await expect(dialog).toContainText(words);
      expect(proxy.seen(WRITES)).toHaveLength(writes);
      await detail.keyboard.press("Escape");
    };
    const mend = proxy.loseReplies(WRITES);
    await restart("did not answer, so the change may or may not have been made", 1);
    mend();
    network.loseReplyTo(/^POST \S*\/api\/start-operation /);
    await button(detail, "Restart").click();
    await button(dialog, "Restart").click();
    await expect(detail.getByText(`Restarted ${ns.name}/${name}`)).toBeVisible();
    expect(proxy.seen(WRITES)).toHaveLength(2);
    expect(network.matched, "the browser sent it again").toBe(2);
    await detail.close();
  });

  await test.step("offline and back", async () => {
    await context.setOffline(true);
    await expect(connection(page)).toHaveText("Offline");
    await tabs.changeCluster();
    await tabs.expectStale();
    await button(tabs.form, "Save").click();
    await expect(tabs.dialog.getByRole("alert")).toContainText("Kubridge does not answer");
    await button(tabs.dialog, "Cancel").click();
    await context.setOffline(false);
    await tabs.expectCurrent();
  });

  await test.step("killed, and started again as another build", async () => {
    const build = /assets\/(\w+)\//.exec(await page.content())![1];
    writeNextBuild(kubridge, build, join(kubridge.folder, "next"));
    await expect(page.getByText("Kubridge was upgraded")).toBeHidden();
    const attempts: number[] = [];
    page.on("request", (request) => request.url().includes("/api/stream") && attempts.push(performance.now()));
    await kubridge.stop();
    await tabs.changeCluster();
    await tabs.expectStale();
    await expectBackoff(() => attempts);
    await kubridge.start();
    await tabs.expectCurrent();
    for (const tab of [page, tabs.form]) await expect(tab.getByText("Kubridge was upgraded. Reload")).toBeVisible();

    // The old build's editor is gone, and the draft is saved without it.
    pageErrors.allow(/Refused to apply style from .*editor\.css/);
    await tabs.review();
    const text = tabs.dialog.getByRole("textbox", { name: "YAML to be saved" });
    await expect(tabs.dialog.getByRole("alert")).toContainText("did not load");
    await text.fill((await text.inputValue()).replace("minReadySeconds: 5", "minReadySeconds: 6"));
    await tabs.expectConfirmToSave(6);
    expect(proxy.seen(WRITES)).toHaveLength(3);
  });
});

// Each of these is mostly a wait for a timeout, so they run side by side, each with a console of its own.
faults("connections hang, the cluster throttles, a credential ends, a CRD goes and a client stops reading", async ({
  bare, newBrowser, newNamespace, startApiProxy, startKubridge, startTcpProxy,
}) => {
  test.slow();
  const setUp = () => Promise.all([newNamespace(bare), startApiProxy(bare)]);
  // Pages that all start at once would keep each other waiting for longer than any one step may take.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <Made>(load: () => Promise<Made>) => (queue = queue.then(load, load));
  const openTabs = async (ns: Namespace, context: Context) => {
    const [kubridge, page] = await Promise.all([startKubridge({ contexts: [context] }), newBrowser()]);
    await kubridge.signIn(page);
    return inTurn(() => OpenTabs.open(page, kubridge.url(""), ns));
  };
  const throughHang = async (tabs: OpenTabs, network: TcpProxy) => {
    network.hang();
    await tabs.changeCluster();
    await tabs.expectStale();
    network.mend();
    await tabs.expectCurrent();
  };

  const scenarios = {
    async "the connections to the cluster hang"() {
      const [ns, network] = await Promise.all([newNamespace(bare), startTcpProxy(bare.admin.server)]);
      await throughHang(await openTabs(ns, { ...bare.admin, server: network.origin }), network);
    },

    async "the connections to the console hang"() {
      const [ns, kubridge, page] = await Promise.all([newNamespace(bare), startKubridge(), newBrowser()]);
      const [network] = await Promise.all([startTcpProxy(kubridge.origin), kubridge.signIn(page)]);
      await throughHang(await inTurn(() => OpenTabs.open(page, network.origin + kubridge.basePath, ns)), network);
    },

    async "429 with Retry-After"() {
      const [ns, proxy] = await setUp();
      const tabs = await openTabs(ns, proxy.context);
      await tabs.review();
      const mendWrites = proxy.intercept(WRITES, (response) => response.writeHead(429, { "retry-after": "1" }).end("slow down"));
      await tabs.expectConfirmToFail("slow down");
      const refused: number[] = [];
      proxy.intercept(/^GET \S*\/daemonsets\?/, (response, pass) => {
        if (performance.now() > refused[0] + 12_000) return pass();
        refused.push(performance.now());
        response.writeHead(429, { "retry-after": "12" }).end("slow down");
      });
      proxy.cut();
      await Promise.all([tabs.expectStale(), tabs.changeCluster()]);
      await tabs.expectCurrent();
      expect(refused.length, "the list and the form each ask once at most").toBeLessThanOrEqual(2);
      mendWrites();
      await tabs.expectConfirmToSave();
      expect(proxy.seen(WRITES)).toHaveLength(2);
    },

    async "the credential is no longer accepted"() {
      const [ns, proxy] = await setUp();
      const tokenFile = test.info().outputPath("token");
      const logIn = async () => {
        const { token } = (await ns.user([DAEMON_SETS, "get list watch update patch"])).user;
        writeFileSync(tokenFile, token);
        return token;
      };
      const token = await logIn();
      const tabs = await openTabs(ns, { ...proxy.context, user: { tokenFile } });
      await tabs.review();
      await ns.kubectl("delete serviceaccounts --all");
      await expect.poll(() => ns.kubectl(`--token=${token} get --raw /api`).then(() => "accepted", () => "refused")).toBe("refused");
      // An open watch outlives its credential, for up to 25 s.
      const cutAt = performance.now();
      proxy.cut();
      await expect(staleNotice(tabs.list)).toContainText("does not accept the credential");
      await tabs.changeCluster();
      await tabs.expectStale();
      await tabs.expectConfirmToFail("does not accept the credential");
      const sent = proxy.seen(WRITES).length;
      await expectBackoff(() => proxy.seenAt(READS).filter((time) => time > cutAt));
      await logIn();
      await tabs.expectCurrent();
      await tabs.expectConfirmToSave();
      expect(proxy.seen(WRITES)).toHaveLength(sent + 1);
    },

    async "a CRD is removed while it is listed and edited"() {
      const [[ns, proxy], list] = await Promise.all([setUp(), newBrowser()]);
      const group = `${uniqueName("pond")}.example.test`;
      const resource = `ducks.${group}`;
      const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
      const spec = { group, scope: "Namespaced", names: { kind: "Duck", plural: "ducks" }, versions };
      const install = async (name: string) => {
        await ns.apply({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: { name: resource }, spec });
        const duck: Json = { apiVersion: `${group}/v1`, kind: "Duck", metadata: { name, labels: { mood: "calm" } } };
        await expect(() => ns.apply(duck)).toPass();
      };
      try {
        await install("first");
        const [kubridge, dialog] = [await startKubridge({ contexts: [proxy.context] }), list.getByRole("dialog")];
        await inTurn(async () => {
          await kubridge.open(list, ns.listPath(resource));
          await expect(rowNames(list)).toHaveText(["first"]);
          await button(row(list, "first"), "YAML").click();
          await replaceInEditor(dialog, "calm", "drafted");
        });
        await bare.kubectl(`delete crd/${resource}`);
        await expect(list.getByText("Not served by this cluster")).toBeVisible();
        await expect(rowNames(list)).toHaveCount(0);
        await install("second");
        await expect(rowNames(list)).toHaveText(await ns.names(resource));
        await expect(cacheStatus(list)).toHaveText("Live");
        expect(await editorText(dialog)).toContain("drafted");
        expect(proxy.seen(WRITES)).toEqual([]);
      } finally {
        await bare.kubectl(`delete crd/${resource} --ignore-not-found`);
      }
    },

    async "a client stops reading"() {
      const [ns, proxy] = await setUp();
      await ns.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "large" }, data: { text: "x".repeat(900_000) } });
      const kubridge = await startKubridge({ contexts: [proxy.context] });
      const topics = Array(8).fill({ Object: { cluster: bare.id, resource: "configmaps", namespace: ns.name, name: "large" } });
      const headers = { cookie: await newCookie(kubridge) };
      const reply = await new Promise<IncomingMessage>((resolve) => get(streamUrl(kubridge, topics), { headers, agent: false }, resolve));
      const closed = new Promise((resolve) => reply.on("error", () => {}).on("close", resolve));
      await expect.poll(() => proxy.openWatches).toBeGreaterThan(0);

      // Each change is worth 7 MB to this client.
      const change = async (times: number) => {
        for (let count = 0; count < times; count += 1) await ns.kubectl(`label --overwrite configmap/large turn=${uniqueName("t")}`);
        return usage(kubridge);
      };
      const [early, late] = [await change(4), await change(12)];
      expect(early.streams).toBe(1);
      expect(late.mebibytes - early.mebibytes).toBeLessThan(40);
      await expect.poll(async () => [(await usage(kubridge)).streams, proxy.openWatches]).toEqual([0, 0]);
      reply.resume();
      await closed;
    },
  };
  const ends = await Promise.allSettled(Object.entries(scenarios).map(([title, run]) => test.step(title, run)));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
});

test("a cluster that is down from the start is asked for its kinds with growing pauses, and its pages catch up", async ({
  bareNs: ns, context, page, startApiProxy, startKubridge,
}) => {
  const proxy = await startApiProxy(ns.cluster);
  proxy.down();
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await expectBackoff(() => page.evaluate((url) => performance.getEntriesByName(url).map((call) => call.startTime), kubridge.url("/api/resources")));
  const catalog = await context.newPage();
  await kubridge.open(catalog, "/resources");
  for (const tab of [page, catalog]) await expect(tab.getByRole("heading", { name: "Cluster unreachable" })).toBeVisible();

  proxy.up();
  await expect(cacheStatus(page)).toHaveText("Live");
  await expect(button(page, "Create").first()).toBeEnabled();
  await expect(catalog.getByRole("main").getByRole("link", { name: "DaemonSet", exact: true })).toBeVisible();
});

test("a tab that starts while the console fails says so, backs off, and goes on by itself", async ({ page, startKubridge }) => {
  const { kubridge } = await Team.start(startKubridge);
  const failed = { "/api/console": [] as number[], "/sign-in/methods": [] as number[] };
  for (const [path, times] of Object.entries(failed)) {
    await page.route(kubridge.url(path), (route) => {
      times.push(performance.now());
      return route.fulfill({ status: 502, body: "Bad Gateway" });
    });
  }
  await page.goto(kubridge.url("/"));
  await expectBackoff(() => failed["/api/console"].slice(1));
  await expect(page.getByRole("alert")).toContainText("Offline");
  await page.unroute(kubridge.url("/api/console"));
  await expect.poll(() => failed["/sign-in/methods"].length).toBeGreaterThan(0);
  await page.unroute(kubridge.url("/sign-in/methods"));
  await expect(page.getByLabel("Password")).toBeVisible();
});
