import type { Page } from "@playwright/test";
import { type Json, type Namespace, expect, idleDaemonSet, test, uniqueName } from "../harness";
import { replaceInEditor } from "../harness/editor";
import { add, field, fill, goToTab, group, review, saveAndConfirm, unfold } from "../harness/form";

const DAEMON_SETS = "daemonsets.apps";

/** What the API server makes of a manifest that kubectl sends, under another name. */
async function viaKubectl(ns: Namespace, manifest: Json): Promise<Json> {
  const renamed = { ...manifest, metadata: { ...manifest.metadata, name: "by-kubectl" } };
  return JSON.parse(await ns.kubectl("create --dry-run=server -o json -f -", JSON.stringify(renamed)));
}

async function nameAndContainer(page: Page, name: string): Promise<void> {
  await fill(page, { Name: name });
  await goToTab(page, "Pod template", "Containers");
  await fill(group(page, "Container 1"), { Name: "main", Image: "app:1" });
}

test("the node-exporter manifest is built with the form alone", async ({ page, open, bareNs }) => {
  await open(bareNs.listPath(DAEMON_SETS));
  await page.getByRole("button", { name: "Create" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Namespace")).toHaveValue(bareNs.name);
  await expect(dialog.getByRole("radio", { name: "From form" })).toBeChecked();
  await dialog.getByLabel("Namespace").fill("nowhere");
  await dialog.getByRole("button", { name: "Continue" }).click();
  await expect(dialog.getByRole("alert")).toContainText("has no namespace “nowhere”");
  await dialog.getByLabel("Namespace").fill(bareNs.name);
  await page.keyboard.press("Enter");

  await expect(page.getByRole("heading", { name: "Create DaemonSet" })).toBeVisible();
  await expect(field(page, "Namespace")).not.toBeEditable();
  await fill(page, { Name: "node-exporter" });
  await goToTab(page, "DaemonSet");
  await fill(page, { "Update strategy": "RollingUpdate", "Max unavailable": "1", "Minimum ready time (s)": "10", "Revisions to keep": "10" });
  await goToTab(page, "Pod template", "Containers");
  await fill(group(page, "Container 1"), { Name: "exporter", Image: "prom/node-exporter:latest" });
  await goToTab(page, "Pod template", "Settings");
  await add(page, "Node label 1", { Key: "job", Value: "monitor" });
  await add(page, "Toleration 1", { "Taint key": "node-role.kubernetes.io/master", Operator: "Exists", Effect: "NoSchedule" });
  const preview = await review(page);
  await expect(preview).toHaveAccessibleName(/^Preview YAML/);
  await preview.getByRole("button", { name: "Confirm" }).click();
  await expect(page).toHaveURL((url) => url.pathname.endsWith(bareNs.detailPath(DAEMON_SETS, "node-exporter")));

  const labels = { app: "node-exporter" };
  const pod = {
    nodeSelector: { job: "monitor" },
    containers: [{ name: "exporter", image: "prom/node-exporter:latest" }],
    tolerations: [{ key: "node-role.kubernetes.io/master", operator: "Exists", effect: "NoSchedule" }],
  };
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: pod },
    minReadySeconds: 10,
    revisionHistoryLimit: 10,
    updateStrategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 1 } },
  };
  const expected = await viaKubectl(bareNs, { apiVersion: "apps/v1", kind: "DaemonSet", metadata: { labels }, spec });
  const made = await bareNs.get("daemonset/node-exporter");
  expect([made.metadata.labels, made.spec]).toEqual([labels, expected.spec]);
});

