// The workload family: its pods, and its actions, singly and in batches.

import type { Page } from "@playwright/test";
import { IMAGE, cronJob, deployment, expect, idleDaemonSet, job, pod, statefulSet, test } from "../harness";
import { DAEMON_SETS, button, podCards, row, rowNames } from "../harness/page";

const DEPLOYMENTS = "deployments.apps";
const CRON_JOBS = "cronjobs.batch";
/** No scheduler takes its pods. */
const UNBOUND = { schedulerName: "none" };
const idle = { spec: { replicas: 0 }, pod: UNBOUND };

const selectAll = (page: Page) => page.getByRole("checkbox", { name: "Select all on this page" }).check();

test("a Deployment shows its own pods only, scales, and warns of its autoscaler", async ({ bareNs: ns, open, page }) => {
  const overrides = { labels: { app: "same" }, pod: UNBOUND };
  const spec = { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 7 };
  await ns.apply(deployment("web", overrides), deployment("twin", overrides), {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "guard" },
    spec,
  });
  await open(ns.listPath("horizontalpodautoscalers.autoscaling"));
  await row(page, "guard").getByRole("link", { name: "Deployment/web" }).click();
  await expect(podCards(page)).toHaveText([/^web-/]);

  await button(page, "Scale").click();
  const dialog = page.getByRole("dialog", { name: "Scale" });
  await expect(dialog).toContainText("The autoscaler guard owns the count, between 1 and 7");
  await dialog.getByLabel("Replicas").fill("1.5");
  await expect(dialog.getByRole("alert")).toContainText("“1.5” is not a number of replicas");
  await expect(button(dialog, "Confirm")).toBeDisabled();
  await dialog.getByLabel("Replicas").fill("３");
  await expect(dialog).toContainText("1 → 3");
  await page.keyboard.press("Enter");
  await expect(podCards(page)).toHaveText([/^web-/, /^web-/, /^web-/]);
  expect((await ns.get("deployment/web")).spec.replicas).toBe(3);

  await page.locator(".page-header").getByRole("button", { name: "Edit" }).click();
  await page.getByRole("tab", { name: "Deployment" }).click();
  await page.getByRole("textbox", { name: "Replicas" }).fill("4");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("The autoscaler guard owns the count");
  await button(page.getByRole("dialog"), "Confirm").click();
  await expect(podCards(page)).toHaveCount(4);

  await page.getByRole("region", { name: "Selected pod" }).getByRole("heading").getByRole("link").click();
  await page.getByRole("link", { name: /^ReplicaSet\/web-/ }).click();
  await page.getByRole("link", { name: "Deployment/web" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("web");
});

test("a role for the scale subresource scales a batch, and can do nothing else", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(statefulSet("a", idle), statefulSet("b", idle));
  const user = await ns.user(["statefulsets.apps", "list watch"], ["statefulsets.apps/scale", "get patch"]);
  await (await startKubridge({ contexts: [user] })).open(page, ns.listPath("statefulsets.apps"));
  await expect(rowNames(page)).toHaveCount(2);
  await selectAll(page);
  await button(page, "Scale selected").click();
  const dialog = page.getByRole("dialog");
  await expect(button(page, "Restart selected")).toBeDisabled();
  await expect(dialog.getByText("Whether an autoscaler owns the count could not be checked")).toHaveCount(2);
  await dialog.getByLabel("Replicas").fill("2");
  await button(dialog, "Confirm").click();
  await expect(dialog).toContainText("2 of 2 done, 0 failed");
  expect(await ns.kubectl("get statefulsets -o jsonpath={..spec.replicas}")).toBe("2 2");
});

test("a batch gets new tags by repository, and a paused Deployment is said to be so", async ({ bareNs: ns, open, page }) => {
  const ported = "local.test:5000/team/box";
  const initContainers = [{ name: "first", image: `local.test/box:0@sha256:${"a".repeat(64)}` }];
  await ns.apply(
    deployment("a", { ...idle, pod: { initContainers } }),
    deployment("b", { spec: { replicas: 0, paused: true } }),
    deployment("c", { ...idle, container: { image: `${ported}:1` } }),
    idleDaemonSet("agent", { container: { image: `${ported}:1` } }),
  );
  const retag = async (resource: string, count: number) => {
    await open(ns.listPath(resource));
    await expect(rowNames(page)).toHaveCount(count);
    await selectAll(page);
    await button(page, "Adjust images").click();
  };
  await retag(DEPLOYMENTS, 3);
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("note")).toHaveText([/\/b The Deployment is paused/]);
  const tag = dialog.getByLabel("New tag of local.test/box");
  await tag.fill("2 3");
  await expect(dialog).toContainText("A tag cannot hold “ ”");
  await expect(button(dialog, "Confirm")).toBeDisabled();
  await tag.fill("2");
  await expect(dialog).toContainText("The digest is dropped");
  await button(dialog, "Confirm").click();
  await expect(dialog).toContainText("2 of 2 done, 0 failed");
  const images = await ns.kubectl("get deployments -o jsonpath={.items[*].spec..image}");
  expect(images.split(" ")).toEqual([...Array<string>(3).fill("local.test/box:2"), `${ported}:1`]);

  await retag(DAEMON_SETS, 1);
  await dialog.getByLabel(`New tag of ${ported}`).fill("2");
  await button(dialog, "Confirm").click();
  await expect(dialog.getByText("Changed", { exact: true })).toBeVisible();
  expect((await ns.get("daemonset/agent")).spec.template.spec.containers[0].image).toBe(`${ported}:2`);
});

