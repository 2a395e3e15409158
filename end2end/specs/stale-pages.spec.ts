// A page that was opened earlier does not undo what was changed since.

import { expect, idleDaemonSet, test } from "../harness";
import { field, fill } from "../harness/form";
import { DAEMON_SETS, button } from "../harness/page";
import { call, hiding, importing, marking } from "../harness/settings";
import { Team } from "../harness/team";

test("a cluster's dialogs keep newer marks, and show a newer label or address", async ({ bare, main, page, startKubridge }) => {
  const kubridge = await startKubridge({ contexts: [] });
  await kubridge.signIn(page);
  const elsewhere = (name: string, data = {}) => call(page, kubridge, name, data);
  const dialog = page.getByRole("dialog");
  await elsewhere("import-cluster", importing("prod", bare.admin));
  await page.goto(kubridge.url("/settings/clusters"));

  await button(page, "Label and marks").click();
  await dialog.getByRole("textbox").fill("Shop");
  await elsewhere("mark-cluster", marking("prod", { label: "Theirs", read_only: true, production: true }));
  await expect(dialog.getByRole("checkbox", { name: "Read-only" })).toBeChecked();
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("changed to “Theirs”");
  await button(dialog, "Save").click();
  await expect(dialog).toBeHidden();
  expect((await elsewhere("clusters"))[0].info.marks).toEqual({ label: "Shop", read_only: true, production: true });

  await button(page, "Remove").click();
  await dialog.getByRole("textbox").fill("prod");
  await elsewhere("replace-credential", importing("prod", main.admin));
  await button(dialog, "Remove").click();
  await expect(dialog.getByRole("alert")).toContainText(`changed to ${main.admin.server}`);
  await expect(elsewhere("replace-credential", { ...importing("prod", bare.admin), server: bare.admin.server })).rejects.toThrow("Conflict");
  expect(await elsewhere("clusters")).toMatchObject([{ server: main.admin.server }]);
});

test("users, the menu and the retention open on current data, and save only what was touched", async ({ page, startKubridge }) => {
  const team = await Team.start(startKubridge, undefined, { contexts: [] });
  const dev = await team.account({ groups: ["ops", "prod", "qa"] });
  const [dialog, row] = [page.getByRole("dialog"), page.getByRole("row", { name: dev.user })];
  const removeGroup = (group: string) => {
    const [before, after] = [[group], []].map((groups) => ({ groups, administrator: false }));
    return team.call("change-account", { name: dev.user, change: { Edit: { before, after } } });
  };
  const goTo = (name: string) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();

  await team.open(page, "/settings/users");
  await expect(row).toContainText("local:prod");
  await removeGroup("prod");
  await button(row, "Edit").click();
  await expect(field(page, "Groups")).toHaveValue("ops, qa");
  await removeGroup("qa");
  await fill(page, { Groups: "ops, qa, web" });
  await button(dialog, "Confirm").click();
  await expect(row).toContainText("local:opslocal:web");

  await goTo("Menu items");
  await page.getByRole("checkbox", { name: "Jobs", exact: true }).uncheck();
  await team.call("save-menu", hiding("/resources/nodes"));
  await button(page, "Save").click();
  await expect(page.getByRole("checkbox", { name: "Nodes", exact: true })).not.toBeChecked();
  expect(await team.call("menu")).toEqual({ shown: { "/resources/jobs.batch": false, "/resources/nodes": false } });

  await goTo("Audit log");
  await expect(page.getByText("Days kept: 90")).toBeVisible();
  await team.call("set-audit-retention", { days: { before: 90, after: 100 } });
  await button(page, "Retention").click();
  await expect(dialog.getByRole("textbox")).toHaveValue("100");
  await team.call("set-audit-retention", { days: { before: 100, after: 365 } });
  await dialog.getByRole("textbox").fill("120");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("changed to 365 days");
  await expect(dialog).toContainText("Older records are deleted at once");
  expect(await team.call("audit-retention")).toBe(365);
  await button(dialog, "Save").click();
  await expect(page.getByText("Days kept: 120")).toBeVisible();
});

test("hiding a column keeps the one that another tab has hidden", async ({ bareNs: ns, context, kubridge, page }) => {
  await Promise.all([kubridge.signIn(page), ns.apply(idleDaemonSet("agent"))]);
  const tabs = [page, await context.newPage()];
  for (const tab of tabs) {
    await tab.goto(kubridge.url(ns.listPath(DAEMON_SETS)));
    await button(tab, "Choose columns").click();
  }
  await tabs[1].getByRole("checkbox", { name: "Age", exact: true }).uncheck();
  await expect.poll(() => page.evaluate(() => localStorage.getItem("kubridge.columns.daemonsets.apps"))).not.toBeNull();
  await page.getByRole("checkbox", { name: "Ready", exact: true }).uncheck();
  await expect(page.getByRole("checkbox", { name: "Age", exact: true })).not.toBeChecked();
});
