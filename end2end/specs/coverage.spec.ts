import type { Page } from "@playwright/test";
import { IMAGE, type Json, type Namespace, daemonSet, expect, test, uniqueName } from "../harness";
import { add, fill, goToTab } from "../harness/form";
import { results } from "../harness/operations";
import { DAEMON_SETS, button, region } from "../harness/page";
import { GATED, release, rolloutState } from "../harness/rollout";

const NEXT = "local.test/box:2";
const ON_DELETE = { updateStrategy: { type: "OnDelete" } };

const tiles = (page: Page) => page.getByRole("list", { name: "Nodes", exact: true }).getByRole("listitem");
const coveragePath = (ns: Namespace) => `${ns.detailPath(DAEMON_SETS, "agent")}?tab=coverage`;
const progress = (page: Page) => region(page, "Update node by node");

/** The image on each node that has a pod, by the node's name. */
async function images(ns: Namespace): Promise<string[]> {
  const pods = await ns.livingPods();
  return pods.map(({ spec }) => `${spec.nodeName} ${spec.containers[0].image}`).sort().map((line) => line.split(" ")[1]);
}

async function updateNodes(page: Page, atOnce: string): Promise<void> {
  await page.getByLabel("At a time").fill(atOnce);
  await page.getByRole("button", { name: "Update picked nodes" }).click();
  const dialog = page.getByRole("dialog", { name: "Update node by node" });
  await expect(dialog).toContainText("in cluster main");
  await button(dialog, "Confirm").click();
  await expect(results(dialog).first()).toBeVisible();
  await button(dialog, "Close").click();
}

test("the grid names the term that excludes a node, and follows the node's labels", async ({ page, open, ns }) => {
  const key = uniqueName("example.test/pool");
  await ns.kubectl(`label node node-1 node-2 ${key}=a`);
  try {
    await ns.apply(daemonSet("agent", { pod: { nodeSelector: { [key]: "a" } } }));
    await open(ns.detailPath(DAEMON_SETS, "agent"));
    await expect(page.getByRole("list", { name: "Why nodes are excluded" })).toHaveText(`Does not match the node selector ${key}=aExcluded: node-3`);
    await page.getByRole("link", { name: "Show the nodes" }).click();
    const current = /Current revisionRuns revision 1agent-/;
    await expect(tiles(page)).toHaveText([current, current, `node-3ExcludedDoes not match the node selector ${key}=a`]);
    await page.getByRole("button", { name: "Excluded 1" }).click();
    await page.reload();
    await expect(tiles(page)).toHaveText([/^node-3/]);
    await ns.kubectl(`label node node-3 ${key}=a`);
    await page.getByRole("button", { name: "Current revision 3" }).click();
    await expect(tiles(page)).toHaveText([current, current, current]);
  } finally {
    await ns.kubectl(`label node node-1 node-2 node-3 ${key}-`);
  }
});

test("the form says on how many nodes its draft will run, and why not on the others", async ({ page, open, ns }) => {
  const key = uniqueName("example.test/pool");
  await ns.kubectl(`label node node-1 node-2 ${key}=a`);
  try {
    await open(ns.createPath(DAEMON_SETS));
    await goToTab(page, "Pod template", "Settings");
    const forecast = page.getByRole("status", { name: "Node coverage" });
    await expect(forecast).toHaveText("Will run on 3 of 3 nodes");
    const label = await add(page, "Node label 1", { Key: key, Value: "a" });
    await expect(forecast).toHaveText(`Will run on 2 of 3 nodesDoes not match the node selector ${key}=aExcluded: node-3`);
    await fill(label, { Value: "b" });
    await expect(forecast).toContainText("Will run on 0 of 3 nodes");
  } finally {
    await ns.kubectl(`label node node-1 node-2 ${key}-`);
  }
});

test("many nodes are a map that leads to each of them, and a taint is named", async ({ page, open, bareNs }) => {
  const [key, pool] = ["example.test/pool", bareNs.name];
  const node = (index: number) => ({
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: `${pool}-${index + 10}`, labels: { [key]: pool } },
    spec: { taints: [{ key: "gpu", value: "yes", effect: "NoExecute" }] },
  });
  try {
    await bareNs.apply(...Array.from({ length: 40 }, (_, index) => node(index)), daemonSet("agent", { pod: { nodeSelector: { [key]: pool } } }));
    await open(coveragePath(bareNs));
    const coverage = region(page, "Node coverage");
    await expect(coverage).toContainText(`Has the untolerated taint gpu=yes:NoExecuteExcluded: ${pool}-10, ${pool}-11, ${pool}-12 and 37 more`);
    await coverage.getByRole("searchbox").fill(pool);
    await expect(coverage).toContainText("1–24 of 40");
    const map = coverage.getByRole("img", { name: "Map of the nodes" });
    const square = (await map.boundingBox())!.width / 48;
    await map.click({ position: { x: 30.5 * square, y: square / 2 } });
    await expect(coverage).toContainText("25–40 of 40");
    await expect(coverage.locator(".pointed")).toHaveAccessibleName(`${pool}-40`);
    await coverage.getByRole("button", { name: "Previous page" }).press("Enter");
    await expect(tiles(page)).toHaveCount(24);
  } finally {
    await bareNs.kubectl(`delete nodes -l ${key}=${pool} --wait=false`);
  }
});

