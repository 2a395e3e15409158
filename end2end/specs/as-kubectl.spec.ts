// "Show as kubectl": each command is taken from the page and run in a shell, and its dialog is then cancelled.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Locator } from "@playwright/test";
import { IMAGE, cronJob, deployment, expect, pod, test as base, uniqueName } from "../harness";
import { button, move, openTab, row, rowNames } from "../harness/page";

/** A context's name that a shell would take apart. */
const CLUSTER = `it's "$(echo a)" 生产/1`;
const UNBOUND = { schedulerName: "none" };

interface Shell {
  /** Opens a path below `/resources`, in the test's namespace. */
  open: (path: string) => Promise<void>;
  /** Runs what the fold in `scope`, by default the dialog, shows. */
  run: (scope?: Locator) => Promise<void>;
}

const test = base.extend<{ shell: Shell }>({
  shell: async ({ bareNs: ns, page, startKubridge }, use) => {
    // The current context is another, which a command must not fall back on.
    const elsewhere = { ...ns.cluster.admin, id: "elsewhere", user: { token: "none" } };
    const kubridge = await startKubridge({ contexts: [elsewhere, { ...ns.cluster.admin, id: CLUSTER }] });
    const env = { ...process.env, KUBECONFIG: join(kubridge.folder, "kubeconfig"), KUBECACHEDIR: join(ns.cluster.folder, "cache") };
    await use({
      open: (path) => kubridge.open(page, `/resources/${path}?${new URLSearchParams({ cluster: CLUSTER, namespace: ns.name })}`),
      run: async (scope = page.getByRole("dialog")) => {
        const command = scope.getByRole("textbox", { name: "Command" });
        await scope.getByText("Show as kubectl").click();
        await promisify(execFile)("sh", ["-ec", await command.inputValue()], { env });
        await scope.getByText("Show as kubectl").click();
        await page.keyboard.press("Escape");
        await expect(page.getByRole("dialog")).toBeHidden();
      },
    });
  },
});

test("the commands for Deployments do what their dialogs would", async ({ bareNs: ns, page, shell }) => {
  const overrides = { spec: { replicas: 0 }, pod: { ...UNBOUND, initContainers: [{ name: "first", image: "setup:1" }] } };
  await ns.apply(deployment("a", overrides), deployment("b", overrides));
  const both = (path: string) => ns.kubectl(`get deployments -o jsonpath={.items[*].${path}}`);
  const images = async () => `${await both("spec..containers[*].image")}, ${await both("spec..initContainers[*].image")}`;
  await shell.open("deployments.apps");
  await expect(rowNames(page)).toHaveCount(2);
  await page.getByLabel("Select all on this page").check();

  await button(page, "Scale selected").click();
  await page.getByRole("dialog").getByLabel("Replicas").fill("２");
  await shell.run();
  expect(await both("spec.replicas")).toBe("2 2");

  await button(page, "Adjust images").click();
  await page.getByLabel("New tag of setup").fill("2");
  await shell.run();
  expect(await images()).toBe(`${IMAGE} ${IMAGE}, setup:2 setup:2`);

  await rowNames(page).first().click();
  await openTab(page, "History");
  await expect(page.getByRole("button", { name: "Compare revision 2" })).toBeVisible();
  await button(page, "Adjust image versions").click();
  await page.getByLabel("New tag of first").fill("3");
  await page.getByLabel("New tag of main").fill("3");
  await shell.run();
  expect(await images()).toBe(`local.test/box:3 ${IMAGE}, setup:3 setup:2`);

  await expect(page.getByRole("button", { name: "Compare revision 3" })).toBeVisible();
  await button(page.getByRole("region", { name: "Revision history" }), "Roll back to revision 1").click();
  await shell.run();
  expect(await images()).toBe(`${IMAGE} ${IMAGE}, setup:1 setup:2`);

  await button(page, "Restart").click();
  await shell.run();
  expect((await ns.get("deployment/a")).spec.template.metadata.annotations).toHaveProperty(["kubectl.kubernetes.io/restartedAt"]);

  await move(page, `${page.url()}&rollout=open`);
  const rollout = page.getByRole("region", { name: "Rollout", exact: true });
  for (const [action, paused] of [["Pause", "true"], ["Resume", ""]]) {
    await expect(button(rollout, action)).toBeVisible();
    await shell.run(rollout);
    expect(await both("spec.paused")).toBe(paused);
  }

  await button(page.locator(".page-header"), "Delete").click();
  await page.getByLabel("Orphan").check();
  await shell.run();
  expect(await ns.names("deployments")).toEqual(["b"]);
  const left = (await ns.get("replicasets -l app=a")).items;
  expect(left).toHaveLength(4);
  for (const { metadata } of left) expect(metadata.ownerReferences).toBeUndefined();
});

test("the commands for CronJobs, pods and nodes do what their dialogs would", async ({ bareNs: ns, page, shell }) => {
  const longest = "n".repeat(52);
  const schedulingGates = [{ name: "example.test/quota" }, { name: "example.test/approval" }];
  await ns.apply(cronJob(longest, { pod: UNBOUND }), pod("held", { pod: { ...UNBOUND, schedulingGates } }));
  const act = async (name: string) => {
    await button(page.locator(".page-header"), name).click();
    await shell.run();
  };

  await shell.open("pods");
  await row(page, "held").getByRole("link", { name: "held" }).click();
  await button(page, "Release").click();
  await page.getByRole("checkbox", { name: "example.test/quota" }).uncheck();
  await shell.run();
  expect((await ns.get("pod/held")).spec.schedulingGates).toEqual([{ name: "example.test/quota" }]);
  await act("Evict");
  expect(await ns.names("pods")).toEqual([]);

  await shell.open("cronjobs.batch");
  await rowNames(page).click();
  await act("Run now");
  expect(await ns.kubectl("get jobs -o jsonpath={..ownerReferences[*].name}")).toBe(longest);
  for (const action of ["Suspend", "Resume"]) {
    await act(action);
    expect((await ns.get(`cronjob/${longest}`)).spec.suspend).toBe(action === "Suspend");
  }

  const node = uniqueName("node");
  await ns.apply({ apiVersion: "v1", kind: "Node", metadata: { name: node } });
  try {
    await shell.open(`nodes/${encodeURIComponent(CLUSTER)}/-/${node}`);
    for (const action of ["Cordon", "Uncordon"]) {
      await act(action);
      expect((await ns.get(`node/${node}`)).spec.unschedulable ?? false).toBe(action === "Cordon");
    }
    await act("Delete");
    expect(await ns.names(`node/${node}`)).toEqual([]);
  } finally {
    await ns.kubectl(`delete node/${node} --ignore-not-found`);
  }
});
