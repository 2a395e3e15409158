// The main job: watching and operating DaemonSets whose pods really run.

import { IMAGE, daemonSet, expect, idleDaemonSet, script, test } from "../harness";
import { DAEMON_SETS, button, cacheStatus, podCards, row, rowNames } from "../harness/page";

const byName = new Intl.Collator("en", { numeric: true }).compare;
const RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

test("a DaemonSet made with kubectl appears, turns 3/3, takes a new image and restarts", async ({ ns, open, page }) => {
  await open(ns.listPath(DAEMON_SETS));
  await expect(page.getByText("No DaemonSets here")).toBeVisible();
  let reloads = 0;
  page.on("load", () => (reloads += 1));

  await ns.apply(daemonSet("agent", { spec: { updateStrategy: { rollingUpdate: { maxUnavailable: 3 } } } }));
  await expect(row(page, "agent")).toContainText("3/3");
  await row(page, "agent").getByRole("link").click();
  await expect(podCards(page)).toHaveCount(3);

  const dialog = page.getByRole("dialog");
  await button(page, "Adjust image versions").click();
  await dialog.getByLabel("New tag of main").fill("2");
  await button(dialog, "Confirm").click();
  await expect(dialog).toBeHidden();
  await ns.ready("daemonset/agent");
  expect((await ns.livingPods()).map(({ spec }) => spec.containers[0].image)).toEqual(Array(3).fill("local.test/box:2"));
  const names = async () => (await ns.livingPods()).map(({ metadata }): string => metadata.name).sort(byName);
  const before = await names();

  await button(page, "Restart").click();
  await expect(dialog.getByRole("listitem"), "it names the cluster").toHaveText(new RegExp(`${ns.name}/agent\\s*main`));
  await button(dialog, "Restart").click();
  await expect(dialog).toBeHidden();
  expect((await ns.get("daemonset/agent")).spec.template.metadata.annotations[RESTARTED_AT]).toMatch(/^\d{4}-.*Z$/);
  await ns.ready("daemonset/agent");
  const after = await names();
  expect(after.filter((name) => !before.includes(name))).toHaveLength(3);
  await expect(podCards(page).locator(".pod-name")).toHaveText(after);
  expect(reloads).toBe(0);
});

