// Finds a form's parts by the words that the user sees.

import { type Locator, type Page, expect } from "@playwright/test";

type Scope = Page | Locator;

/** The group with the last name, inside those with the names before it. */
export function group(scope: Scope, ...names: string[]): Locator {
  return names.reduce<Scope>((outer, name) => outer.getByRole("group", { name, exact: true }).first(), scope) as Locator;
}

export function field(scope: Scope, label: string): Locator {
  const control = scope.getByLabel(label, { exact: true });
  return control.and(scope.locator("input, select, textarea")).filter({ visible: true }).first();
}

/** Types into text boxes and chooses in drop-downs, in the order given. */
export async function fill(scope: Scope, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) {
    const control = field(scope, label);
    if (await control.evaluate((element) => element.tagName === "SELECT")) await control.selectOption({ label: value });
    else await control.fill(value);
  }
}

/** Goes to a tab, and then to one of its sub-tabs. */
export async function goToTab(page: Page, name: string, subTab?: string): Promise<void> {
  await page.getByRole("tab", { name }).first().click();
  if (subTab) await page.getByRole("tabpanel", { name, exact: true }).getByRole("tab", { name: subTab }).click();
}

/** Opens a section or a card unless it is open, and gives it. */
export async function unfold(scope: Scope, name: string): Promise<Locator> {
  const fold = group(scope, name);
  const button = fold.getByRole("button").first();
  if ((await button.getAttribute("aria-expanded")) === "false") await button.click();
  return fold;
}

/** Presses "Add port" for `add(scope, "Port 1")`, fills the new row, and gives it. */
export async function add(scope: Scope, row: string, values: Record<string, string> = {}, button?: string): Promise<Locator> {
  const name = button ?? `Add ${row.replace(/ \d+$/, "").toLowerCase()}`;
  await scope.getByRole("button", { name, exact: true }).first().click();
  const added = group(scope, row);
  await fill(added, values);
  return added;
}

/** Presses Save, and gives the review dialog. */
export async function review(page: Page): Promise<Locator> {
  await page.getByRole("button", { name: "Save", exact: true }).click();
  return page.getByRole("dialog", { name: /^(Preview|Compare) YAML/ });
}

/** Saves, confirms, and waits for the object's page. */
export async function saveAndConfirm(page: Page): Promise<void> {
  await (await review(page)).getByRole("button", { name: "Confirm" }).click();
  await expect(page).not.toHaveURL(/\/(new|edit)(\?|$)/);
}

/** Adds a field of the schema, or a key, to the object that `scope` shows. */
export async function addField(scope: Locator, name: string): Promise<void> {
  const picker = scope.getByRole("combobox", { name: /^Add a (field|key)$/ }).last();
  await picker.fill(name);
  await picker.press("Enter");
}

/** What a text box suggests once it has the focus. */
export async function expectSuggestions(control: Locator, values: string[]): Promise<void> {
  await control.focus();
  await expect.poll(() => control.evaluate((input: HTMLInputElement) => [...input.list!.options].map((one) => one.value))).toEqual(values);
}
