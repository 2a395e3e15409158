// CPU and memory use, where the metrics API is served, and silence where it is not.

import type { Page } from "@playwright/test";
import { expect, pod, test } from "../harness";
import { METRICS, serveMetrics } from "../harness/metrics";
import { button, row, rowNames } from "../harness/page";
import { Team, grant } from "../harness/team";

const container = (name: string, cpu: string, memory: string) => ({ name, usage: { cpu, memory } });
const used = (page: Page, name: string) => row(page, name).locator("[data-column=cpu], [data-column=memory]");
const card = (page: Page) => page.getByRole("table", { name: "CPU and memory use" });

test("pods and nodes show their use, and only the rows on screen are asked about", async ({ ns, page, startApiProxy, startKubridge }) => {
  const unscheduled = { schedulerName: "none" };
  const resources = { requests: { cpu: "100m", memory: "64Mi" }, limits: { memory: "256Mi" } };
  await ns.apply(pod("a", { container: { resources }, pod: unscheduled }), pod("b", { pod: unscheduled }), pod("c", { pod: unscheduled }));
  const measured = {
    [`namespaces/${ns.name}/pods/a`]: { containers: [container("main", "249000001n", "131072Ki")] },
    [`namespaces/${ns.name}/pods/c`]: { containers: [container("main", "0", "3Mi")] },
    "nodes/node-1": { usage: { cpu: "500m", memory: "1Gi" } },
  };
  const proxy = await startApiProxy(ns.cluster);
  serveMetrics(proxy, measured);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await page.clock.install();
  await kubridge.open(page, ns.listPath("pods", { size: "2", sort: "name" }));
  await expect(used(page, "a")).toHaveText(["250m", "128Mi"]);
  await expect(used(page, "b")).toHaveText(["—", "—"]);
  expect(proxy.seen(METRICS).map((line) => /pods\/(\w+)/.exec(line)?.[1]).sort()).toEqual(["a", "b"]);

  await test.step("a failure leaves neither an old figure nor a complaint, and passes", async () => {
    const mend = proxy.fail(METRICS, 503);
    await page.clock.fastForward(31_000);
    await expect(used(page, "a")).toHaveText(["—", "—"]);
    await expect(page.getByRole("alert")).toHaveCount(0);
    mend();
    await button(page, "Next page").click();
    await page.clock.fastForward(31_000);
    await expect(used(page, "c")).toHaveText(["0m", "3Mi"]);
  });
  await kubridge.open(page, ns.detailPath("pods", "a"));
  await expect(card(page).getByRole("cell")).toHaveText(["main", "250m", "100m", "—", "128Mi", "64Mi", "256Mi"]);

  const top = await ns.kubectl(`top node node-1 --no-headers --server=${proxy.context.server}`);
  const [, cpu, cpuShare, memory, memoryShare] = top.trim().split(/\s+/);
  await kubridge.open(page, "/resources/nodes");
  await expect(used(page, "node-1")).toHaveText([`${cpu} (${cpuShare})`, `${memory} (${memoryShare})`]);
  await row(page, "node-1").getByRole("link", { name: "node-1" }).click();
  await expect(card(page).getByRole("row")).toContainText(["Used", cpuShare + cpu, memoryShare + memory]);
});

test("there is no trace of metrics that are not served, or that the signed-in user may not read", async ({ bareNs: ns, open, page, startApiProxy, startKubridge }) => {
  await ns.apply(pod("a"));
  const expectSilence = async (opening: () => Promise<void>, reading: string) => {
    const [reply] = await Promise.all([page.waitForResponse("**/api/usage"), opening()]);
    expect(await reply.json()).toEqual([reading]);
    await expect(rowNames(page)).toHaveText(["a"]);
    await button(page, "Choose columns").click();
    await expect(page.getByRole("dialog")).toContainText("Node IP");
    await expect(page.getByText(/CPU|Memory|metrics/).or(page.getByRole("alert"))).toHaveCount(0);
  };
  await expectSilence(() => open(ns.listPath("pods")), "NotServed");

  const proxy = await startApiProxy(ns.cluster);
  serveMetrics(proxy, {});
  const team = await Team.start(startKubridge, undefined, { contexts: [proxy.context] });
  const [refused, allowed] = [await team.account(), await team.account()];
  await ns.kubectl("create --filename=-", JSON.stringify({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "Role",
    metadata: { name: "metrics" },
    rules: [{ apiGroups: ["metrics.k8s.io"], resources: ["pods"], verbs: ["get"] }],
  }));
  await ns.kubectl(`create rolebinding metrics --role=metrics --user=${allowed.user}`);
  for (const { user } of [refused, allowed]) await grant(ns, "view", user);
  await expectSilence(() => team.open(page, ns.listPath("pods"), refused), "Forbidden");
  expect(proxy.seen(METRICS)).toEqual([]);

  const askers: unknown[] = [];
  proxy.intercept(METRICS, (response, pass) => {
    askers.push(response.req.headers["impersonate-user"]);
    pass();
  });
  await team.open(page, ns.listPath("pods"), allowed);
  await expect.poll(() => askers[0]).toBe(allowed.user);
});