test("the deep fields of a pod reach the cluster as they were entered", async ({ page, open, bareNs }) => {
  await open(bareNs.createPath("pods"));
  await fill(page, { Name: "deep" });
  await goToTab(page, "Volumes");
  await add(page, "Volume 1", { Name: "conf", Type: "ConfigMap", ConfigMap: "settings", "File mode": "0440" });
  await goToTab(page, "Containers");
  const main = group(page, "Container 1");
  await fill(main, { Name: "main", Image: " app:1 " });
  const command = await unfold(main, "Command and arguments");
  await add(command, "Argument 1", { Argument: "echo 'x y'" });
  await add(command, "Argument 2");
  await add(await unfold(main, "Ports"), "Port 1", { "Container port": "８０", Name: "http" });
  const environment = await unfold(main, "Environment");
  await add(environment, "Variable 1", { Name: "TEXT", Value: "one\ntwo" });
  await add(environment, "Variable 2", { Name: "NODE", Source: "Pod field", "Field path": "spec.nodeName" });
  await group(environment, "Variable 2").getByRole("button", { name: "Move up" }).click();
  await expect(page.getByRole("button", { name: "Move up: Variable 1" })).toBeFocused();
  await add(await unfold(main, "Mounts"), "Mount 1", { Volume: "conf", "Mount path": "/etc/app" });
  const probes = await unfold(main, "Probes");
  await probes.getByRole("switch", { name: "Readiness probe" }).check();
  await fill(probes, { Handler: "TCP connection", Port: "http" });
  await fill(await unfold(main, "Security context"), { "Run as user": "0", Privileged: "No" });
  await add(page, "Init container 1", { Name: "proxy", Image: "proxy:1" }, "Add sidecar");
  await saveAndConfirm(page);

  const { spec } = await bareNs.get("pod/deep");
  expect(spec.volumes[0]).toEqual({ name: "conf", configMap: { name: "settings", defaultMode: 0o440 } });
  expect(spec.initContainers).toMatchObject([{ name: "proxy", restartPolicy: "Always" }]);
  expect(spec.containers[0].volumeMounts[0]).toEqual({ name: "conf", mountPath: "/etc/app" });
  expect(spec.containers[0].readinessProbe.httpGet).toBeUndefined();
  expect(spec.containers[0]).toMatchObject({
    image: "app:1",
    args: ["echo 'x y'", ""],
    ports: [{ containerPort: 80, name: "http" }],
    env: [{ name: "NODE", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }, { name: "TEXT", value: "one\ntwo" }],
    readinessProbe: { tcpSocket: { port: "http" } },
    securityContext: { runAsUser: 0, privileged: false },
  });
});

test("Save marks the tabs and goes to each bad field, then to the server's objection", async ({ page, open, bareNs }) => {
  await bareNs.apply(idleDaemonSet("taken"));
  await open(bareNs.createPath(DAEMON_SETS));
  await fill(page, { Name: " Nginx " });
  await expect(field(page, "Name")).toHaveAccessibleDescription(/“N” is a capital letter/);
  await fill(page, { Name: "taken" });
  await expect(field(page, "Name")).toHaveAccessibleDescription(/already/);
  await nameAndContainer(page, "agent");
  const resources = await unfold(page, "Resources");
  await fill(resources, { "Memory limit": "128mb", "CPU request": "2", "CPU limit": "1" });
  await resources.getByRole("button").first().click();
  await goToTab(page, "Pod template", "Volumes");
  await add(page, "Volume 1", { Name: "logs", Type: "Host path" });
  await goToTab(page, "Basic info");

  const dialog = await review(page);
  await expect(field(page, "Memory limit")).toBeFocused();
  await expect(field(page, "Memory limit")).toHaveValue("128mb");
  await expect(field(page, "Memory limit")).toHaveAccessibleDescription(/Did you mean 128Mi/);
  await expect(page.getByRole("tab", { name: "has errors" })).toHaveText([/Pod template/, /Containers/, /Volumes/]);
  await fill(page, { "Memory limit": "128Mi" });
  await review(page);
  await expect(field(page, "Path")).toBeFocused();
  await fill(page, { Path: "/var/log" });

  await review(page);
  await expect(resources.getByRole("alert")).toContainText("must be less than or equal to cpu limit");
  await expect(field(page, "CPU request")).toBeFocused();
  await expect(dialog).toBeHidden();
  await fill(page, { "CPU request": "0.5" });
  await expect(page.getByRole("tab", { name: "has errors" })).toHaveCount(0);

  await goToTab(page, "Pod template", "Settings");
  const label = await add(page, "Node label 1", { Value: "linux" });
  await expect(label.getByRole("alert")).toHaveCount(0);
  await fill(label, { Key: "beta.kubernetes.io/os" });
  await review(page);
  await expect(label.getByRole("alert")).toContainText("deprecated");
  await replaceInEditor(dialog, "name: agent", "name: renamed");
  await expect(dialog.locator(".review-target")).toContainText("renamed");
  await dialog.getByRole("button", { name: "Confirm" }).click();
  await expect(page).not.toHaveURL(/\/new/);
  expect(await bareNs.names("daemonsets")).toEqual(["renamed", "taken"]);
});

