// The parts that every list and detail page has, found as a user finds them.

import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";

export const DAEMON_SETS = "daemonsets.apps";

export const button = (scope: Page | Locator, name: string) => scope.getByRole("button", { name, exact: true });

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** The names of a list's rows, in order. */
export const rowNames = (page: Page) => page.locator("table.list-table a.name");

export const row = (page: Page, name: string) =>
  page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });

export const podCards = (page: Page) => region(page, "Pods").locator(".pod-card");

export const cacheStatus = (page: Page) => page.getByRole("status", { name: "Cache status" });

/** Why a list is stale. A banner joins it if the outage has also cut off another part of the page. */
export const staleNotice = (page: Page) => page.getByRole("note").filter({ hasText: "This is how things stood" });

export const connection = (page: Page) => page.getByRole("status", { name: "Connection" });

/** Opens the top bar's menu of clusters or of namespaces. */
export async function openMenu(page: Page, name: "Cluster" | "Namespace"): Promise<Locator> {
  await page.getByRole("button", { name: `${name}:` }).click();
  return page.getByRole("form", { name });
}

/**
 * A click for a control that may be in another site's frame. Chromium routes the pointer by the last picture that it
 * drew, so a plain click is lost now and then while the frame is changing its height.
 */
export async function activate(control: Locator): Promise<void> {
  await control.click({ trial: true });
  await control.evaluate((element: HTMLElement) => element.click());
}

/** The window that a button or a link opens. */
export async function windowOf(control: Locator, press = (pressed: Locator) => pressed.click()): Promise<Page> {
  const [opened] = await Promise.all([control.page().context().waitForEvent("page"), press(control)]);
  return opened;
}

/** Moves within the running app, as the Back button does. */
export const move = (page: Page, url: string) =>
  page.evaluate((url) => {
    history.replaceState(null, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
  }, url);

/** The values of one parameter in the address bar. */
export const parameter = (page: Page, key: string) => new URL(page.url()).searchParams.getAll(key);

/** Whether the browser would ask before closing or reloading the page now. */
export const leavingIsQuestioned = (page: Page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** Shows a tab of an object's page. */
export const openTab = (page: Page, name: string) => page.getByRole("navigation", { name: "Tabs" }).getByRole("link", { name }).click();

/** The name and the place on disk of the file that a press on `control` saves. */
export async function downloaded(control: Locator, press = (pressed: Locator) => pressed.click()): Promise<{ name: string; path: string }> {
  const [file] = await Promise.all([control.page().waitForEvent("download"), press(control)]);
  return { name: file.suggestedFilename(), path: await file.path() };
}

export async function downloadedText(control: Locator): Promise<{ name: string; text: string }> {
  const { name, path } = await downloaded(control);
  return { name, text: await readFile(path, "utf8") };
}
