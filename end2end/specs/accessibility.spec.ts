// Every page and dialog, in light and in dark, as axe judges it, and the way of the focus through each dialog.

import type { Page } from "@playwright/test";
import { daemonSet, deployment, expect, idleDaemonSet, pod, script, test, warning } from "../harness";
import { Axe } from "../harness/axe";
import { setEditorText } from "../harness/editor";
import { fill, goToTab } from "../harness/form";
import { DAEMON_SETS, button, connection, openMenu, podCards, row, rowNames } from "../harness/page";
import { importing } from "../harness/settings";
import { Team, grant } from "../harness/team";

test.use({ contextOptions: { reducedMotion: "reduce" } });

/** Monaco has coloured a diff, or plain YAML. */
const DIFF = { awaited: ".line-insert" };
const YAML = ".view-line span[class^=mtk]:not(.mtk1)";
const header = (page: Page, name: string) => button(page.locator(".page-header"), name);

test("the home page, lists, and the dialogs of lists", async ({ bareNs: ns, kubridge, open, page }) => {
  const [axe, url] = [new Axe(page), (path: string) => kubridge.url(path)];
  const idle = { pod: { schedulerName: "none" } };
  await ns.apply(
    deployment("web", idle),
    pod("held", { pod: { schedulingGates: [{ name: "example.test/quota" }] } }),
    warning("trial", { kind: "Pod", name: "held", namespace: ns.name }, 1),
    { apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, data: { pin: "MQ==" } },
  );
  const scope = `?${new URLSearchParams({ cluster: ns.cluster.id, namespace: ns.name })}`;
  await open(`/${scope}`);
  await expect(page.getByText("Trial").first()).toBeVisible();
  await axe.check("the frame and the home page");
  await axe.dialog(page.getByRole("button", { name: "Jump to" }), { awaited: "[role=option]" });
  await openMenu(page, "Namespace");
  await axe.check("the menu of namespaces", "form[aria-label=Namespace]");
  await page.keyboard.press("Escape");
  await axe.visit(url(`/resources${scope}&q=role`), "RoleBinding");
  await ns.apply({ apiVersion: "v1", kind: "Service", metadata: { name: "lost" }, spec: { selector: { app: "lost" }, ports: [{ port: 80 }] } });
  await axe.visit(url(`/problems${scope}`), "Service selects no pod");
  await axe.visit(url(ns.detailPath("services", "lost")), "Broken: No pod has");
  await axe.visit(url(`/devices${scope}`), page.getByRole("heading", { name: "Device" }));
  await axe.visit(url(ns.detailPath("pods", "missing")), "Not found");
  await axe.visit(url(ns.detailPath("secrets", "login")), "Reveal");
  await axe.visit(url(`${ns.detailPath("secrets", "login")}/edit`), "Paste .env");
  await axe.visit(url(`${ns.detailPath("services", "lost")}/edit`), "Matches no pods");
  await axe.visit(url(ns.createPath("replicasets.apps")), "selector");
  await axe.visit(url(`/access${scope}&resource=secrets`), "Group system:masters");
  await axe.visit(url(ns.listPath(DAEMON_SETS)), "No DaemonSets here");
  await axe.dialog(page.getByRole("button", { name: "Create" }).first());
  await axe.visit(url(`/scheduling-gates${scope}`), "example.test/quota");
  await axe.dialog(button(row(page, "held"), "Release"));

  await axe.visit(url(ns.listPath("deployments.apps")), rowNames(page).filter({ hasText: "web" }));
  await axe.dialog(button(page, "Choose columns"));
  await axe.dialog(button(row(page, "web"), "YAML"), { awaited: YAML });
  await axe.dialog(button(row(page, "web"), "Delete"));
  await page.getByLabel("Select all on this page").check();
  for (const name of ["Scale selected", "Adjust images", "Restart selected"]) await axe.dialog(button(page, name));
  await axe.dialog(button(page, "Delete selected"), { awaited: "fieldset" });
  await axe.dialog(button(page, "Export"), { awaited: YAML });
  await ns.apply(deployment("web-2", idle));
  await page.getByLabel("Select web-2").check();
  await axe.check("a list with a selection", "main");
  await axe.dialog(button(page, "Compare"), DIFF);
  await axe.visit(url(ns.listPath("events")), "Trial");
});

