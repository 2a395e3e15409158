// The jump box: kinds, pages and objects by name, from the keyboard.

import type { Page } from "@playwright/test";
import { cronJob, deployment, expect, idleDaemonSet, job, pod, test, uniqueName } from "../harness";
import { DAEMON_SETS, button, parameter, rowNames } from "../harness/page";
import { usage } from "../harness/usage";

const box = (page: Page) => page.getByRole("dialog", { name: "Jump to" });
const options = (page: Page) => box(page).getByRole("option");

async function ask(page: Page, text: string): Promise<void> {
  await expect(button(page, "Jump to…")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await expect(box(page).getByRole("combobox")).toBeFocused();
  await page.keyboard.insertText(text);
}

test("Ctrl-K leads to kinds, pages and objects, and reads nothing until a name is typed", async ({ bare, bareNs: ns, newNamespace, page, startKubridge }) => {
  const [group, short] = [`${uniqueName("zoo")}.example.test`, uniqueName("gs")];
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
  const spec = { group, scope: "Namespaced", names: { kind: "Gander", plural: "ganders", shortNames: [short] }, versions };
  await ns.apply(
    { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: { name: `ganders.${group}` }, spec },
    idleDaemonSet("ledger"),
    pod("ledger-backup"),
  );
  try {
    await (await newNamespace(bare)).apply(idleDaemonSet("ledger-elsewhere"));
    await expect.poll(() => bare.kubectl(`api-resources --api-group=${group} -o name`).catch(String)).toContain(`ganders.${group}`);
    await ns.apply({ apiVersion: `${group}/v1`, kind: "Gander", metadata: { name: "ledger-keeper" } });
    const kubridge = await startKubridge({ contexts: [bare.admin] });
    // Any other page counts the problems, and for that watches every kind.
    await kubridge.open(page, `/settings/menu?namespace=${ns.name}`);
    const opener = page.getByRole("link", { name: "Kubridge" });

    await test.step("opening starts no watch, and Escape hands the focus back", async () => {
      await opener.focus();
      await ask(page, "");
      await expect(box(page).getByRole("status")).toHaveText("10 found.");
      expect((await usage(kubridge)).watches).toBe(0);
      await page.keyboard.press("Escape");
      await expect(opener).toBeFocused();
    });
    await test.step("a short name narrows the search to a custom resource, and to its watch", async () => {
      await ask(page, `${short}/keep`);
      await expect(options(page)).toHaveText([`ledger-keeper Ganders · ${ns.name}`, /^All Ganders with “keep”/]);
      expect((await usage(kubridge)).watches).toBe(1);
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("Enter");
      await expect(rowNames(page)).toHaveText(["ledger-keeper"]);
      expect([parameter(page, "q"), parameter(page, "namespace")]).toEqual([["keep"], [ns.name]]);
    });
    await test.step("a name alone is looked for in the page's kind and the usual ones, within the scope", async () => {
      await ask(page, "LEDGER");
      await expect(options(page)).toHaveText([/^ledger DaemonSets/, /^ledger-keeper Gander/, /^ledger-backup Pods/]);
      for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
      const active = box(page).getByRole("option", { selected: true });
      await expect(active).toContainText("ledger-backup");
      await expect(box(page).getByRole("combobox")).toHaveAttribute("aria-activedescendant", (await active.getAttribute("id"))!);
      await page.keyboard.press("Enter");
      await expect(page).toHaveURL(kubridge.url(ns.detailPath("pods", "ledger-backup")));
    });
    await test.step("the search can be widened to all namespaces", async () => {
      await ask(page, "ledger-elsewhere");
      await expect(box(page).getByRole("status")).toHaveText("Nothing matches.");
      await button(box(page), "Search all namespaces").click();
      await expect(options(page).first()).toContainText("ledger-elsewhere DaemonSets");
      await expect(box(page).getByRole("combobox")).toBeFocused();
      await page.keyboard.press("Escape");
    });
    await test.step("no dialog is replaced, and the editor keeps the key", async () => {
      await button(page, "YAML").click();
      await page.getByRole("button", { name: "Close dialog" }).press("ControlOrMeta+k");
      await page.getByRole("dialog", { name: /^YAML of/ }).getByRole("button", { name: "Close dialog" }).click();
      await kubridge.open(page, ns.createPath("configmaps", { mode: "yaml" }));
      const editor = page.locator(".monaco-editor textarea.inputarea").first();
      await editor.press("ControlOrMeta+k");
      await expect(editor).toBeFocused();
      await expect(box(page)).toBeHidden();
    });
    await button(page, "Jump to…").click();
    await box(page).getByRole("combobox").fill("audit");
    await options(page).filter({ hasText: "Audit log" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Audit log");
    await expect(box(page)).toBeHidden();
  } finally {
    await bare.kubectl(`delete crd ganders.${group} --wait=false`);
  }
});

test("the jump box finds only what the user may list", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("ledger"), pod("ledger-backup"));
  const kubridge = await startKubridge({ contexts: [await ns.user([DAEMON_SETS, "list watch"])] });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await ask(page, "ledger");
  await expect(box(page).getByRole("status")).toHaveText("1 found.");
  await expect(options(page)).toHaveText([/^ledger DaemonSets/]);
  await box(page).getByRole("combobox").fill("po ledger");
  await expect(box(page).getByRole("status")).toContainText("You lack the right to list pods");
  await expect(options(page)).toHaveText([/^All Pods with/]);
});

test("it finds CronJobs, Jobs, ConfigMaps and images, and offers what was seen last", async ({ bareNs: ns, kubridge, open, page }) => {
  const idle = { spec: { replicas: 0 }, container: { image: "local.test:5000/team/box:2" } };
  await ns.apply(cronJob("tally-nightly"), job("tally-once", { spec: { suspend: true } }), deployment("front", idle));
  await ns.kubectl("create configmap tally-settings");
  await open(ns.listPath(DAEMON_SETS));
  await ask(page, "tally");
  await expect(options(page)).toHaveText([/^tally-nightly CronJobs/, /^tally-once Jobs/, /^tally-settings ConfigMaps/]);
  for (const text of ["team/box:2", "team"]) {
    await box(page).getByRole("combobox").fill(text);
    await expect(options(page)).toHaveText([`front local.test:5000/team/box:2 · Deployments · ${ns.name}`]);
  }
  await options(page).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("front");

  await open(ns.detailPath("configmaps", "tally-settings"));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("tally-settings");
  await ask(page, "");
  await expect(options(page).first(), "the page that is shown is left out").toHaveText(`front Recent · Deployments · ${ns.name}`);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(kubridge.url(ns.detailPath("deployments.apps", "front")));
});

test("an Enter that comes before the answers opens the best of them", async ({ bareNs: ns, kubridge, open, page }) => {
  await ns.apply(pod("ledger-backup"), idleDaemonSet("ledger"));
  await open(ns.listPath("pods"));
  await expect(rowNames(page)).toHaveText(["ledger-backup"]);
  let answer = () => {};
  const held = new Promise<void>((resolve) => (answer = resolve));
  await page.route(/api\/stream.*search_in/, async (route) => {
    await held;
    await route.continue();
  });
  await ask(page, "ledger");
  await page.keyboard.press("Enter");
  await expect(box(page).getByRole("status")).toContainText("Opening the first match");
  answer();
  await expect(page).toHaveURL(kubridge.url(ns.detailPath(DAEMON_SETS, "ledger")));
});
