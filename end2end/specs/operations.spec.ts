// Operations run on the server: once, as their user, and whatever becomes of the tab or the process.

import type { Page } from "@playwright/test";
import { type ApiProxy, type Namespace, expect, idleDaemonSet, test } from "../harness";
import { Axe } from "../harness/axe";
import { setEditorText } from "../harness/editor";
import { openLatest, restartAll, results } from "../harness/operations";
import { DAEMON_SETS, button, leavingIsQuestioned, region, row, rowNames } from "../harness/page";
import { marking, traces } from "../harness/settings";
import { Team, grant } from "../harness/team";

const NAMES = ["a", "b", "c", "d", "e", "f", "g", "h"];
const PATCHES = /^PATCH /;

const generations = (ns: Namespace) => ns.kubectl("get daemonsets -o jsonpath={.items[*].metadata.generation}");
const stage = (ns: Namespace) => ns.apply(...NAMES.map((name) => idleDaemonSet(name)));

/** Restarts them all, until a and b are done and the writes to c, d and e wait in the proxy. */
async function restartUntilHeld(page: Page, proxy: ApiProxy) {
  await expect(rowNames(page)).toHaveText(NAMES);
  const [release, before] = [proxy.hold(/^PATCH .*\/[c-h]\?/), proxy.seen(PATCHES).length];
  const dialog = await restartAll(page);
  await expect.poll(() => proxy.seen(PATCHES)).toHaveLength(before + 5);
  return { dialog, release };
}

test("a double click acts once, asked or unasked, and no button moves", async ({ bareNs: ns, open, page }) => {
  await stage(ns);
  await open(ns.listPath(DAEMON_SETS));
  await expect(rowNames(page)).toHaveText(NAMES);
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Select all on this page").check();
  await button(page, "Restart selected").dblclick();
  await expect(dialog.getByRole("listitem")).toHaveCount(8);
  await dialog.getByLabel("Don't show this again").check();
  const place = await button(dialog, "Restart").boundingBox();
  await button(dialog, "Restart").dblclick();
  await expect(dialog.getByRole("status")).toHaveText("8 of 8 done, 0 failed");
  expect(await button(dialog, "Restart").boundingBox()).toEqual(place);
  await button(dialog, "Close").click();

  await page.getByLabel("Select all on this page").check();
  await button(page, "Restart selected").dblclick();
  await expect(dialog.getByRole("status")).toHaveText("8 of 8 done, 0 failed");
  await button(dialog, "Close").click();
  expect(await generations(ns)).toBe("3 3 3 3 3 3 3 3");

  await test.step("one workload has a choice of its own, which can be undone", async () => {
    await page.goto(page.url().replace(/\/resources\/.*/, ns.detailPath(DAEMON_SETS, "a")));
    await button(page, "Restart").click();
    await dialog.getByLabel("Don't show this again").check();
    await button(dialog, "Restart").click();
    await expect(dialog).toBeHidden();
    await page.reload();
    await button(page, "Restart").dblclick();
    await button(page, "Ask next time").click();
    await button(page, "Restart").click();
    await expect(dialog.getByLabel("Don't show this again")).not.toBeChecked();
    await open("/operations");
    await expect(page.getByRole("note")).toHaveText(/restarts a selection without asking/);
    await button(page, "Ask next time").click();
    await expect(page.getByRole("note")).toBeHidden();
    expect(await generations(ns)).toBe("5 3 3 3 3 3 3 3");
  });
});

test("a selection loses the rows that are gone, and is asked about while some are out of sight", async ({ bareNs: ns, open, page }) => {
  await stage(ns);
  await open(ns.listPath(DAEMON_SETS, { size: "4", sort: "name" }));
  await page.evaluate(() => localStorage.setItem("kubridge.skip-batch-restart-prompt", "yes"));
  for (const name of ["a", "b"]) await page.getByLabel(`Select ${name}`, { exact: true }).check();
  await button(page, "Next page").click();
  for (const name of ["g", "h"]) await page.getByLabel(`Select ${name}`, { exact: true }).check();
  await expect(page.getByText("4 selected, 2 not on this page")).toBeVisible();
  await ns.kubectl("delete daemonset b h");
  await expect(page.getByText("2 selected, 1 not on this page")).toBeVisible();
  await button(page, "Restart selected").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toContainText(["/a", "/g"]);
  await button(page.getByRole("dialog"), "Cancel").click();
  expect(await generations(ns)).toBe("1 1 1 1 1 1");
});