test("Ready has four colours, and the unhealthy come first", async ({ ns, open, page }) => {
  const failsOnOneNode = {
    env: [{ name: "NODE", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
    readinessProbe: { exec: script('[ "$NODE" != node-3 ]'), periodSeconds: 1, timeoutSeconds: 30 },
  };
  await ns.apply(
    daemonSet("a-whole", { pod: { nodeSelector: { "kubernetes.io/hostname": "node-1", "kubernetes.io/os": "linux" } } }),
    daemonSet("b-partial", { container: failsOnOneNode }),
    idleDaemonSet("c-nowhere"),
    daemonSet("d-broken", { container: { image: "local.test/box:absent" } }),
  );
  await open(ns.listPath(DAEMON_SETS, { columns: "all" }));
  await expect(page.getByRole("columnheader")).toHaveText(
    ["", "Cluster", "Namespace", "Name", "Ready", "Current", "Updated", "Available", "NodeSelector", "Age", "Actions"],
  );

  const colours: Record<string, string> = {};
  for (const [name, ...cells] of [
    ["a-whole", "1/1Healthy", "1", "1", "1", "kubernetes.io/hostname=node-1, kubernetes.io/os=linux"],
    ["b-partial", "2/3Converging", "3", "3", "2", "—"],
    ["c-nowhere", "0/0Needs attention", "0", "0", "0", "example.test/pool=none"],
    ["d-broken", "0/3Failing", "3", "3", "0", "—"],
  ]) {
    await expect(row(page, name).getByRole("cell")).toHaveText(["", "main", ns.name, name, ...cells, /^\d+[sm]$/, /^/]);
    colours[name] = hue(await row(page, name).locator(".status").evaluate((status) => getComputedStyle(status).color));
  }
  expect(colours).toEqual({ "a-whole": "green", "b-partial": "other", "c-nowhere": "yellow", "d-broken": "red" });
  await expect(rowNames(page)).toHaveText(["d-broken", "c-nowhere", "b-partial", "a-whole"]);
  await expect(cacheStatus(page)).toHaveText("Live");
});

function hue(colour: string): string {
  const [red, green, blue] = colour.match(/\d+/g)!.map(Number);
  if (green > 1.2 * Math.max(red, blue)) return "green";
  if (red < 2 * blue) return "other";
  return green > 2 * blue ? "yellow" : "red";
}

test("the detail shows metadata, events, and the pods that it owns by uid", async ({ ns, open, page }) => {
  const labels = { app: "shared" };
  const on = (node: string) => ({ nodeSelector: { "kubernetes.io/hostname": node } });
  const sidecar = { name: "helper", image: IMAGE, restartPolicy: "Always" };
  const agent = daemonSet("agent", { labels, pod: { ...on("node-1"), initContainers: [sidecar] } });
  agent.metadata.annotations = { note: "<b>报告</b>" };
  await ns.apply(agent, daemonSet("twin", { labels, pod: on("node-2") }));
  await open(ns.detailPath(DAEMON_SETS, "agent"));
  await expect(page.getByRole("region", { name: "Metadata" })).toContainText(/app=shared.*note=<b>报告<\/b>/);

  await Promise.all([ns.ready("daemonset/agent"), ns.ready("daemonset/twin")]);
  const [{ metadata, status }] = (await ns.get("pods --field-selector spec.nodeName=node-1")).items;
  await expect(podCards(page)).toHaveText(
    new RegExp(`^${metadata.name}\\s*ReadyRunning · \\d+[sm]Pod IP${status.podIP}Node IP${status.hostIP}`),
  );
  const events = page.getByRole("region", { name: "Events" });
  await expect(events).toContainText(`Created pod: ${metadata.name}`);
  await expect(events).not.toContainText("twin");

  const selected = page.getByRole("region", { name: "Selected pod" });
  const containers = selected.getByRole("list", { name: "Containers" }).getByRole("listitem");
  await expect(containers).toHaveText([/^helper.*Running.*Restarts0/, /^main.*Running.*Restarts0/]);
  await expect(selected.getByRole("list", { name: "Conditions" })).toContainText("ContainersReadyTrue");

  await test.step("a ready sidecar and a ready container are Running, 2/2", async () => {
    const list = await page.context().newPage();
    await list.goto(page.url().replace(/\/resources\/.*/, ns.listPath("pods")));
    await expect(row(list, metadata.name)).toContainText("2/2");
    await expect(row(list, metadata.name)).toContainText("Running");
    await list.close();
  });

  await test.step("a deleted pod's card gives way to its successor's", async () => {
    await podCards(page).hover();
    await button(podCards(page), "Delete").click();
    await page.getByLabel(`Type ${metadata.name} to confirm`).fill(metadata.name);
    await page.keyboard.press("Enter");
    await expect(podCards(page)).not.toContainText([metadata.name]);
    await expect(podCards(page)).toHaveText(/ReadyRunning/);
    const [successor] = await ns.names("pods --field-selector spec.nodeName=node-1");
    expect(successor).not.toBe(metadata.name);
    await expect(selected.getByRole("heading")).toHaveText(successor);
    await expect(events).toContainText(`Created pod: ${successor}`);
  });

  await ns.kubectl("delete daemonset/agent --wait=false");
  await expect(page.getByText("This object has been deleted")).toBeVisible();
  await expect(button(page, "Restart")).toBeHidden();
});

test("choosing a pod shows its restarts and why it ended", async ({ ns, open, page }) => {
  const crashesOnOneNode = {
    env: [{ name: "NODE", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
    ...script('[ "$NODE" != node-2 ] || exit 7; sleep 1d'),
  };
  await ns.apply(daemonSet("agent", { container: crashesOnOneNode }));
  await open(ns.detailPath(DAEMON_SETS, "agent"));
  const selected = page.getByRole("region", { name: "Selected pod" });

  await podCards(page).filter({ hasText: "node-2" }).locator(".pod-name").click();
  await expect(selected).toContainText(/Restarts[1-9].*exit code 7/);
  await expect(podCards(page).filter({ hasText: "node-2" })).toContainText("Not Ready");
  await podCards(page).filter({ hasText: "node-3" }).locator(".pod-name").click();
  await expect(selected).toContainText("Restarts0");
  await page.reload();
  await expect(selected.getByRole("heading")).toHaveText(await ns.names("pods --field-selector spec.nodeName=node-3"));
});
