import { writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { idleDaemonSet } from "../harness";
import { DAEMON_SETS, activate, button } from "../harness/page";
import { SAME_SITE, expect, frame, test } from "../harness/portal";
import { call, marking } from "../harness/settings";

const ROWS = "table.list-table a.name";

/** Keeps each message that a window of the page's browser gets, in that window's `heard`. */
const recordMessages = (page: Page) =>
  page.context().addInitScript("window.heard = []; addEventListener('message', (event) => heard.push(event.data))");

const ask = (page: Page, path: string) =>
  page.evaluate((path) => window.frames[0].postMessage({ type: "kubridge:navigate", path }, "*"), path);

test("a portal shows a page without its navigation, follows it, fits it and steers it", async ({ bareNs: ns, page, startKubridge, startPortal }) => {
  await ns.apply(idleDaemonSet("agent"));
  const portal = await startPortal(SAME_SITE);
  const kubridge = await startKubridge({ flags: [...portal.flags, "--read-only"] });
  await kubridge.signIn(page);
  await call(page, kubridge, "mark-cluster", marking(ns.cluster.id, { production: true }));
  await recordMessages(page);
  const inside = await portal.open(page, kubridge.url(""), ns.listPath(DAEMON_SETS), { lang: "zh", theme: "dark" });
  const place = page.locator("output");
  await expect(inside.locator(ROWS)).toHaveText(["agent"]);
  await expect(inside.getByRole("navigation", { name: "主导航" })).toHaveCount(0);
  await expect(inside.getByRole("banner").getByText("只读")).toBeVisible();
  await expect(inside.getByRole("banner").locator(".mark.production")).toBeVisible();
  expect(await page.evaluate("heard[0]")).toEqual({ type: "kubridge:ready", version: 1, path: ns.listPath(DAEMON_SETS) });

  await activate(inside.locator(ROWS));
  await expect(place).toHaveText(ns.detailPath(DAEMON_SETS, "agent"));
  expect(Object.fromEntries(new URL(page.frames()[1].url()).searchParams)).toEqual({ embed: "1", lang: "zh", theme: "dark" });
  await expect(inside.locator("html")).toHaveAttribute("data-theme", "dark");
  const height = () => page.frames()[1].evaluate(() => (document.documentElement.scrollHeight > innerHeight ? NaN : innerHeight));
  await expect.poll(height).toBeGreaterThan(600);

  await page.getByRole("navigation", { name: "Portal" }).getByRole("button", { name: "Pods" }).click();
  await expect(place).toHaveText("/resources/pods");
  await expect(inside.getByRole("heading", { name: "容器组", level: 1 })).toBeVisible();

  for (const elsewhere of [portal.origin, `//${new URL(portal.origin).host}/`, "/api/stream"]) await ask(page, elsewhere);
  await ask(page, ns.listPath(DAEMON_SETS, { theme: "light" }));
  await expect(place).toHaveText(ns.listPath(DAEMON_SETS));
  await expect(inside.locator("html")).toHaveAttribute("data-theme", "light");
  await expect.poll(height).toBeLessThan(480);
  const visited = await page.evaluate("heard.filter(({ type }) => type === 'kubridge:navigated').map(({ path }) => path)");
  expect(visited).toEqual([ns.detailPath(DAEMON_SETS, "agent"), "/resources/pods", ns.listPath(DAEMON_SETS)]);

  const entries = await page.evaluate("history.length");
  await ask(page, ns.listPath(DAEMON_SETS, { theme: "dark" }));
  await expect(inside.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await page.evaluate("history.length")).toBe(entries);

  await ask(page, ns.listPath(DAEMON_SETS, { lang: "en" }));
  await expect(inside.getByRole("banner").getByText("Read-only")).toBeVisible();
  await expect(inside.getByRole("navigation", { name: "Main" })).toHaveCount(0);
});

test("in a frame that is taller than the window, dialogs, messages and batch actions appear in sight", async ({ bareNs: ns, page, pageErrors, startKubridge, startPortal }) => {
  await ns.apply(...Array.from({ length: 70 }, (_, index) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: `set-${index}` } })));
  const portal = await startPortal(SAME_SITE);
  const kubridge = await startKubridge({ flags: portal.flags });
  await kubridge.signIn(page);
  const inside = await portal.open(page, kubridge.url(""), ns.listPath("configmaps", { size: "100", q: "set" }));
  await expect.poll(async () => (await page.locator("iframe").boundingBox())!.height).toBeGreaterThan(2800);
  const scrolled = () => page.evaluate(() => scrollY);

  for (const name of ["set-3", "set-45"]) {
    const row = inside.getByRole("row").filter({ has: inside.getByRole("link", { name, exact: true }) });
    await row.evaluate((element) => element.scrollIntoView({ block: "center" }));
    await row.getByRole("checkbox").check();
    const before = await scrolled();
    await expect(inside.getByRole("group", { name: "Selection" })).toBeInViewport({ ratio: 0.9 });
    await inside.getByRole("button", { name: "Export" }).click();
    const dialog = inside.getByRole("dialog");
    await expect(dialog.locator(".view-line").first()).toBeVisible();
    await expect(dialog).toBeInViewport({ ratio: 0.99 });
    await dialog.getByRole("button", { name: "Copy" }).click();
    await expect(dialog.getByText("Copied")).toBeVisible();
    await page.keyboard.press("Escape");
    await row.getByRole("button", { name: "Delete" }).click();
    await expect(dialog).toBeInViewport({ ratio: 0.99 });
    await expect(dialog.getByLabel(`Type ${name} to confirm`)).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
    expect(await scrolled(), "the portal has not moved").toBe(before);
  }

  await page.route("**/api/list-csv", (route) => route.abort());
  pageErrors.allow(/ERR_FAILED/);
  await inside.getByRole("button", { name: "Download as CSV" }).click();
  await expect(inside.getByText("No file was made.")).toBeInViewport({ ratio: 0.99 });

  // A portal with more below the frame stays where it is when the frame shrinks.
  await page.evaluate(() => (document.body.style.minHeight = "6000px"));
  const link = inside.getByRole("link", { name: "set-69", exact: true });
  await link.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await expect(inside.locator("html")).toHaveCSS("--above", /^\d{4}px$/);
  await link.click();
  await expect(inside.getByRole("heading", { level: 1, name: "set-69" })).toBeInViewport();
});