test("a batch restart restarts what it can, and tells why a paused one was left", async ({ bareNs: ns, open, page }) => {
  await ns.apply(deployment("a", idle), deployment("b", { spec: { replicas: 0, paused: true } }));
  await open(ns.listPath(DEPLOYMENTS));
  await expect(rowNames(page)).toHaveCount(2);
  await selectAll(page);
  await button(page, "Restart selected").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await expect(page.getByRole("dialog")).toContainText(/1 of 2 done, 1 failed.*b is paused/);
  expect((await ns.get("deployment/a")).spec.template.metadata.annotations).toHaveProperty(["kubectl.kubernetes.io/restartedAt"]);
});

test("a CronJob tells its schedule, runs now, and is suspended and resumed", async ({ ns, open, page }) => {
  await ns.apply(cronJob("leap", { spec: { schedule: "30 9 29 2 *", timeZone: "Asia/Shanghai" } }), job("stranger"));
  await open(ns.detailPath(CRON_JOBS, "leap"));
  const schedule = page.getByRole("region", { name: "Schedule" });
  await expect(schedule).toContainText(/At 09:30, on day 29 of the month, in February.*Asia\/Shanghai.*-02-29 09:30 CST/);

  const press = async (name: string) => {
    await button(page, name).click();
    await button(page.getByRole("dialog", { name }), "Confirm").click();
    await expect(page.getByRole("dialog")).toBeHidden();
  };
  await press("Run now");
  await expect(rowNames(page)).toHaveText([/^leap-manual-/]);
  await press("Suspend");
  await expect(schedule).toContainText("It is suspended");
  await expect(button(page, "Suspend")).toBeHidden();
  expect((await ns.get("cronjob/leap")).spec.suspend).toBe(true);
  await press("Resume");
  await expect(schedule).toContainText("Next runs");
  expect((await ns.get("cronjob/leap")).spec.suspend).toBe(false);

  await ns.kubectl("wait --for=condition=Complete jobs --all --timeout=120s");
  await expect(page.getByRole("table", { name: "Jobs" })).toContainText("Complete1/1");
});

test("the CronJob form explains a schedule while it is typed", async ({ bareNs: ns, open, page }) => {
  await ns.apply(cronJob("report"));
  await open(`${ns.detailPath(CRON_JOBS, "report")}/edit?lang=zh`);
  await page.getByRole("tab", { name: "定时任务" }).click();
  const schedule = page.getByRole("combobox", { name: "时间表" });
  await schedule.fill("0 9 * * 1-5");
  await expect(page.getByText("每周一至周五 09:00")).toBeVisible();
  await schedule.fill("0 9 * * 7");
  await expect(page.getByText("“7” 不是有效的“星期”字段")).toBeVisible();
});

test("an eviction that a disruption budget refuses is explained", async ({ ns, open, page }) => {
  const spec = { minAvailable: 1, selector: { matchLabels: { app: "guarded" } } };
  await ns.apply(pod("guarded"), pod("free"), { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "keep-one" }, spec });
  await ns.kubectl("wait --for=jsonpath={.status.currentHealthy}=1 pdb/keep-one --timeout=120s");
  await open(ns.listPath("pods"));
  await expect(rowNames(page)).toHaveCount(2);
  await selectAll(page);
  await button(page, "Evict selected").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Confirm").click();
  await expect(dialog).toContainText("1 of 2 done, 1 failed");
  await expect(dialog).toContainText(/A disruption budget protects this pod.*keep-one needs 1 healthy pods and has 1/);
  await expect.poll(() => ns.names("pods")).toEqual(["guarded"]);
});

test("a pod tells when it last restarted, and links to what it uses", async ({ bareNs: ns, open, page }) => {
  const container = { envFrom: [{ configMapRef: { name: "settings" } }] };
  await ns.apply(pod("solo", { pod: UNBOUND, container }), { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } });
  const lastState = { terminated: { exitCode: 1, finishedAt: new Date(Date.now() - 5.5 * 3_600_000).toISOString() } };
  const containerStatuses = [{ name: "main", image: IMAGE, imageID: "", ready: false, restartCount: 3, lastState }];
  await ns.kubectl(["patch", "pod/solo", "--subresource=status", "-p", JSON.stringify({ status: { containerStatuses } })]);
  await open(ns.listPath("pods"));
  await expect(row(page, "solo")).toContainText("3 (5h ago)");
  await rowNames(page).click();
  await page.getByRole("region", { name: "References" }).getByRole("link", { name: "settings" }).click();
  await expect(page.getByText("It holds no data.")).toBeVisible();
});

test("going from the edit page to the page of an object that does not change shows it", async ({ bareNs: ns, open, page }) => {
  await ns.apply(cronJob("still"));
  await open(`${ns.detailPath(CRON_JOBS, "still")}/edit`);
  await expect(button(page, "Save")).toBeVisible();
  // Once the form has heard of a change, the stream has nothing more to tell.
  await ns.kubectl("label cronjob/still seen=yes");
  await expect(page.getByText("This object has changed in the cluster")).toBeVisible();
  await page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link", { name: "still" }).click();
  await expect(page.getByRole("region", { name: "Schedule" })).toBeVisible();
});
