// Choosing the columns of a list.

import { expect, pod, test } from "../harness";
import { button, row } from "../harness/page";

test("chosen columns are remembered for their resource alone", async ({ bareNs: ns, open, page }) => {
  await ns.apply(pod("web"));
  await ns.kubectl(["patch", "pod/web", "--subresource=status", "-p", '{"status":{"hostIP":"10.9.8.7"}}']);
  await open(ns.listPath("pods"));
  const headings = page.getByRole("columnheader");
  const usual = ["", "Cluster", "Namespace", "Name", "Status", "Ready", "Restarts", "Pod IP", "Node", "Age", "Actions"];
  await expect(headings).toHaveText(usual);

  await button(page, "Choose columns").click();
  const dialog = page.getByRole("dialog", { name: "Columns" });
  const box = (name: string) => dialog.getByRole("checkbox", { name, exact: true });
  await expect(box("Name")).toBeDisabled();
  for (const name of ["Cluster", "Ready", "Pod IP", "Age"]) await box(name).uncheck();
  await box("Node IP").check();
  await page.keyboard.press("Escape");
  await expect(button(page, "Choose columns")).toBeFocused();
  const chosen = ["", "Namespace", "Name", "Status", "Restarts", "Node", "Node IP", "Actions"];
  await expect(headings).toHaveText(chosen);
  await expect(row(page, "web").getByRole("cell")).toHaveText(["", ns.name, "web", "Pending", "0", "—", "10.9.8.7", /^/]);

  await open(ns.listPath("serviceaccounts"));
  await expect(headings.nth(1)).toHaveText("Cluster");
  await page.goBack();
  await expect(headings).toHaveText(chosen);

  await button(page, "Choose columns").click();
  await button(dialog, "Restore defaults").click();
  await expect(box("Node IP")).not.toBeChecked();
  await page.reload();
  await expect(headings).toHaveText(usual);
});
