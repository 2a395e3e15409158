// An operation's results, in a dialog or on a page.

import { randomUUID } from "node:crypto";
import type { Locator, Page } from "@playwright/test";
import type { Json } from "./cluster";
import { button } from "./page";

export const results = (scope: Page | Locator) => scope.getByRole("list", { name: "Results" }).getByRole("listitem");

/** The arguments of `run-action`, under a new id. */
export const action = (target: Json, request: Json): Json => ({ id: randomUUID(), target, request });

/** Confirms the restart of a list's whole page, and gives the dialog. */
export async function restartAll(page: Page): Promise<Locator> {
  await page.getByLabel("Select all on this page").check();
  await button(page, "Restart selected").click();
  await button(page.getByRole("dialog"), "Restart").click();
  return page.getByRole("dialog");
}

/** On the page of operations. */
export const openLatest = (page: Page, title: string) => page.getByRole("table").getByRole("link", { name: title, exact: true }).first().click();
