// Rows are live only while the cluster is the one that they came from, and only for a user whose rights are confirmed.

import { type Kubridge, expect, idleDaemonSet, script, test } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { ControlPlane } from "../harness/control-plane";
import { ListFollower } from "../harness/follower";
import { Namespace } from "../harness/namespace";
import { DAEMON_SETS, cacheStatus, rowNames } from "../harness/page";
import { Team } from "../harness/team";
import { beginTransfers } from "../harness/transfers";
import { newCookie } from "../harness/usage";

const WATCH_LENGTH_MS = 25_000;
const UNCONFIRMED = "has not confirmed your rights for 30 s";

type Follow = (kubridge: Kubridge, cookie: string, list: [cluster: string, namespace: string, resource: string]) => ListFollower;

const following = test.extend<{ follow: Follow }>({
  follow: async ({}, use) => {
    const all: ListFollower[] = [];
    await use((...what) => all[all.push(new ListFollower(...what)) - 1]);
    for (const follower of all) follower.close();
  },
});

const configMap = (name: string) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const expectLive = (list: ListFollower, names: string[]) => expect.poll(() => list.latest).toEqual({ freshness: "Live", names });
const revision = async (ns: Namespace) => Number(JSON.parse(await ns.kubectl("get --raw /api/v1/namespaces?limit=1")).metadata.resourceVersion);

/** Writes that no list of these tests shows. */
const advance = (ns: Namespace, prefix: string, writes: number) =>
  ns.apply(...Array.from({ length: writes }, (_, index) => ({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: `${prefix}-${index}` } })));