test("typing keeps the focus and the cursor, with an input method too", async ({ page, open, bareNs }) => {
  await open(bareNs.createPath(DAEMON_SETS));
  await field(page, "Name").pressSequentially("agent");
  await page.getByRole("button", { name: "Add label" }).click();
  // The key passes through `app`, which is taken, and sorts before and after it on the way.
  await page.keyboard.type("app.example/zone");
  await page.keyboard.press("Tab");
  await page.keyboard.type("north");
  await page.keyboard.press("Home");
  await page.keyboard.type("far-");
  await expect(field(group(page, "Label 2"), "Key")).toHaveValue("app.example/zone");
  await expect(field(group(page, "Label 2"), "Value")).toHaveValue("far-north");

  const value = field(await add(page, "Annotation 1", { Key: "note" }), "Value");
  await value.focus();
  const ime = await page.context().newCDPSession(page);
  for (const text of ["j", "jian", "jian kong"]) {
    await ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await ime.send("Input.insertText", { text: "监控" });
  await expect(value).toHaveValue("监控");
  await expect(value).toBeFocused();

  await page.getByRole("tab", { name: "Basic info" }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "DaemonSet", selected: true })).toBeFocused();
  await expect(field(group(page, "Label 2"), "Value")).toHaveValue("far-north");
  await page.getByRole("switch", { name: "Also change .spec.template.metadata.labels" }).uncheck();
  await fill(group(page, "Label 2"), { Value: "south" });
  await review(page);
  await expect(page.getByRole("alert").filter({ hasText: "must match the selector" })).toBeVisible();
});

test("a new row has the cursor before the browser can deliver another key", async ({ page, open, bareNs }) => {
  const focusedAfter = (name: string) =>
    page.getByRole("button", { name, exact: true }).first().evaluate((button: HTMLElement) => {
      // This timer is set before any of the page's, so it is the first task after the click.
      const next = new Promise((resolve) => setTimeout(() => resolve(document.activeElement?.id)));
      button.click();
      return next;
    });
  await open(bareNs.createPath(DAEMON_SETS));
  await field(page, "Name").fill("agent");
  expect(await focusedAfter("Add label")).toBe(await field(group(page, "Label 2"), "Key").getAttribute("id"));
  await goToTab(page, "Pod template", "Containers");
  expect(await focusedAfter("Add container")).toBe(await field(group(page, "Container 2"), "Name").getAttribute("id"));
});

test("references are suggested from the cluster", async ({ page, open, bareNs }) => {
  const offers = (label: string) => async () => {
    // The cluster is asked each time the field gets the focus.
    await field(page, label).blur();
    await field(page, label).focus();
    return field(page, label).evaluate((input: HTMLInputElement) => [...input.list!.options].map(({ value }) => value));
  };
  await bareNs.kubectl("create secret generic login --from-literal=password=hunter2");
  await open(bareNs.createPath("pods"));
  await goToTab(page, "Containers");
  await add(await unfold(page, "Environment"), "Variable 1", { Source: "Secret key" });
  await expect.poll(offers("Secret")).toEqual(["login"]);
  await fill(page, { Secret: "login" });
  await expect.poll(offers("Key")).toEqual(["password"]);

  const [key, node] = [`example.test/${uniqueName("pool")}`, uniqueName("node")];
  const spec = { taints: [{ key, value: "spare", effect: "NoSchedule" }] };
  await bareNs.apply({ apiVersion: "v1", kind: "Node", metadata: { name: node, labels: { [key]: "blue" } }, spec });
  try {
    await goToTab(page, "Settings");
    await add(page, "Node label 1");
    await expect.poll(offers("Key")).toContain(key);
    await fill(page, { Key: key });
    await expect.poll(offers("Value")).toEqual(["blue"]);
    await page.getByRole("button", { name: "Remove: Node label 1" }).click();
    await add(page, "Toleration 1", { "Taint key": key });
    await expect.poll(offers("Value")).toEqual(["spare"]);
  } finally {
    await bareNs.kubectl(["delete", "node", node]);
  }
});

test("Create is offered only with the right to create", async ({ page, startKubridge, bareNs }) => {
  const user = await bareNs.user(["daemonsets.apps pods", "get list watch"], ["pods", "create"]);
  const kubridge = await startKubridge({ contexts: [user] });
  await kubridge.open(page, bareNs.listPath("pods"));
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByRole("radio", { name: "From YAML" }).check();
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page).toHaveURL((url) => url.href.endsWith(bareNs.createPath("pods", { mode: "yaml" })));
  await kubridge.open(page, bareNs.createPath(DAEMON_SETS));
  await expect(page.getByText("You lack the right to create daemonsets.apps")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save" })).toBeDisabled();
  await kubridge.open(page, bareNs.listPath(DAEMON_SETS));
  await expect(page.getByRole("button", { name: "Create" })).toHaveAccessibleDescription(/lack the right/);
  await expect(page.getByRole("button", { name: "Create" })).toBeDisabled();

  const elsewhere = await startKubridge({ contexts: [{ ...user, namespace: "default" }] });
  await elsewhere.open(page, "/resources/pods");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByRole("dialog")).toContainText("You lack the right to create pods");
  await page.getByRole("dialog").getByLabel("Namespace").fill(bareNs.name);
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page).toHaveURL((url) => url.href.endsWith(bareNs.createPath("pods")));
});

