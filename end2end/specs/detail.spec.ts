// An object's page gives its answer first.

import { daemonSet, expect, idleDaemonSet, job, pod, script, test } from "../harness";
import { DAEMON_SETS, button, openTab, parameter, podCards, region, row, windowOf } from "../harness/page";
import { rolloutState, statusLine } from "../harness/rollout";

test("a healthy workload's first screen has its state, actions, pods and events", async ({ ns, open, page }) => {
  await ns.apply(daemonSet("agent", { spec: { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } } }));
  await open(ns.detailPath(DAEMON_SETS, "agent"));
  await expect(rolloutState(page)).toHaveText("Rolled outRevision 1 · 3 of 3 pods available");
  const rollout = region(page, "Rollout");
  await expect(statusLine(page)).toBeHidden();
  expect((await rollout.boundingBox())!.height).toBeLessThan(56);
  const events = region(page, "Events").getByRole("listitem");
  await expect(events).toHaveCount(3);
  for (const part of [button(page, "Restart"), podCards(page).nth(2), region(page, "Selected pod"), events.nth(2)]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }

  const emptyPixels = () => rollout.locator(".gauge-bar").evaluate((bar) => bar.clientWidth - bar.firstElementChild!.clientWidth);
  await expect.poll(emptyPixels).toBe(0);
  await button(page, "Rollout details").click();
  await expect(statusLine(page)).toBeVisible();
  await expect.poll(emptyPixels, "the unused surge leaves no gap").toBe(0);
});

test("the tab is in the URL, and a link with a tab's own parameter leads to it", async ({ ns, open, page }) => {
  await ns.apply(idleDaemonSet("agent"));
  await open(`${ns.detailPath(DAEMON_SETS, "agent")}?node-state=excluded`);
  const coverage = region(page, "Node coverage");
  await coverage.getByRole("button", { name: "Excluded 3", pressed: true }).click();
  await expect(coverage.getByRole("button", { name: "Excluded 3", pressed: false })).toBeVisible();
  await coverage.getByRole("button", { name: "Excluded 3" }).click();

  await openTab(page, "Overview");
  await expect(region(page, "Metadata")).toBeVisible();
  expect(new URL(page.url()).search).toBe("");
  await openTab(page, "Description");
  await page.reload();
  await expect(region(page, "Description")).toContainText("example.test/pool=none");
  expect(parameter(page, "tab")).toEqual(["description"]);
});

test("a pod's page tells how its containers are set up, and its log is one click away", async ({ ns, open, page }) => {
  const container = {
    ...script("echo hello there; sleep 1d"),
    env: [{ name: "MODE", value: "<fast>" }],
    resources: { requests: { cpu: "10m" }, limits: { memory: "64Mi" } },
    volumeMounts: [{ name: "scratch", mountPath: "/scratch" }],
    livenessProbe: { exec: { command: ["true"] }, timeoutSeconds: 30 },
  };
  await ns.apply(pod("web", { container, pod: { volumes: [{ name: "scratch", emptyDir: {} }] } }));
  await ns.ready("pod/web");
  await open(ns.detailPath("pods", "web"));
  const fact = (name: string) => region(page, "Containers").locator(`dt:text-is("${name}") + dd > div`);
  await expect(fact("Requests")).toHaveText(["cpu: 10m", "memory: 64Mi"]);
  await expect(fact("Limits")).toHaveText(["memory: 64Mi"]);
  await expect(fact("Command")).toHaveText(["sh", "-c", "echo hello there; sleep 1d"]);
  await expect(fact("Environment")).toHaveText(["MODE=<fast>"]);
  await expect(fact("Mounts")).toHaveText(["/scratch ← scratch (rw)"]);
  await expect(fact("Liveness probe")).toHaveText([/^exec \[true\] .*timeout=30s/]);

  const places = [
    [ns.detailPath("pods", "web"), region(page, "Containers")],
    [ns.listPath("pods"), row(page, "web")],
    [ns.listPath("events"), page.getByRole("table")],
  ] as const;
  for (const [path, part] of places) {
    await open(path);
    const log = await windowOf(part.getByRole("link", { name: "Logs" }).first());
    await expect(log.getByText("hello there")).toBeVisible();
    await log.close();
  }
});

test("a pod that has ended is finished, and not unready", async ({ ns, open, page }) => {
  await ns.apply(job("done"), job("failed", { container: script("exit 1"), spec: { backoffLimit: 0 } }));
  for (const [name, status] of [["done", "Completed"], ["failed", "Error"]]) {
    await open(ns.detailPath("jobs.batch", name));
    await expect(podCards(page)).toContainText(`Finished${status}`);
    const ready = region(page, "Selected pod").getByRole("list", { name: "Conditions" }).locator(".status", { hasText: /^Ready$/ });
    await expect(ready).toHaveAttribute("data-health", "neutral");
  }
});

test("a page's summary has the colour of its verdict", async ({ ns, open, page }) => {
  await ns.apply(pod("lost", { pod: { nodeSelector: { pool: "none" } } }));
  await open(ns.detailPath("pods", "lost"));
  await expect(page.locator(".page-header .status")).toHaveText("Failing");
  await expect(region(page, "Summary").locator(".status[data-health=failing]")).toHaveText("Pending");
});

test("another kind opens with what it means, and its long annotations are folded", async ({ bareNs: ns, open, page }) => {
  const metadata = { name: "closed", annotations: { story: "long ".repeat(40), note: "short" } };
  await ns.apply({ apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", metadata, spec: { podSelector: {} } });
  await open(ns.listPath("networkpolicies.networking.k8s.io"));
  await expect(row(page, "closed")).toContainText("All pods");
  await row(page, "closed").getByRole("link").click();
  await expect(page.getByRole("main").getByRole("heading", { level: 2 })).toHaveText(["Policy", "Metadata", "Events"]);
  await expect(region(page, "Policy")).toContainText("Applies toAll podsAllows in fromNothing");

  const story = region(page, "Metadata").getByText("long long");
  await expect(region(page, "Metadata").getByText("note=short")).toBeVisible();
  await expect(story).toBeHidden();
  await region(page, "Metadata").getByText("story").click();
  await expect(story).toBeVisible();
});
