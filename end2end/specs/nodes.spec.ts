// Drain, labels and taints, on real nodes of the test's own.

import { networkInterfaces } from "node:os";
import { test as base, daemonSet, deployment, expect, job, pod, script } from "../harness";
import { Axe } from "../harness/axe";
import { ControlPlane } from "../harness/control-plane";
import { results } from "../harness/operations";
import { button, region, rowNames } from "../harness/page";

const addressedLinks = () => Object.keys(networkInterfaces()).filter((link) => link.startsWith("kubridge"));

const test = base.extend<{ own: ControlPlane }>({
  own: async ({}, use) => {
    const before = addressedLinks();
    const cluster = await ControlPlane.withNodes(2);
    expect.soft(addressedLinks(), "a new address aborts Chromium's requests in every running test").toEqual(before);
    await use(cluster);
    await cluster.do("down");
  },
});

const NODE = "/resources/nodes/own/-/node-1";

test("a drain shows each pod's fate, waits for a budget, and finishes with the browser closed", async ({ own, page, newBrowser, newNamespace, startKubridge }) => {
  const [ns, kubridge] = await Promise.all([newNamespace(own), startKubridge({ contexts: [own.admin] })]);
  const budget = (minAvailable: number) => ({ apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "keep" }, spec: { minAvailable, selector: { matchLabels: { app: "db" } } } });
  await ns.kubectl("cordon node-2");
  await ns.apply(
    daemonSet("agent"),
    pod("bare"),
    deployment("cache", { pod: { volumes: [{ name: "scratch", emptyDir: {} }] } }),
    deployment("db"),
    deployment("picky", { pod: { nodeSelector: { "kubernetes.io/hostname": "node-1" } } }),
    deployment("web"),
    budget(1),
  );
  await ns.kubectl("wait deployments --all --for=condition=Available --timeout=120s");
  await ns.kubectl("wait pdb/keep --for=jsonpath={.status.currentHealthy}=1 --timeout=120s");
  await ns.kubectl("uncordon node-2");
  await expect.poll(() => ns.kubectl("get node node-2 -o jsonpath={.spec.taints}")).toBe("");

  await kubridge.open(page, NODE);
  await button(page, "Drain").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("list", { name: "Pods" }).getByRole("listitem")).toHaveText([
    /bare.*Gone for good.*no controller/,
    /cache-.*Loses local data.*Comes back.*emptyDir scratch/,
    /picky-.*No room elsewhere.*node selector kubernetes.io\/hostname=node-1 excludes node-2/,
    /db-.*Waits for a budget.*keep needs 1 healthy/,
    /web-.*Comes back.*room on node-2/,
    /agent-.*Skipped/,
  ]);
  const [db] = await ns.names("pods -l app=db");
  const logOfDb = dialog.getByRole("listitem").filter({ hasText: "/db-" }).getByRole("link", { name: "Logs" });
  const logPath = new RegExp(`/pods/own/${ns.name}/${db}/logs$`);
  await expect(logOfDb).toHaveAttribute("href", logPath);
  await new Axe(page).check("a drain's preview", "dialog[open]");
  for (const consent of ["Delete the pods that nothing will recreate: 1", "Delete the local data"]) {
    await expect(button(dialog, "Confirm")).toBeDisabled();
    await dialog.getByLabel(consent).check();
  }
  await dialog.getByText("Show as kubectl").click();
  await expect(dialog.getByRole("textbox", { name: "Command" })).toHaveValue("kubectl --context=own drain node-1 --ignore-daemonsets --delete-emptydir-data --force --timeout=600s");
  await button(dialog, "Confirm").click();
  await expect(results(dialog).filter({ hasText: "/db-" })).toContainText(/Waiting.*disruption budget keep needs 1/);
  await expect(results(dialog).getByRole("link", { name: "Logs" }).and(logOfDb)).toHaveAttribute("href", logPath);
  await page.close();

  await ns.apply(budget(0));
  await expect.poll(() => ns.names("pods --field-selector=spec.nodeName=node-1")).toEqual([expect.stringMatching(/^agent-/)]);
  const later = await newBrowser();
  await kubridge.open(later, NODE);
  await expect(region(later, "Drain")).toContainText("Finished6 of 6 done");
  await button(region(later, "Drain"), "Uncordon").click();
  await button(later.getByRole("dialog"), "Confirm").click();
  await ns.kubectl("wait deployments --all --for=condition=Available --timeout=120s");
  await button(later, "Dismiss").click();
  await later.reload();
  await expect(button(later, "Cordon")).toBeVisible();
  await expect(region(later, "Drain")).toBeHidden();
});