test("a Deployment, and an autoscaler for it", async ({ page, open, bareNs }) => {
  await open(bareNs.createPath("deployments.apps"));
  await nameAndContainer(page, "web");
  await goToTab(page, "Deployment");
  await fill(page, { Replicas: "0", "Max surge": "50%", "Update strategy": "Recreate", "Progress deadline (s)": "90" });
  await saveAndConfirm(page);
  const { spec } = await bareNs.get("deployment/web");
  expect([spec.replicas, spec.strategy, spec.progressDeadlineSeconds]).toEqual([0, { type: "Recreate" }, 90]);

  await open(bareNs.createPath("horizontalpodautoscalers.autoscaling"));
  await fill(page, { Name: "web" });
  await goToTab(page, "Scaling");
  await fill(page, { "Workload name": "web", "Most replicas": "4" });
  await add(page, "Metric 1", { "Percent of the request": "70" });
  await add(page, "Metric 2", { Type: "External", "Metric name": "queue", "Target type": "Value", Total: "1k" });
  await saveAndConfirm(page);
  expect((await bareNs.get("hpa/web")).spec).toEqual({
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    minReplicas: 1,
    maxReplicas: 4,
    metrics: [
      { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 70 } } },
      { type: "External", external: { metric: { name: "queue" }, target: { type: "Value", value: "1k" } } },
    ],
  });
});

test("a StatefulSet that mounts its claim template, which is then locked", async ({ page, open, bareNs }) => {
  await open(bareNs.createPath("statefulsets.apps"));
  await nameAndContainer(page, "db");
  await add(await unfold(page, "Mounts"), "Mount 1", { Volume: "data", "Mount path": "/data" });
  await goToTab(page, "StatefulSet");
  await fill(page, { Replicas: "0", "Service name": "db", "Pod management": "Parallel", Partition: "2" });
  await goToTab(page, "Claim templates");
  await add(page, "Claim template 1", { Name: "data", Size: "1Gi" });
  await saveAndConfirm(page);
  expect((await bareNs.get("statefulset/db")).spec).toMatchObject({
    serviceName: "db",
    podManagementPolicy: "Parallel",
    updateStrategy: { rollingUpdate: { partition: 2 } },
    volumeClaimTemplates: [{ metadata: { name: "data" }, spec: { resources: { requests: { storage: "1Gi" } } } }],
  });
  await page.getByRole("button", { name: "Edit" }).click();
  await goToTab(page, "Claim templates");
  await expect(field(page, "Size")).not.toBeEditable();
  await expect(page.getByRole("tabpanel")).toContainText("refuses to change this on an existing StatefulSet");
});

test("a Job, and a CronJob whose schedule is told in words", async ({ page, open, bareNs }) => {
  await open(bareNs.createPath("jobs.batch"));
  await nameAndContainer(page, "once");
  await goToTab(page, "Job");
  await fill(page, { Suspended: "Yes", Completions: "3", Retries: "0" });
  await saveAndConfirm(page);
  const once = { suspend: true, completions: 3, backoffLimit: 0, template: { spec: { restartPolicy: "Never" } } };
  expect((await bareNs.get("job/once")).spec).toMatchObject(once);

  await open(bareNs.createPath("cronjobs.batch"));
  await nameAndContainer(page, "nightly");
  await goToTab(page, "CronJob");
  await fill(page, { Schedule: "30 3 * * *", "Time zone": "Asia/Shanghai", Suspended: "Yes" });
  await expect(page.getByRole("tabpanel").getByRole("status")).toContainText("03:30");
  await saveAndConfirm(page);
  expect((await bareNs.get("cronjob/nightly")).spec).toMatchObject({ schedule: "30 3 * * *", timeZone: "Asia/Shanghai" });
});

test("a Namespace", async ({ page, open, bare }) => {
  const name = uniqueName("made");
  await open(`/resources/namespaces/new?cluster=${encodeURIComponent(bare.id)}`);
  await fill(page, { Name: name });
  await add(page, "Label 1", { Key: "team", Value: "ops" });
  try {
    await saveAndConfirm(page);
    const { metadata } = JSON.parse(await bare.kubectl(["get", "namespace", name, "-o", "json"]));
    expect(metadata.labels).toEqual({ team: "ops", "kubernetes.io/metadata.name": name });
  } finally {
    await bare.kubectl(["delete", "namespace", name, "--wait=false", "--ignore-not-found"]);
  }
});