test("a batch is live in any tab, Stop keeps its results, and the rest can be retried", async ({ bareNs: ns, page, newBrowser, startApiProxy, startKubridge }) => {
  const [proxy] = await Promise.all([startApiProxy(ns.cluster), stage(ns)]);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  const mend = proxy.fail(/^PATCH .*\/b\?/, 422, "Invalid", "not today");
  const { dialog, release } = await restartUntilHeld(page, proxy);
  await expect(dialog.getByRole("status")).toHaveText("1 of 8 done, 1 failed");
  expect(await leavingIsQuestioned(page)).toBe(false);
  await new Axe(page).check("a running batch", "dialog[open]");
  await page.close();

  const other = await newBrowser();
  await kubridge.open(other, ns.detailPath(DAEMON_SETS, "h"));
  await expect(region(other, "Restart")).toContainText("1 of 8 done, 1 failed");
  await other.getByRole("banner").getByRole("link", { name: "Restart 1/8" }).click();
  await expect(other.getByRole("heading", { name: "Restart", level: 1 })).toBeVisible();
  await button(other, "Stop").click();
  await expect(other.getByText("Stopping")).toBeVisible();
  release();
  await expect(other.getByText("4 of 8 done, 1 failed, 3 not sent")).toBeVisible();
  await expect(results(other)).toHaveText([/\/b.*Failed.*not today/, ...Array(3).fill(/Not sent$/), ...Array(4).fill(/Restarted$/)]);
  expect(await generations(ns)).toBe("2 1 2 2 2 1 1 1");
  await new Axe(other).check("an operation", "main");

  mend();
  await button(other, "Retry these").dblclick();
  await expect(other.getByText("4 of 4 done, 0 failed")).toBeVisible();
  expect(await generations(ns)).toBe("2 2 2 2 2 2 2 2");
  await other.getByRole("link", { name: "All operations" }).click();
  await expect(other.locator("tbody tr")).toHaveText([/and 3 more.*Finished/, /and 7 more.*Stopped/]);
  await new Axe(other).check("the operations", "main");
  await other.locator("tbody a").last().click();
  await expect(button(other, "Show the retry")).toBeVisible();
  await expect(button(other, "Retry these")).toBeHidden();
});

test("a console that is killed mid-batch shows what was done, and repeats nothing", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  const [proxy] = await Promise.all([startApiProxy(ns.cluster), stage(ns)]);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await restartUntilHeld(page, proxy);
  await page.goto("about:blank");
  await kubridge.stop("SIGKILL");
  await kubridge.start();
  await kubridge.open(page, "/operations");
  await openLatest(page, "Restart");
  await expect(page.getByText("2 of 8 done, 0 failed, 3 unknown, 3 not sent")).toBeVisible();
  await expect(page.getByRole("main")).toContainText(/Interrupted.*does not resume by itself/);
  expect(proxy.seen(PATCHES)).toHaveLength(5);
  expect(await generations(ns)).toBe("2 2 1 1 1 1 1 1");

  await button(page, "Retry these").click();
  await expect(results(page)).toContainText(["/f", "/g", "/h"]);
});

