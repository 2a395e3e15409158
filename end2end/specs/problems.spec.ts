// Where problems show, and where their buttons lead. Each rule is tested in Rust.

import type { Page } from "@playwright/test";
import { type Json, daemonSet, deployment, expect, idleDaemonSet, pod, script, test } from "../harness";
import { field, group, saveAndConfirm } from "../harness/form";
import { button, region, rowNames } from "../harness/page";
import { hints, problems, rolloutState } from "../harness/rollout";

const MISSING = "local.test/missing:1";
const server = { ...script("httpd -f -p 8080"), ports: [{ name: "http", containerPort: 8080 }] };
const service = (name: string, app: string): Json => ({ apiVersion: "v1", kind: "Service", metadata: { name }, spec: { selector: { app }, ports: [{ port: 80, targetPort: "http" }] } });
const ingress = (name: string): Json => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "Ingress",
  metadata: { name: "door" },
  spec: { rules: [{ host: "shop.test", http: { paths: [{ path: "/", pathType: "Prefix", backend: { service: { name, port: { number: 80 } } } }] } }] },
});
const badge = (page: Page) => page.locator(".page-header > .status");
const entry = (page: Page) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: /^Problems/ });

test("a bad image is one problem everywhere, and its button leads to the field that mends it", async ({ ns, open, page }) => {
  const list = `/problems?cluster=main&namespace=${ns.name}`;
  await open(list);
  await expect(page.getByRole("heading", { name: "No problems" })).toBeVisible();
  await ns.apply(deployment("web", { container: { ...server, image: MISSING }, spec: { replicas: 2 } }), service("web", "web"), ingress("web"), idleDaemonSet("agent"));
  await expect(problems(page)).toHaveText([/local\.test\/missing:1.*Ingress\/door/s]);
  await expect(hints(page)).toHaveText([/DaemonSet\/agent.*matches no node/]);
  await expect(entry(page)).toHaveText("Problems 1");

  await page.getByRole("searchbox", { name: "Search the problems" }).fill("agent");
  await expect(page.getByRole("heading", { name: "Nothing matches" })).toBeVisible();
  await expect(hints(page)).toHaveCount(1);

  const [first] = await ns.names("pods");
  for (const [resource, name] of [["pods", first], ["services", "web"], ["ingresses.networking.k8s.io", "door"], ["deployments.apps", "web"]]) {
    await open(ns.listPath(resource));
    await expect(page.getByRole("row", { name }).getByRole("img", { name: `Failing: The image ${MISSING}` })).toBeVisible();
    await open(ns.detailPath(resource, name));
    await expect(badge(page)).toHaveText("Failing");
    await expect(problems(page)).toHaveText([/Registry unreachable.*Deployment\/web/]);
  }

  await button(page, "Edit the image").click();
  await expect(field(page, "Image")).toBeFocused();
  await field(page, "Image").fill("local.test/box:1");
  await saveAndConfirm(page);
  await expect(badge(page)).toHaveText("Healthy");
  await entry(page).click();
  await expect(page.getByRole("heading", { name: "No problems" })).toBeVisible();
  await expect(entry(page)).toHaveText("Problems");
});

test("a DaemonSet whose old pods are all ready is not healthy while it is stuck, and is rolled back from the list", async ({ ns, open, page }) => {
  const spec = { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } };
  await ns.apply(daemonSet("agent", { spec }), daemonSet("a-sound-one"));
  await ns.ready("daemonset/agent");
  await ns.kubectl(`set image daemonset/agent main=${MISSING}`);
  await open(ns.detailPath("daemonsets.apps", "agent"));
  await expect(rolloutState(page)).toContainText("Stuck");
  await expect(badge(page)).toHaveText("Failing");
  await open(ns.listPath("daemonsets.apps"));
  await expect(rowNames(page)).toHaveText(["agent", "a-sound-one"]);
  await expect(page.getByRole("row", { name: "agent" }).locator('[data-column="ready"] .status')).toHaveAttribute("data-health", "healthy");

  await entry(page).click();
  await button(page, "Roll back").click();
  await button(page.getByRole("dialog", { name: "roll back to revision 1" }), "Confirm").click();
  await expect(badge(page)).toHaveText("Healthy");
});