test("eight frames on one page all stay current", async ({ bareNs: ns, page, startKubridge, startPortal }) => {
  const teams = [..."abcdefgh"].map((letter) => `team-${letter}`);
  await ns.apply(...teams.map((team) => idleDaemonSet(`${team}-1`)));
  const portal = await startPortal(SAME_SITE);
  const kubridge = await startKubridge({ flags: portal.flags });
  await kubridge.signIn(page);
  await portal.open(page, kubridge.url(""), teams.map((q) => ns.listPath(DAEMON_SETS, { q })));
  for (const [index, team] of teams.entries()) await expect(frame(page, index).locator(ROWS)).toHaveText([`${team}-1`]);
  await ns.apply(...teams.map((team) => idleDaemonSet(`${team}-2`)));
  for (const [index, team] of teams.entries()) await expect(frame(page, index).locator(ROWS)).toHaveText([`${team}-1`, `${team}-2`]);
});

test("an origin that is not listed can neither frame the console nor message it", async ({ bareNs: ns, context, page, pageErrors, startKubridge, startPortal }) => {
  await ns.apply(idleDaemonSet("agent"));
  const [portal, stranger] = [await startPortal(SAME_SITE), await startPortal(SAME_SITE)];
  const kubridge = await startKubridge({ flags: portal.flags });
  const list = ns.listPath(DAEMON_SETS);
  await kubridge.signIn(page);
  await recordMessages(page);

  pageErrors.allow(/frame-ancestors/);
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await stranger.open(page, kubridge.url(""), list);
  await refusal;
  await expect(frame(page).locator(".shell")).toHaveCount(0);

  // It can still open the console in a window, and post to that.
  const opened = context.waitForEvent("page");
  await page.evaluate(`void (window.opened = open(${JSON.stringify(kubridge.url(`${list}&embed=1`))}))`);
  const popup = await opened;
  await expect(popup.locator(ROWS)).toHaveText(["agent"]);
  const message = JSON.stringify({ type: "kubridge:navigate", path: "/resources/pods" });
  await page.evaluate(`opened.postMessage(${message}, "*")`);
  await popup.waitForFunction("heard.length === 1");
  expect(popup.url()).toContain(DAEMON_SETS);
  expect(await page.evaluate("heard")).toEqual([]);
  await popup.close();

  // Or be a frame of the listed portal, beside the console's.
  await expect((await portal.open(page, kubridge.url(""), list)).locator(ROWS)).toHaveText(["agent"]);
  const loaded = page.waitForEvent("framenavigated", (one) => one.url().startsWith(stranger.origin));
  await page.evaluate((src) => document.body.append(Object.assign(document.createElement("iframe"), { src })), stranger.origin);
  const [inside, neighbour] = [page.frames()[1], await loaded];
  await neighbour.evaluate(`parent.frames[0].postMessage(${message}, "*")`);
  await inside.waitForFunction("heard.length === 1");
  expect(inside.url()).toContain(DAEMON_SETS);
  await ask(page, "/resources/pods");
  await expect(page.locator("output")).toHaveText("/resources/pods");
});