test("an operation stops when a binding goes, its account is disabled or its cluster is marked read-only", async ({ bareNs: ns, page, newBrowser, startApiProxy, startKubridge }) => {
  const [proxy] = await Promise.all([startApiProxy(ns.cluster), stage(ns)]);
  const team = await Team.start(startKubridge, { local: {} }, { contexts: [proxy.context] });
  const [dev, stranger] = [await team.account(), await team.account()];
  const may = () => ns.kubectl(`auth can-i patch daemonsets --as=${dev.user}`).then(() => true, () => false);
  const interfere = async (change: () => Promise<unknown>) => {
    await team.open(page, ns.listPath(DAEMON_SETS), dev);
    const { release } = await restartUntilHeld(page, proxy);
    await change();
    release();
  };
  const admin = await newBrowser();
  const expectStop = async (why: RegExp) => {
    await team.open(admin, "/operations");
    await expect(admin.locator("tbody tr").first()).toContainText(dev.user);
    await openLatest(admin, "Restart");
    await expect(admin.getByRole("main")).toContainText(why);
    await expect(button(admin, "Retry these")).toBeHidden();
  };
  await grant(ns, "view", dev.user);
  const binding = await grant(ns, "edit", dev.user);
  await expect.poll(may).toBe(true);

  await interfere(async () => {
    await ns.kubectl(`delete rolebinding ${binding}`);
    await expect.poll(may).toBe(false);
  });
  await expectStop(/Stopped2 of 8 done, 3 failed, 3 not sent.*You lack the right/);
  expect(await generations(ns)).toBe("2 2 1 1 1 1 1 1");
  const [address, nosy] = [admin.url(), await newBrowser()];
  await team.open(nosy, "/operations", stranger);
  await expect(nosy.getByText("No operations yet")).toBeVisible();
  await nosy.goto(address);
  await expect(nosy.getByRole("alert")).toContainText("that you may see");

  await grant(ns, "edit", dev.user);
  await expect.poll(may).toBe(true);
  await interfere(() => team.call("change-account", { name: dev.user, change: "Disable" }));
  await expectStop(/Stopped5 of 8 done, 0 failed, 3 not sent.*disabled/);

  await team.call("change-account", { name: dev.user, change: "Enable" });
  await interfere(() => team.call("mark-cluster", marking(ns.cluster.id, { read_only: true })));
  await expectStop(/Stopped5 of 8 done.*marked cluster .* read-only/);
  expect(await generations(ns)).toBe("4 4 3 3 3 1 1 1");
});

test("an import finishes with the browser closed, and none of its values is stored", async ({ ns, page, newBrowser, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(ns.cluster);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, ns.createPath("configmaps", { mode: "yaml" }));
  const object = (kind: string, name: string) => ({ apiVersion: "v1", kind, metadata: { name }, [kind === "Secret" ? "stringData" : "data"]: { word: "hunter2-plain" } });
  const items = [object("ConfigMap", "first"), object("Secret", "refused"), object("ConfigMap", "refused"), object("Secret", "last")];
  await setEditorText(page.getByRole("main"), JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("4 to create");

  let [writes, release] = [0, () => {}];
  const held = new Promise<void>((resolve) => (release = resolve));
  const refusal = JSON.stringify({ kind: "Status", code: 400, message: 'the value "hunter2-plain" is too weak' });
  proxy.intercept(/^POST \S*\/(configmaps|secrets)\?/, (response, pass) => {
    if ([2, 3].includes(++writes)) void held.then(() => response.writeHead(400).end(refusal));
    else pass();
  });
  await button(page, "Confirm").click();
  await expect(page.getByRole("dialog")).toContainText("Saved 1 of 4.");
  await page.close();
  release();
  await expect.poll(() => ns.names("secrets")).toEqual(["last"]);

  const later = await newBrowser();
  await kubridge.open(later, "/operations");
  await openLatest(later, "Import");
  await expect(results(later)).toHaveText([/secrets.*Failed.*not stored/, /configmaps.*Failed.*the value "…" is too weak/, /first.*Done/, /last.*Done/]);
  expect(traces(kubridge)).toContain("is too weak");
  expect(traces(kubridge)).not.toMatch(/hunter2|aHVudGVy/);
});

test("a failed action on one object says why, and can be sent again from its dialog", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  const [proxy] = await Promise.all([startApiProxy(ns.cluster), ns.apply(idleDaemonSet("a"))]);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, ns.listPath(DAEMON_SETS));
  const [mend, dialog] = [proxy.fail(/^DELETE /, 400, "BadRequest", "not today"), page.getByRole("dialog")];
  await button(row(page, "a"), "Delete").click();
  await dialog.getByLabel("Type a to confirm").fill("a");
  await button(dialog, "Delete").click();
  await expect(dialog.getByRole("alert")).toContainText("not today");
  mend();
  await button(dialog, "Delete").click();
  await expect(page.getByText("No DaemonSets here")).toBeVisible();
});
