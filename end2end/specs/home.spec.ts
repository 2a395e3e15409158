// A cluster's home page.

import type { Page } from "@playwright/test";
import { deployment, expect, idleDaemonSet, test, warning } from "../harness";
import { button, region, rowNames } from "../harness/page";
import { problems } from "../harness/rollout";

const tile = (page: Page, name: string) => page.locator(".tally", { has: page.getByText(name, { exact: true }) });

test("the home page follows a rollout that breaks and is mended, and leads to the DaemonSets", async ({ ns, open, page }) => {
  await ns.apply(deployment("web"));
  await ns.ready("deployment/web");
  await open(`/?cluster=main&namespace=${ns.name}`);
  await expect(tile(page, "Deployments")).toContainText("1 healthy");
  await expect(region(page, "Rolling out")).toContainText("No rollout is under way.");

  await ns.kubectl("set image deployment/web main=local.test/missing:1");
  await expect(region(page, "Rolling out").getByRole("link")).toHaveText("Deployment/web");
  await expect(problems(page)).toHaveText([/Deployment\/web.*local\.test\/missing:1.*Pod\/web-/s]);
  await expect(tile(page, "Deployments")).toContainText("1 failing");
  await expect(region(page, "Recent warnings")).toContainText("local.test/missing:1");
  await expect(tile(page, "Pods")).toContainText("1 failing");

  await ns.kubectl("rollout undo deployment/web");
  await expect(region(page, "Rolling out")).toContainText("No rollout is under way.");
  await expect(region(page, "Problems")).toContainText("No problems");
  await ns.apply(idleDaemonSet("agent"));
  await expect(region(page, "Problems")).toContainText("No problemsAnd 1 hint");
  await tile(page, "DaemonSets").click();
  await expect(rowNames(page)).toHaveText(["agent"]);
});

test("a user with a few rights in one namespace is led there, and gets no all-clear", async ({ bareNs: ns, page, startKubridge }) => {
  const about = { apiVersion: "v1", kind: "ServiceAccount", name: "default", namespace: ns.name };
  await ns.apply(deployment("web", { spec: { replicas: 0 } }), warning("unseen", about, 1));
  const user = await ns.user(["deployments.apps daemonsets.apps statefulsets.apps", "list watch"]);
  await (await startKubridge({ contexts: [user] })).open(page, "/");
  await expect(page.getByRole("alert")).toContainText("Forbidden");
  await expect(page.getByLabel("Your namespace")).toHaveValue(ns.name);
  await button(page, "Open namespace").click();
  await expect(tile(page, "Deployments")).toContainText("1 idle");
  await expect(tile(page, "Pods")).toContainText("—No access");
  await expect(region(page, "Problems")).toHaveText(/^Nothing found in what could be checked.*no right to list these.* jobs\.batch, .* pods, /);
  await expect(region(page, "Rolling out")).toContainText("No rollout is under way.");
  await expect(region(page, "Recent warnings")).toHaveText(/^Recent warningsThis leaves out what could not be read: Events\.$/);
});