test("a canary waits for each node in turn, stops when told to and at a failure, and can be rolled back", async ({ page, open, ns }) => {
  await ns.apply(daemonSet("agent", { spec: ON_DELETE }));
  await open(coveragePath(ns));
  await expect(rolloutState(page)).toContainText("Rolled out");
  await ns.apply(daemonSet("agent", { spec: ON_DELETE, container: { image: NEXT }, pod: GATED }));
  await expect(region(page, "Rollout")).toContainText("The strategy is OnDelete, so old pods stay until they are deleted. Still to update: 3.");

  await page.getByRole("checkbox", { name: "Pick node-3" }).check();
  await page.getByRole("checkbox", { name: "Pick node-1" }).check();
  await page.getByLabel("At a time").fill("0");
  await page.getByRole("button", { name: "Update picked nodes" }).click();
  await expect(page.getByRole("alert")).toContainText("a whole number from 1 to 50");
  await updateNodes(page, "１");
  await expect(tiles(page)).toHaveText([/Old revision/, /Old revision/, /PendingRunning, and not ready/]);
  await expect(progress(page)).toContainText(/0 of 2 done.*Waiting for node-3/);
  expect(await images(ns)).toEqual([IMAGE, IMAGE, NEXT]);
  await progress(page).getByRole("button", { name: "Stop" }).click();
  await expect(progress(page)).toContainText(/1 unknown, 1 not sent.*You stopped it/);
  await release(ns);
  await expect(tiles(page)).toHaveText([/Old revision/, /Old revision/, /Current revision/]);

  await page.getByRole("button", { name: "Pick all shown" }).click();
  await updateNodes(page, "1");
  await release(ns);
  await expect(progress(page)).toContainText(/1 of 2 done.*Waiting for node-2/);
  await release(ns);
  await expect(progress(page)).toContainText("Finished2 of 2 done");
  expect(await images(ns)).toEqual([NEXT, NEXT, NEXT]);

  const missing = "local.test/box:404";
  await ns.apply(daemonSet("agent", { spec: ON_DELETE, container: { image: missing } }));
  await expect(page.getByRole("button", { name: "Old revision 3" })).toBeVisible();
  await page.getByRole("button", { name: "Pick all shown" }).click();
  await updateNodes(page, "2");
  await expect(progress(page)).toContainText(/2 failed, 1 not sent.*These nodes broke: node-1, node-2/);
  await expect(results(progress(page))).toHaveText([/node-1.*cannot be pulled/, /node-2.*cannot be pulled/]);
  await expect(tiles(page)).toHaveText([/Failing/, /Failing/, /Old revision/]);
  expect(await images(ns)).toEqual([missing, missing, NEXT]);

  const untouched = await ns.names("pods --field-selector=spec.nodeName=node-3");
  await button(page, "Roll back these nodes").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/from revision 3 to 2.*2 at a time: node-1, node-2\./);
  await expect(dialog.locator(".line-insert").first()).toBeVisible();
  await button(dialog, "Confirm").click();
  await release(ns, 2);
  await expect(dialog.getByRole("status")).toHaveText("3 of 3 done, 0 failed");
  expect(await images(ns)).toEqual([NEXT, NEXT, NEXT]);
  expect(await ns.names("pods --field-selector=spec.nodeName=node-3")).toEqual(untouched);
});

test("nodes are picked as the first, a percentage or by label, and the update soaks and ends with the browser closed", async ({ page, open, ns }) => {
  await ns.apply(daemonSet("agent", { spec: ON_DELETE }));
  await ns.kubectl("wait --for=jsonpath={.status.numberReady}=3 daemonset/agent --timeout=120s");
  await ns.apply(daemonSet("agent", { spec: ON_DELETE, container: { image: NEXT } }));
  await open(coveragePath(ns));
  const picked = tiles(page).filter({ has: page.getByRole("checkbox", { checked: true }) });
  await button(page, "Pick the first node").click();
  await expect(picked).toHaveText([/^node-1/]);
  await page.getByLabel("Percentage").fill("50%");
  await button(page, "Pick this percentage").click();
  await expect(picked).toHaveText([/^node-1/, /^node-2/]);
  await page.getByLabel("Node labels").fill("kubernetes.io/hostname!=node-1");
  await button(page, "Pick by label").click();
  await expect(picked).toHaveText([/^node-2/, /^node-3/]);
  await page.getByLabel("Soak after each batch").fill("6");
  await updateNodes(page, "1");
  await page.close();

  await expect.poll(() => images(ns), { timeout: 90_000 }).toEqual([IMAGE, NEXT, NEXT]);
  const [, first, second] = (await ns.livingPods()).sort((one, other) => one.spec.nodeName.localeCompare(other.spec.nodeName));
  const ready = first.status.conditions.find(({ type }: Json) => type === "Ready").lastTransitionTime;
  expect(Date.parse(second.metadata.creationTimestamp) - Date.parse(ready)).toBeGreaterThanOrEqual(6000);
});
