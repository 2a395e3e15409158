// Exporting, duplicating and comparing objects.

import type { Page } from "@playwright/test";
import { type Json, cronJob, daemonSet, deployment, expect, job, statefulSet, test } from "../harness";
import { editorText } from "../harness/editor";
import { button, downloadedText } from "../harness/page";

const secret = (password: string) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, stringData: { password, user: "ann" } });

async function more(page: Page, item: string): Promise<void> {
  await button(page, "More").click();
  await button(page, item).click();
}

test("an exported selection applies in another namespace and another cluster as it is", async ({ bareNs, main, newNamespace, ns, open, page }) => {
  const service = (name: string, spec: Json) => ({ apiVersion: "v1", kind: "Service", metadata: { name }, spec: { selector: { app: "web" }, ports: [{ port: 80 }], ...spec } });
  const claim = { metadata: { name: "data" }, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } };
  const objects = [
    deployment("web", { spec: { replicas: 0 } }),
    daemonSet("agent", { pod: { automountServiceAccountToken: true, nodeSelector: { "kubernetes.io/hostname": "node-1" } } }),
    statefulSet("db", { spec: { replicas: 0, volumeClaimTemplates: [claim] } }),
    job("once"),
    cronJob("nightly"),
    service("outer", { type: "NodePort" }),
    service("headless", { clusterIP: "None" }),
  ];
  await ns.kubectl("apply -f -", JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }));
  await Promise.all([ns.ready("daemonset/agent"), ns.kubectl("wait --for=condition=Complete job/once --timeout=120s")]);
  const other = await newNamespace(main);

  for (const resource of ["pods", "deployments.apps", "daemonsets.apps", "statefulsets.apps", "jobs.batch", "cronjobs.batch", "services"]) {
    await open(ns.listPath(resource));
    await page.getByLabel("Select all on this page").check();
    await button(page, "Export").click();
    const { text } = await downloadedText(button(page.getByRole("dialog"), "Download"));
    expect(text, resource).not.toMatch(/uid|resourceVersion|status:|namespace:|last-applied|nodeName|kube-api-access|revision|terminationMessage|matchFields/);
    for (const elsewhere of [other, bareNs]) await elsewhere.kubectl("apply -f -", text);
    if (resource !== "pods") continue;
    await other.ready("pods -l app=agent");
    await other.kubectl("delete pods --all");
  }

  const reset = { clusterIP: 0, clusterIPs: 0, ports: 0 };
  for (const what of ["deployment/web", "daemonset/agent", "statefulset/db", "cronjob/nightly", "service/headless"]) {
    expect((await other.get(what)).spec, what).toEqual((await ns.get(what)).spec);
  }
  expect({ ...(await other.get("service/outer")).spec, ...reset }).toEqual({ ...(await ns.get("service/outer")).spec, ...reset });
  await other.kubectl("wait --for=condition=Complete job/once --timeout=120s");
});