test("a workload, its pods' logs, terminal and files, and their dialogs", async ({ ns, kubridge, open, page }) => {
  const [axe, url] = [new Axe(page), (path: string) => kubridge.url(path)];
  const container = script("mkdir /d; echo a=1 >/d/a.ini; echo ERROR hello; sleep 1d");
  const spec = { updateStrategy: { type: "OnDelete" } };
  await ns.apply(daemonSet("agent", { spec, container }));
  await ns.kubectl("wait --for=jsonpath={.status.numberReady}=3 daemonset/agent --timeout=120s");
  await ns.kubectl("set image daemonset/agent main=local.test/box:2");
  const [agent, first] = [ns.detailPath(DAEMON_SETS, "agent"), ns.detailPath("pods", (await ns.names("pods"))[0])];

  await open(agent);
  await axe.visit(url(agent), podCards(page), "Revision 2");
  await axe.visit(url(`${agent}?tab=network`), "No Service selects its pods");
  await axe.visit(url(`${agent}?tab=description`), "Pod template");
  await axe.visit(url(`${agent}?tab=history`), "Revision history");
  await axe.dialog(header(page, "Logs / Terminal"), { awaited: "a" });
  await axe.dialog(header(page, "Adjust image versions"));
  await axe.dialog(button(page, "Compare revision 1"), DIFF);
  await axe.dialog(button(page, "Roll back to revision 1").first(), DIFF);
  await axe.visit(url(`${agent}?tab=coverage`), "Old revision");
  await page.getByRole("checkbox", { name: "Pick node-1" }).check();
  await axe.dialog(button(page, "Update picked nodes"));
  await button(page, "More").click();
  await axe.check("the More menu", ".more");
  await axe.dialog(button(page, "Duplicate to…"), { backTo: button(page, "More") });
  await button(page, "More").click();
  await axe.dialog(button(page, "CI/CD integration"), { backTo: button(page, "More") });

  await axe.visit(url(first), "References");
  await axe.dialog(header(page, "Evict"));
  await axe.visit(url(`${agent}/logs`), "hello", button(page, "3 of 3 pods"));
  await axe.dialog(button(page, "3 of 3 pods"));
  await axe.dialog(button(page, "Download"));
  await axe.visit(url(`${first}/terminal`), page.locator(".xterm"));
  await axe.visit(url(`${first}/files?path=/d`), "a.ini");
  await axe.dialog(button(page, "Rename"));
  await axe.visit(url(`${first}/files?file=/d/a.ini`), page.locator(YAML));
  await axe.visit(url("/resources/nodes/main/-/node-1"), "Allocatable");
});

test("forms, YAML, and their reviews", async ({ bareNs: ns, kubridge, open, page }) => {
  const [axe, url] = [new Axe(page), (path: string) => kubridge.url(path)];
  page.on("dialog", (leaving) => void leaving.accept());
  await ns.apply(idleDaemonSet("agent"));
  await open(ns.createPath(DAEMON_SETS));
  await button(page, "Save").click();
  await expect(page.getByText("Check the marked fields")).toBeVisible();
  await axe.check("a new form with errors", "main");

  await axe.visit(url(`${ns.detailPath(DAEMON_SETS, "agent")}/edit`), page.getByRole("heading", { name: "agent" }));
  await goToTab(page, "Pod template");
  const tabs = await page.getByRole("tabpanel", { name: "Pod template", exact: true }).getByRole("tab").all();
  expect(tabs.length).toBeGreaterThan(1);
  for (const tab of tabs) {
    await tab.click();
    const folded = page.locator("main form button[aria-expanded=false]:visible");
    while ((await folded.count()) > 0) await folded.first().click();
    await axe.check(`the tab ${await tab.innerText()}`, "main");
  }
  await goToTab(page, "DaemonSet");
  await fill(page, { "Revisions to keep": "3" });
  await axe.check("the tab DaemonSet", "main");
  await axe.dialog(button(page, "Save"), DIFF);

  await axe.visit(url(ns.createPath("configmaps", { mode: "yaml" })), page.locator(".monaco-editor"));
  await setEditorText(page.getByRole("main"), "# note\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, generation: 1}\nimmutable: true\n");
  await axe.check("typed YAML", "main");
  await axe.dialog(button(page, "Save"), { awaited: YAML });
  const requests = [{ name: "gpu", deviceClassName: "gpu.test" }];
  const old = { apiVersion: "resource.k8s.io/v1alpha3", kind: "ResourceClaim", metadata: { name: "old" }, spec: { devices: { requests } } };
  await setEditorText(page.getByRole("main"), JSON.stringify(old));
  await axe.dialog(button(page, "Save"), DIFF);
});

