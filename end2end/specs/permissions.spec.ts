// Kubernetes RBAC decides what is shown and offered, and a refusal says which right is missing.

import { daemonSet, expect, idleDaemonSet, test } from "../harness";
import { fill, goToTab, saveAndConfirm } from "../harness/form";
import { DAEMON_SETS, button, openMenu, podCards, row, rowNames } from "../harness/page";

const READ = "get list watch";

test("a user with rights in one namespace works there, and forbidden is not shown as empty", async ({ ns, page, startKubridge }) => {
  await ns.apply(daemonSet("agent", { pod: { nodeSelector: { "kubernetes.io/hostname": "node-1" } } }));
  const user = await ns.user([DAEMON_SETS, `${READ} patch delete`], ["pods", READ]);
  await (await startKubridge({ contexts: [user] })).open(page, `/resources/${DAEMON_SETS}`);
  await expect(page.getByRole("alert")).toContainText("You lack the right to list daemonsets.apps across cluster main");
  await expect(page.getByText("No DaemonSets here")).toBeHidden();

  await expect(page.getByLabel("Your namespace")).toHaveValue(ns.name);
  await button(page, "Open namespace").click();
  await expect(row(page, "agent")).toContainText("1/1");
  await rowNames(page).click();
  await expect(podCards(page)).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Events" })).toContainText("You lack the right to list events");
  await expect(button(podCards(page), "Delete")).toHaveAttribute("title", /You lack the right to delete pods/);

  await button(page, "Adjust image versions").click();
  await page.getByLabel("New tag of main").fill("3");
  await button(page, "Confirm").click();
  await expect(page.getByRole("region", { name: "Selected pod" })).toContainText("local.test/box:3");
  expect((await ns.get("daemonset/agent")).spec.template.spec.containers[0].image).toBe("local.test/box:3");
});

test("a user who cannot list namespaces types the name of one", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const user = { ...(await ns.user([DAEMON_SETS, READ])), namespace: undefined };
  await (await startKubridge({ contexts: [user] })).open(page, `/resources/${DAEMON_SETS}`);
  const menu = await openMenu(page, "Namespace");
  await expect(menu).toContainText("The namespaces cannot be listed");
  await page.keyboard.type(`${ns.name}\n`);
  await expect(rowNames(page)).toHaveText(["agent"]);

  await ns.kubectl("delete rolebindings --all");
  await expect(page.getByRole("alert"), "a right that is withdrawn takes the rows along").toContainText("You lack the right");
  await expect(rowNames(page)).toHaveCount(0);
});

test("each button follows the verb that it sends", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const sends = { "Adjust image versions": "patch", Restart: "patch", Delete: "delete" };
  const users = ["update", "patch", "delete"].map(async (id) => ({ ...(await ns.user([DAEMON_SETS, `${READ} ${id}`])), id }));
  const kubridge = await startKubridge({ contexts: await Promise.all(users) });

  for (const held of ["update", "delete", "patch"]) {
    await kubridge.open(page, `/resources/${DAEMON_SETS}/${held}/${ns.name}/agent`);
    for (const [name, verb] of Object.entries(sends)) {
      if (verb === held) await expect(button(page, name)).toBeEnabled();
      else await expect(button(page, name)).toHaveAttribute("title", new RegExp(`lack the right to ${verb} daemonsets`));
    }
    if (held === "delete") await expect(button(page, "Edit")).toHaveAttribute("title", /lack the right to update daemonsets/);
    else await expect(button(page, "Edit")).toBeEnabled();
  }
  await button(page, "Delete").press("Enter");
  await expect(page.getByRole("alert")).toContainText("You lack the right to delete");
  await expect(page.getByRole("dialog")).toBeHidden();

  await button(page, "Restart").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await ns.get("daemonset/agent")).metadata.generation).toBe(2);

  await kubridge.open(page, `/resources/${DAEMON_SETS}/update/${ns.name}/agent`);
  await button(page, "Edit").click();
  await goToTab(page, "DaemonSet");
  await fill(page, { "Revisions to keep": "3" });
  await saveAndConfirm(page);
  expect((await ns.get("daemonset/agent")).spec.revisionHistoryLimit).toBe(3);
});

test("a read-only console says so on each button that would write", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  await (await startKubridge({ flags: ["--read-only"] })).open(page, ns.detailPath(DAEMON_SETS, "agent"));
  for (const name of ["Edit", "Adjust image versions", "Restart", "Delete"]) {
    await expect(button(page, name)).toHaveAttribute("title", /--read-only/);
    await expect(button(page, name)).toBeDisabled();
  }
  await expect(button(page, "YAML")).toBeEnabled();
});
