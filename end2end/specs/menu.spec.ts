// System settings, Menu items.

import { expect, test, uniqueName } from "../harness";
import { ControlPlane } from "../harness/control-plane";
import { button } from "../harness/page";

const DRA = "Structured Resources (DRA)";

test("the menu is chosen for everyone, and outlives the process", async ({ bare, newBrowser, page, startKubridge }) => {
  const name = uniqueName("class");
  await bare.kubectl(["create", "-f", "-"], JSON.stringify({ apiVersion: "resource.k8s.io/v1", kind: "DeviceClass", metadata: { name }, spec: {} }));
  const kubridge = await startKubridge({ contexts: [bare.admin] });
  const navigation = page.getByRole("navigation", { name: "Main" });
  const entry = (words: string) => navigation.getByRole("link", { name: words, exact: true });
  const box = (words: string) => page.getByRole("checkbox", { name: words, exact: true });

  await kubridge.open(page, "/");
  await expect(entry("Nodes")).toBeVisible();
  await expect(navigation).not.toContainText(DRA);
  await button(page, "Show DRA in the menu").click();
  await navigation.getByText(DRA).click();
  await expect(entry("Pod scheduling readiness")).toBeVisible();
  await expect(button(page, "Show DRA in the menu")).toBeHidden();
  await bare.kubectl(["delete", "deviceclass", name]);

  await navigation.getByText("System settings").click();
  await entry("Menu items").click();
  await expect(box(DRA)).toBeChecked();
  await box("Network").uncheck();
  await box("Jobs").uncheck();
  await expect(box("Workloads")).toBeChecked({ indeterminate: true });
  await button(page, "Save").click();
  await expect(entry("Jobs")).toBeHidden();

  await kubridge.stop();
  await kubridge.start();
  const other = await newBrowser();
  await kubridge.open(other, "/resources/jobs.batch");
  await expect(other.getByRole("heading", { level: 1 })).toHaveText("Jobs");
  await expect(other.getByRole("navigation", { name: "Main" })).toContainText(DRA);
  await expect(other.getByRole("navigation", { name: "Main" }).getByText(/^(Jobs|Network|Services)$/)).toHaveCount(0);

  await button(page, "Reset to the defaults").click();
  await button(page, "Save").click();
  await expect(entry("Services")).toBeVisible();
  await expect(navigation).not.toContainText(DRA);
});

test("a cluster without DRA gets a hint, and the group goes unless another cluster has it", async ({ bare, page, startKubridge }) => {
  const plane = await ControlPlane.start({ CLUSTER_GATES: "DynamicResourceAllocation=false", CLUSTER_APIS: "resource.k8s.io/v1=false" });
  try {
    expect(await plane.kubectl("api-versions")).not.toContain("resource.k8s.io");
    for (const others of [[bare.admin], []]) {
      const kubridge = await startKubridge({ contexts: [plane.admin, ...others], flags: ["--show-devices"] });
      await kubridge.open(page, `/resources/resourceclaims.resource.k8s.io?cluster=${plane.id}`);
      await expect(page.getByRole("main")).toContainText("does not serve dynamic resource allocation");
      await expect(page.getByRole("navigation", { name: "Main" }).getByText(DRA)).toHaveCount(others.length);
    }
  } finally {
    await plane.do("down");
  }
});
