// Reads and works a page that Puppeteer drives.

import { expect } from "@playwright/test";
import { type Frame, type Page, TargetType } from "puppeteer-core";

type Scope = Page | Frame;

// Puppeteer's own selectors by accessible name break when a frame reloads during the wait.
const named = (name: string) => `[normalize-space()="${name}" or @aria-label="${name}"]`;

/** A selector for the text box with this label. */
export const field = (label: string) =>
  `::-p-xpath(//input[@aria-label="${label}" or @id=//label${named(label)}/@for or ancestor::label${named(label)}])`;

/** Polls the text of all that a CSS selector matches, joined by line breaks: `await expectText(tab, "h1").toBe("Pods")`. */
export function expectText(scope: Scope, selector: string) {
  const read = () => scope.evaluate((css) => [...document.querySelectorAll(css)].map((element) => element.textContent).join("\n"), selector);
  return expect.poll(read, { message: selector, intervals: [100] });
}

/** Presses a button once it is there and enabled. `within` is a CSS selector. */
export async function press(scope: Scope, name: string, within = "body"): Promise<void> {
  await scope.locator(`${within} ::-p-xpath(.//button${named(name)})`).click();
}

/** Replaces the text of a text box, key by key. */
export async function typeInto(scope: Scope, selector: string, text: string): Promise<void> {
  const box = await scope.locator(selector).waitHandle();
  await box.click({ count: 3 });
  await box.type(text);
}

/** The window that `action` opens from `page` or from one of its frames. */
export async function windowOf(page: Page, action: () => Promise<void>): Promise<Page> {
  const context = page.browserContext();
  const known = context.targets();
  const [target] = await Promise.all([context.waitForTarget((one) => one.type() === TargetType.PAGE && !known.includes(one)), action()]);
  return (await target.page())!;
}

/** The console's frames in a portal's page, in order. */
export async function framesOf(page: Page): Promise<Frame[]> {
  return Promise.all((await page.$$("iframe")).map((element) => element.contentFrame()));
}