test("labels and taints preview what they move, and leave the others alone", async ({ own, page, newNamespace, startKubridge }) => {
  const [ns, kubridge] = await Promise.all([newNamespace(own), startKubridge({ contexts: [own.admin] })]);
  const pool = (name: string) => daemonSet(name, { pod: { nodeSelector: { pool: name } } });
  const here = (name: string, tolerations: object[]) => pod(name, { pod: { nodeName: "node-1", tolerations } });
  await ns.kubectl("label node node-1 pool=a");
  await ns.apply(pool("a"), pool("b"), here("plain", []), here("tolerant", [{ operator: "Exists" }]));
  const onNode = async () => (await ns.livingPods()).map(({ metadata }) => metadata.labels.app).sort();
  await expect.poll(onNode).toEqual(["a", "plain", "tolerant"]);
  await kubridge.open(page, NODE);
  const dialog = page.getByRole("dialog");
  const consequences = dialog.getByRole("list", { name: "Consequences" }).getByRole("listitem");

  await button(page, "Labels").click();
  await button(dialog, "Remove pool").click();
  await button(dialog, "Add a label").click();
  await page.keyboard.type("my pool");
  await expect(dialog.getByRole("alert")).toContainText("Spaces are not allowed");
  await dialog.getByLabel("Key").last().fill(" pool ");
  await dialog.getByLabel("Value").last().fill("b");
  await expect(consequences).toHaveText([/\/a.*Loses this node.*pool=a/, /\/b.*Gains this node/]);
  await new Axe(page).check("a node's labels", "dialog[open]");
  await ns.kubectl("label node node-1 meanwhile=yes");
  await button(dialog, "Confirm").click();
  await expect.poll(onNode).toEqual(["b", "plain", "tolerant"]);
  expect((await ns.get("node node-1")).metadata.labels).toMatchObject({ pool: "b", meanwhile: "yes" });

  await button(page, "Taints").click();
  await button(dialog, "Add a taint").click();
  await page.keyboard.type("repair");
  await expect(consequences).toHaveText([/\/b.*Its pod stays, but is not replaced/]);
  await dialog.getByLabel("Effect").selectOption("NoExecute");
  await expect(consequences).toHaveText([/\/b.*Loses this node/, /\/b-.*Is evicted/, /plain.*Is evicted.*Nothing will recreate it/]);
  await ns.apply(here("late", []));
  await expect(consequences.filter({ hasText: "/late" })).toContainText("Is evicted");
  await ns.kubectl("taint node node-1 meanwhile:PreferNoSchedule");
  await button(dialog, "Confirm").click();
  await expect.poll(onNode).toEqual(["tolerant"]);
  expect(await ns.kubectl("get node node-1 -o jsonpath={.spec.taints[*].key}")).toBe("meanwhile repair");
});

test("Evict and Delete mark the pods that nothing will recreate", async ({ bareNs: ns, open, page }) => {
  const unbound = { pod: { schedulerName: "none" } };
  await ns.apply(pod("bare", unbound), deployment("web", unbound));
  await open(ns.listPath("pods"));
  await expect(rowNames(page)).toHaveCount(2);
  await page.getByLabel("Select all on this page").check();
  for (const name of ["Evict selected", "Delete selected"]) {
    await button(page, name).click();
    await expect(page.getByRole("dialog").getByRole("note").filter({ hasText: "nothing will recreate it" })).toHaveText([/\/bare /]);
    await page.keyboard.press("Escape");
  }
});

test("a failed Job can be run again", async ({ ns, open, page }) => {
  const container = { ...script('[ "$READY" = yes ]'), envFrom: [{ configMapRef: { name: "state", optional: true } }] };
  await ns.apply(job("once", { container, spec: { backoffLimit: 0 } }));
  await ns.kubectl("label job once queue=nightly");
  await open(ns.detailPath("jobs.batch", "once"));
  await button(page, "Run again").click();
  await ns.kubectl("create configmap state --from-literal=READY=yes");
  await button(page.getByRole("dialog"), "Confirm").click();
  await expect.poll(() => ns.names("jobs -l queue=nightly")).toEqual(["once", expect.stringMatching(/^once-again-/)]);
  const [, again] = await ns.names("jobs");
  await ns.kubectl(`wait job/${again} --for=condition=Complete --timeout=120s`);
  await open(ns.detailPath("jobs.batch", again));
  await expect(button(page, "Delete").first()).toBeVisible();
  await expect(button(page, "Run again")).toBeHidden();
});