test("what a Service's author chose stays, or is named where a copy could not have it", async ({ bare, bareNs: ns, newNamespace, open, page }) => {
  const service = (spec: Json) => ({ apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { type: "NodePort", ipFamilies: ["IPv4"], ...spec } });
  await ns.apply(service({ ports: [{ name: "a", port: 80, nodePort: 30007 }, { name: "b", port: 81 }] }));
  await open(ns.detailPath("services", "web"));
  await more(page, "Export…");
  const { text } = await downloadedText(button(page.getByRole("dialog"), "Download"));
  expect(text.match(/^#.*/gm)).toEqual(["# Left out, since a cluster gives it to one Service only: nodePort of port 80: 30007"]);
  expect(text).toContain("ipFamilies:\n  - IPv4");
  await (await newNamespace(bare)).kubectl("apply -f -", text);
  await ns.kubectl("delete service web");
});

test("a selection from several namespaces names them", async ({ bare, bareNs: ns, newNamespace, open, page }) => {
  const other = await newNamespace(bare);
  for (const one of [ns, other]) await one.kubectl("create configmap settings");
  await open(`${ns.listPath("configmaps", { q: "settings" })}&namespace=${other.name}`);
  await expect(page.getByText("1–2 of 2")).toBeVisible();
  await page.getByLabel("Select all on this page").check();
  await button(page, "Export").click();
  const { name, text } = await downloadedText(button(page.getByRole("dialog"), "Download"));
  expect(name).toBe("configmaps.yaml");
  expect(text.match(/(?<=namespace: ).*/g)!.sort()).toEqual([ns.name, other.name].sort());
});

test("a Secret is exported and duplicated into another cluster only once it is revealed", async ({ bareNs, ns, open, page }) => {
  await ns.kubectl("apply -f -", JSON.stringify(secret("hunter22")));
  await open(ns.detailPath("secrets", "login"));
  await more(page, "Export…");
  const dialog = page.getByRole("dialog");
  await expect.poll(() => editorText(dialog)).toContain("password: (hidden)");
  await expect(button(dialog, "Download")).toBeDisabled();
  await button(dialog, "Reveal values").click();
  const { name, text } = await downloadedText(button(dialog, "Download"));
  expect([name, text]).toEqual(["login.yaml", `apiVersion: v1\ndata:\n  password: ${btoa("hunter22")}\n  user: ${btoa("ann")}\nkind: Secret\nmetadata:\n  name: login\ntype: Opaque\n`]);
  await button(dialog, "Close").click();

  await more(page, "Duplicate to…");
  await button(dialog, "Continue").click();
  await expect(dialog.getByRole("alert")).toContainText(`${ns.name}/login already exists there`);
  await dialog.getByLabel("Cluster").selectOption(bareNs.cluster.id);
  await dialog.getByLabel("Namespace").fill(bareNs.name);
  await dialog.getByLabel("Name", { exact: true }).fill("login-2");
  await button(dialog, "Continue").click();
  const main = page.getByRole("main");
  await expect.poll(() => editorText(main)).toContain("password: (hidden)");
  await button(main, "Reveal values").click();
  await expect.poll(() => editorText(main)).not.toContain("hidden");
  await button(main, "Save").click();
  await button(dialog, "Confirm").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("login-2");
  expect((await bareNs.get("secret/login-2")).data).toEqual((await ns.get("secret/login")).data);
});

test("two objects are compared across clusters, and a Secret's difference shows without its values", async ({ bareNs, ns, open, page }) => {
  await Promise.all([ns.apply(secret("one-secret")), bareNs.apply(secret("two-secret"))]);
  await open(`${ns.listPath("secrets", { sort: "-cluster" })}&cluster=${bareNs.cluster.id}&namespace=${bareNs.name}`);
  const boxes = page.getByLabel("Select login");
  await expect(boxes).toHaveCount(2);
  await boxes.first().check();
  await expect(button(page, "Compare")).toBeDisabled();
  await boxes.last().check();
  await button(page, "Compare").click();
  const dialog = page.getByRole("dialog", { name: "Compare" });
  await expect(dialog.getByRole("listitem")).toHaveText([`−${ns.name}/login${ns.cluster.id}`, `+${bareNs.name}/login${bareNs.cluster.id}`]);
  await expect.poll(() => editorText(dialog)).toContain("password: (hidden, changed)\n  user: (hidden)");
  await button(dialog, "Reveal values").click();
  await expect.poll(() => editorText(dialog, "before")).toContain(btoa("one-secret"));
  expect((await editorText(dialog, "before")).replace(btoa("one-secret"), btoa("two-secret"))).toBe(await editorText(dialog));
});

test("an export needs the right to get each object", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(secret("hunter22"));
  const kubridge = await startKubridge({ contexts: [await ns.user(["secrets", "list watch"])] });
  await kubridge.open(page, ns.createPath("secrets", { mode: "yaml", "copy-of": ns.detailPath("secrets", "login") }));
  await expect(page.getByRole("main").getByRole("alert").first()).toContainText("You lack the right to get secrets");
});