test("a wildcard lets every subdomain frame and steer the console, and no other name", async ({ page, pageErrors, startKubridge, startPortal }) => {
  const portal = await startPortal(SAME_SITE);
  const kubridge = await startKubridge({ flags: ["--frame-ancestors", "http://*.portal.corp.localhost:*"] });
  // Chromium finds every name under localhost on loopback.
  const at = (host: string, url: string) => url.replace(SAME_SITE, `${host}.corp.localhost`);
  const { origin } = portal;
  const openFrom = (host: string) => {
    portal.origin = at(host, origin);
    return portal.open(page, at("console", kubridge.url("")), "/resources/nodes");
  };
  await page.goto(at("console", kubridge.signInUrl));

  for (const host of ["team.portal", "eu.team.portal"]) {
    await expect((await openFrom(host)).getByRole("heading", { level: 1 })).toHaveText("Nodes");
    await ask(page, "/resources/namespaces");
    await expect(page.locator("output")).toHaveText("/resources/namespaces");
  }
  pageErrors.allow(/frame-ancestors/);
  for (const host of ["portal", "team.otherportal"]) {
    const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
    await openFrom(host);
    await refusal;
    await expect(frame(page).locator(".shell")).toHaveCount(0);
  }
});

test("the configuration adds links to the More menu of the kinds that it names", async ({ bareNs: ns, page, startKubridge }, testInfo) => {
  await ns.apply(idleDaemonSet("agent"), { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "plain" } });
  const config = testInfo.outputPath("config.yaml");
  const extensions = [
    { label: { en: "<b>Metrics</b>", zh: "监控" }, kinds: ["DaemonSet"], url: "https://metrics.example.test/{cluster}/{name}?app={label:app}&ns={namespace}" },
    { label: "Runbook", kinds: [DAEMON_SETS], url: "https://wiki.example.test/{label:example.test/runbook}" },
    { label: "Traces", kinds: ["pods"], url: "https://traces.example.test/{uid}" },
  ];
  writeFileSync(config, JSON.stringify({ extensions }));
  const id = "eu/prod &#1";
  const kubridge = await startKubridge({ contexts: [{ ...ns.cluster.admin, id }], flags: ["--config", config] });
  const detail = (resource: string, name: string) => `/resources/${resource}/${encodeURIComponent(id)}/${ns.name}/${name}`;

  await kubridge.open(page, detail(DAEMON_SETS, "agent"));
  await button(page, "More").click();
  const links = page.getByRole("list", { name: "More" }).getByRole("link");
  await expect(links).toHaveText(["<b>Metrics</b>"]);
  await expect(links).toHaveAttribute("href", `https://metrics.example.test/eu%2Fprod%20%26%231/agent?app=agent&ns=${ns.name}`);
  await ns.kubectl("label daemonset/agent example.test/runbook=agents");
  await expect(links.nth(1)).toHaveAttribute("href", "https://wiki.example.test/agents");
  await page.keyboard.press("Escape");
  await expect(links).toHaveCount(0);

  await page.goto(kubridge.url(detail("configmaps", "plain")));
  await button(page, "More").click();
  await expect(page.getByRole("list", { name: "More" }).getByRole("listitem")).toHaveText(["Export…", "Duplicate to…"]);
});