test("a crash shows its last lines to those who may read logs, and nobody gets an all-clear for what they may not read", async ({ ns, open, page, startKubridge }) => {
  await ns.apply(deployment("web", { container: script("echo '<b>no database</b>'; exit 3") }));
  const list = `/problems?cluster=main&namespace=${ns.name}`;
  await open(list);
  await expect(problems(page)).toContainText(["keeps exiting with code 3"]);
  await expect(page.getByRole("group", { name: "Last log lines" })).toHaveText("<b>no database</b>");
  await expect(problems(page).getByRole("link", { name: /^(Previous log|Log)$/ })).toHaveAttribute("href", /\/logs\?container=main/);

  const user = await ns.user(["pods replicasets.apps deployments.apps", "get list watch"]);
  await (await startKubridge({ contexts: [user] })).open(page, list);
  await expect(problems(page)).toContainText(["keeps exiting with code 3"]);
  await page.getByText("Not everything could be checked").click();
  await expect(page.getByText(/no right to list these.*services/)).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("no database");
  await ns.kubectl("delete deployment web");
  await expect(page.getByRole("heading", { name: "Nothing found in what could be checked" })).toBeVisible();
});

test("the path of a request marks its broken link, from each end", async ({ ns, open, page }) => {
  const stages = region(page, "Traffic").getByRole("listitem");
  await ns.apply(deployment("web", { container: server }), service("web", "wbe"), service("a-sound-one", "web"), ingress("web"));
  await open(ns.detailPath("ingresses.networking.k8s.io", "door"));
  await expect(stages).toHaveText([/Ingress\/door.*shop\.test\//, /Service\/web.*80 → http/, /None.*Broken: No pod has app=wbe/]);
  await open(ns.listPath("services"));
  await expect(rowNames(page)).toHaveText(["web", "a-sound-one"]);
  await open(ns.detailPath("deployments.apps", "web"));
  await expect(badge(page)).toHaveText("Healthy");
  await button(page, "Edit the selector").click();
  await expect(field(group(page, "Label 1"), "Value")).toHaveValue("wbe");

  await ns.apply(service("web", "web"));
  await ns.kubectl("delete service a-sound-one");
  await open(`${ns.detailPath("deployments.apps", "web")}?tab=network`);
  await expect(stages).toHaveText([/Ingress\/door/, /Service\/web/, /1 of 1 readyPort 8080$/, /web-.*Ready$/]);
  await ns.kubectl("scale deployment web --replicas=0");
  await expect(stages.last()).toHaveText(/^EndpointsNoneNo pod has app=web$/);
});

test("a ConfigMap, a Secret and an account list what uses them", async ({ bareNs: ns, open, page }) => {
  await ns.kubectl("create configmap settings");
  await ns.kubectl("create secret generic unused");
  const container = { envFrom: [{ configMapRef: { name: "settings" } }] };
  await ns.apply(deployment("web", { container, spec: { replicas: 2 } }), pod("alone", { pod: { volumes: [{ name: "v", configMap: { name: "settings" } }] } }));
  const rows = region(page, "Used by").locator("tbody tr");
  await open(ns.detailPath("configmaps", "settings"));
  await expect(rows).toHaveText(["Pod/aloneVolume1", "Deployment/webVariables2"]);
  await open(ns.detailPath("serviceaccounts", "default"));
  await expect(rows).toHaveCount(2);
  await open(ns.detailPath("secrets", "unused"));
  await expect(region(page, "Used by")).toContainText("No pod, workload or route of this namespace names it.");
});

test("an outage ends the all-clear", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(ns.cluster);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, `/problems?namespace=${ns.name}`);
  await expect(page.getByRole("heading", { name: "No problems" })).toBeVisible();
  proxy.down();
  await expect(page.getByRole("heading", { name: "Nothing found in what could be checked" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("Stale since");
});

test("a wait is measured by the cluster's clock, where the console's is behind", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(ns.cluster);
  proxy.clockOffset = 2 * 3600 * 1000;
  const held = pod("held", { pod: { nodeName: "absent", terminationGracePeriodSeconds: 3600 } });
  await ns.apply({ ...held, metadata: { ...held.metadata, finalizers: ["example.test/keep"] } });
  await ns.kubectl("delete pod held --wait=false");
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, `/problems?namespace=${ns.name}`);
  await expect(problems(page).filter({ hasText: "example.test/keep" })).toHaveCount(1);
  await ns.kubectl('patch pod held --type merge -p {"metadata":{"finalizers":null}}');
});
