// System settings, Menu items.

import { expect, test, uniqueName } from "../harness";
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