// Each of these waits out a watch or a confirmation, so they run side by side.
following("etcd is restored, watches are renewed, and one user's access reviews fail", async ({
  bareNs, ns: mainNs, follow, newBrowser, startApiProxy, startKubridge,
}) => {
  test.slow();

  async function restore(plane: ControlPlane): Promise<void> {
    const [ns, late, unbroken, page] = await Promise.all([Namespace.create(plane), startApiProxy(plane), startApiProxy(plane), newBrowser()]);
    await ns.apply(configMap("deleted"), configMap("kept"));
    await plane.do("snapshot");
    // Of this namespace the backup holds nothing, so to its list the cluster is a rebuilt one.
    const rebuilt = await Namespace.create(plane);
    await Promise.all([rebuilt.apply(configMap("old")), ns.apply(configMap("lost")), advance(ns, "before", 30)]);

    const contexts = [{ ...plane.admin, id: "direct" }, { ...late.context, id: "late" }, { ...unbroken.context, id: "unbroken" }];
    const kubridge = await startKubridge({ contexts });
    const [cookie, detail] = await Promise.all([newCookie(kubridge), page.context().newPage()]);
    await kubridge.open(page, ns.listPath("configmaps", { cluster: "direct" }));
    await detail.goto(kubridge.url(`/resources/configmaps/direct/${ns.name}/lost`));
    const busy = follow(kubridge, cookie, ["late", ns.name, "configmaps"]);
    await expectLive(busy, ["deleted", "kept", "lost"]);
    for (const tab of [page, detail]) await expect(cacheStatus(tab)).toHaveText("Live");
    await ns.kubectl("delete configmap/deleted");
    await expect(rowNames(page)).toHaveText(["kept", "lost"]);

    // As an API server that has not been restarted yet: its watch ends on time, and the next goes to another.
    const held: Promise<void>[] = [];
    const mend = unbroken.intercept(/watch=true/, (response) => {
      held.push(new Promise((resolve) => response.once("close", resolve)));
      response.writeHead(200).flushHeaders();
      setTimeout(() => response.end(), WATCH_LENGTH_MS);
    });
    const quiet = ["late", "unbroken"].map((cluster) => follow(kubridge, cookie, [cluster, rebuilt.name, "configmaps"]));
    const renewed = follow(kubridge, cookie, ["unbroken", ns.name, "configmaps"]);
    await Promise.all([...quiet.map((list) => expectLive(list, ["old"])), ...[busy, renewed].map((list) => expectLive(list, ["kept", "lost"]))]);
    mend();

    const reached = await revision(ns);
    late.down();
    await plane.do("restore");
    expect(await revision(ns)).toBeLessThan(reached);
    await ns.apply(configMap("new"));
    const names = await ns.names("configmaps");
    expect(names).toEqual(["deleted", "kept", "new"]);
    await expect(rowNames(page)).toHaveText(names);
    await expect(cacheStatus(page)).toHaveText("Live");
    await expect(detail.getByText("This object has been deleted")).toBeVisible();

    // These come back to a cluster whose revision has overtaken theirs.
    await plane.kubectl(`create namespace ${rebuilt.name}`);
    await rebuilt.apply(configMap("fresh"));
    await advance(ns, "after", 60);
    expect(await revision(ns)).toBeGreaterThan(reached);
    const returned = busy.states.length;
    late.up();
    // The console has nothing to notice until these end, so the limit for its recovery starts then.
    await Promise.all(held);
    await Promise.all([...quiet.map((list) => expectLive(list, ["fresh"])), ...[busy, renewed].map((list) => expectLive(list, names))]);
    expect(busy.states.slice(returned).filter((state) => state.freshness === "Live")).toEqual([{ freshness: "Live", names }]);
    for (const list of [busy, quiet[0]]) expect(list.states.map((state) => state.freshness)).toContain("Stale");
  }

  const scenarios = {
    async "after a restore the rows are stale, and then kubectl's"() {
      const plane = await ControlPlane.start({});
      await restore(plane).finally(() => plane.do("down"));
    },

    async "a renewal lists nothing again, nor does a break after an event"() {
      const [ns, proxy] = [bareNs, await startApiProxy(bareNs.cluster)];
      const kubridge = await startKubridge({ contexts: [proxy.context] });
      const cookie = await newCookie(kubridge);
      // A Table and whole objects that change, a list that does not, and an empty one.
      const expected = { configmaps: ["a", "kube-root-ca.crt"], [DAEMON_SETS]: ["a"], serviceaccounts: ["default"], services: [] };
      const lists = Object.entries(expected).map(([resource, names]) => ({
        names,
        list: follow(kubridge, cookie, [ns.cluster.id, ns.name, resource]),
        seen: (rest: string) => proxy.seen(new RegExp(`/${resource.split(".")[0]}\\?.*${rest}`)).length,
      }));
      for (const { list } of lists) await expect.poll(() => list.latest?.freshness).toBe("Live");
      await ns.apply(configMap("a"), idleDaemonSet("a"));
      for (const { seen } of lists) await expect.poll(() => seen("watch=true")).toBe(2);
      await expect.poll(() => lists.map(({ seen }) => seen("limit=1$")).slice(2)).toEqual([1, 1]);
      // What comes on the renewed watch shows that it was accepted.
      await ns.apply(configMap("b"), idleDaemonSet("b"), { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "b" } });
      for (const { list, names } of lists.slice(0, 3)) await expectLive(list, [...names, "b"].sort());
      expect(lists.flatMap(({ list }) => list.states).filter((state) => state.freshness === "Stale")).toEqual([]);
      expect(lists.map(({ seen }) => seen("limit=500"))).toEqual([1, 1, 1, 1]);

      proxy.cut();
      await ns.apply(configMap("c"), idleDaemonSet("c"));
      for (const { list, names, seen } of lists.slice(0, 2)) {
        await expectLive(list, [...names, "b", "c"].sort());
        expect(seen("limit=500")).toBe(1);
      }
    },

    async "a user whose rights cannot be confirmed gets nothing new"() {
      const ns = mainNs;
      const [box, proxy, logs] = await Promise.all([BusyboxPod.start(ns, { container: script("echo hello; sleep 1d") }), startApiProxy(ns.cluster), newBrowser()]);
      const team = await Team.start(startKubridge, undefined, { contexts: [proxy.context] });
      const [one, two] = [await team.account(), await team.account()];
      await ns.kubectl("create role pods --verb=get,list,watch --resource=pods");
      await ns.kubectl("create role rest --verb=get,list,watch,create --resource=configmaps,pods/log,pods/exec");
      const bind = (role: string, { name, user }: typeof one) => ns.kubectl(`create rolebinding ${role}-${name} --role=${role} --user=${user}`);
      await Promise.all([bind("pods", one), bind("rest", one), bind("rest", two)]);
      const [cookie, otherCookie] = [await team.cookieOf(one), await team.cookieOf(two)];
      const list = (cookie: string) => follow(team.kubridge, cookie, [ns.cluster.id, ns.name, "configmaps"]);
      const [own, other, terminal] = [list(cookie), list(otherCookie), await logs.context().newPage()];
      await team.open(logs, box.page("logs"), one);
      await terminal.goto(team.kubridge.url(box.page("terminal")));
      await expect(logs.getByRole("log")).toHaveText("hello");
      await expect(terminal.locator(".stream-status")).toContainText("Connected");
      await expectLive(own, ["kube-root-ca.crt"]);
      const cutShort = await beginTransfers(team.kubridge, box, cookie);

      let failures = 0;
      const mend = proxy.intercept(/selfsubjectaccessreviews/, (response, pass) => {
        if (response.req.headers["impersonate-user"] !== one.user) return pass();
        response.writeHead(failures++ % 2 ? 429 : 500).end("the authorizer is busy");
      });
      await ns.kubectl(`delete rolebinding rest-${one.name}`);
      await expect.poll(() => own.latest?.why).toMatch(new RegExp(`${UNCONFIRMED}.*the authorizer is busy`));
      for (const tab of [logs, terminal]) await expect(tab.getByText(UNCONFIRMED).first()).toBeVisible();
      expect((await cutShort()).message.en).toContain(UNCONFIRMED);

      await Promise.all([ns.apply(configMap("new")), box.log("echo withheld")]);
      await expectLive(other, ["kube-root-ca.crt", "new"]);
      const later = list(cookie);
      await expect.poll(() => later.latest).toEqual({ freshness: "Failed", names: [], why: expect.stringContaining(UNCONFIRMED) });
      expect([own, later].flatMap(({ states }) => states).flatMap(({ names }) => names)).not.toContain("new");
      await expect(logs.getByRole("log")).toHaveText("hello");

      await bind("rest", one);
      mend();
      await expectLive(own, ["kube-root-ca.crt", "new"]);
      await expect(logs.locator(".log-text")).toHaveText(["hello", "withheld"]);
    },
  };
  const ends = await Promise.allSettled(Object.entries(scenarios).map(([title, run]) => test.step(title, run)));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
});