test("signing in, the settings, and their dialogs", async ({ bare, page, startKubridge }) => {
  const team = await Team.start(startKubridge, { local: {} }, { contexts: [bare.admin] });
  const [axe, url] = [new Axe(page), (path: string) => team.kubridge.url(path)];
  const { user } = await team.account({ groups: ["ops"] });
  await team.call("import-cluster", importing("prod", bare.admin, { production: true, read_only: true }));
  await page.goto(url("/"));
  await expect(page.getByLabel("Password")).toBeVisible();
  await axe.check("signing in");

  await team.open(page, "/settings/account");
  await axe.visit(url("/settings/account"), "local:admin");
  await axe.dialog(button(page, "Change password"));
  await axe.visit(url("/settings/users"), user);
  await axe.dialog(button(page, "New account"));
  await button(page, "New account").click();
  await fill(page, { "User name": "another" });
  await button(page, "Confirm").click();
  await expect(button(page, "Done")).toBeVisible();
  await axe.check("a one-time password", "dialog[open]");
  await button(page, "Done").click();
  for (const name of ["Sign-ins:", "Remove"]) await axe.dialog(page.getByRole("row", { name: user }).getByRole("button", { name }));
  await axe.visit(url("/settings/clusters"), "Imported");
  await axe.dialog(button(page, "Import a cluster"));
  for (const name of ["Test the connection", "Label and marks", "Remove"]) await axe.dialog(button(page.getByRole("row", { name: "Imported" }), name));

  await axe.visit(url("/settings/access-keys"), "No access keys");
  await axe.dialog(button(page, "Create a key"));
  await button(page, "Create a key").click();
  await fill(page.getByRole("dialog"), { Name: "pipeline" });
  await button(page, "Create").click();
  await expect(button(page, "Done")).toBeVisible();
  await axe.check("a new key", "dialog[open]");
  await button(page, "Done").click();
  await axe.dialog(button(page, "Revoke"));
  await axe.check("a table of keys", "main");
  await axe.visit(url("/settings/menu"), page.getByRole("heading", { name: "Menu items" }));
  await axe.visit(url("/settings/audit"), "local:admin");
  await axe.dialog(button(page, "Retention"));

  await page.request.post(url("/api/sign-out"));
  await expect(page.getByRole("dialog", { name: "Sign in again" })).toBeVisible();
  await axe.check("signing in again", "dialog[open]");
});

test("on a phone, in Chinese, embedded, forbidden and stale", async ({ bareNs: ns, context, page, startKubridge }) => {
  const [team] = await Promise.all([Team.start(startKubridge, undefined, { contexts: [ns.cluster.admin] }), ns.apply(idleDaemonSet("agent"))]);
  await grant(ns, "view", team.admin.user);
  const axe = new Axe(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await team.open(page, ns.listPath(DAEMON_SETS, { lang: "zh" }));
  await expect(rowNames(page)).toHaveText(["agent"]);
  await axe.check("a narrow list in Chinese");
  await page.goto(team.kubridge.url(`${ns.detailPath(DAEMON_SETS, "agent")}?embed=1&lang=en`));
  await expect(page.getByText("Revision 1").first()).toBeVisible();
  await axe.check("a narrow, embedded workload");
  await axe.visit(team.kubridge.url(ns.listPath("secrets")), "Forbidden");
  await axe.visit(team.kubridge.url(ns.listPath(DAEMON_SETS)), rowNames(page));
  await context.setOffline(true);
  await expect(connection(page)).toHaveText("Offline");
  await axe.check("a stale list");
});
