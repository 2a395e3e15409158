// Pod scheduling readiness.

import { IMAGE, expect, pod, test } from "../harness";
import { setEditorText } from "../harness/editor";
import { fill, goToTab, group, saveAndConfirm } from "../harness/form";
import { button, row, rowNames } from "../harness/page";

const gated = (name: string, ...gates: string[]) => pod(name, { pod: { schedulingGates: gates.map((gate) => ({ name: gate })) } });

test("gated pods are listed, and run once their gates are released", async ({ ns, open, page }) => {
  const gatesOf = (name: string) => ns.kubectl(`get pod ${name} -o jsonpath={.spec.schedulingGates[*].name}`);
  await ns.apply(gated("one", "example.test/quota", "example.test/approval"), gated("two", "example.test/quota"), pod("free"));
  const gatesPage = `/scheduling-gates?cluster=${ns.cluster.id}&namespace=${ns.name}`;
  await open(gatesPage);
  await expect(rowNames(page)).toHaveText(["one", "two"]);
  await expect(row(page, "one")).toContainText("example.test/quota, example.test/approval");
  await expect(page.getByRole("columnheader", { name: "Waiting for" })).toBeVisible();

  await button(page, "Create a gated pod").click();
  await button(page, "Continue").click();
  await fill(page, { Name: "three" });
  await goToTab(page, "Containers");
  await fill(group(page, "Container 1"), { Name: "main", Image: IMAGE });
  await saveAndConfirm(page);
  expect(await gatesOf("three")).toBe("manual-release");
  await expect(button(page, "Release")).toBeVisible();

  await open(gatesPage);
  await button(row(page, "one"), "Release").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: "example.test/quota" }).uncheck();
  await button(dialog, "Confirm").click();
  await expect(row(page, "one")).not.toContainText("approval");
  expect(await gatesOf("one")).toBe("example.test/quota");

  await page.getByRole("checkbox", { name: "Select all on this page" }).check();
  await button(page, "Release selected").click();
  await expect(dialog.getByRole("checkbox")).toHaveCount(2);
  await button(dialog, "Confirm").click();
  await expect(dialog.getByRole("status")).toHaveText("3 of 3 done, 0 failed");
  await button(dialog, "Close").click();
  await expect(page.getByText("No pod is held by a gate")).toBeVisible();
  await Promise.all(["one", "two", "three"].map((name) => ns.ready(`pod/${name}`)));
});

test("shapes that no cluster takes are explained", async ({ bareNs: ns, open, page }) => {
  const readiness = { apiVersion: "resource.k8s.io/v1alpha3", kind: "PodSchedulingReadiness", metadata: { name: "ready" } };
  const resources = { claims: [{ name: "card" }] };
  await open(ns.createPath("pods", { mode: "yaml" }));
  const documents = [pod("wrong", { pod: { resources }, container: { resources } }), readiness];
  await setEditorText(page.getByRole("main"), documents.map((one) => JSON.stringify(one)).join("\n---\n"));
  await button(page, "Save").click();
  const main = page.getByRole("main");
  await expect(main).toContainText("resourceClaims: [{name: card, resourceClaimName: YOUR-CLAIM}]");
  await expect(main).toContainText("Kubernetes has no kind PodSchedulingReadiness");
  page.on("dialog", (question) => void question.accept());
  await main.getByRole("link", { name: "Open Pod scheduling readiness" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Pod scheduling readiness");
});
