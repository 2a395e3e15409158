// Checks what is on the screen against WCAG 2.1 AA. A finding fails the test at its end, so that one run names them all.

import { AxeBuilder } from "@axe-core/playwright";
import { type Locator, type Page, expect } from "@playwright/test";
import { move } from "./page";

const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
/** The only rules whose outcome a theme can change. */
const OF_COLOUR = ["color-contrast", "link-in-text-block"];

export class Axe {
  constructor(private readonly page: Page) {}

  /** Goes to a page as the Back button would, which spares loading the app again, and checks its content. */
  async visit(url: string, ...awaited: (string | Locator)[]): Promise<void> {
    await move(this.page, url);
    for (const part of awaited) {
      await expect((typeof part === "string" ? this.page.getByRole("main").getByText(part) : part).filter({ visible: true }).first()).toBeVisible();
    }
    await this.check(url, "main");
  }

  /** Opens a dialog by keyboard and checks it, with its folds open. The focus must enter it and come back. */
  async dialog(opener: Locator, { awaited, backTo = opener }: { awaited?: string; backTo?: Locator } = {}): Promise<void> {
    const dialog = this.page.getByRole("dialog");
    await expect(opener).toBeEnabled();
    await opener.press("Enter");
    await expect(awaited ? dialog.locator(awaited).first() : dialog).toBeVisible();
    const name = `the dialog ${await dialog.getAttribute("aria-label")}`;
    await dialog.locator("details").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
    await this.check(name, "dialog[open]");
    expect.soft(await dialog.evaluate((element) => element.contains(document.activeElement)), `the focus is in ${name}`).toBe(true);
    await this.page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
    await expect.soft(backTo, `the focus returns from ${name}`).toBeFocused();
  }

  /** In light and in dark, once nothing is loading. */
  async check(name: string, part = "html"): Promise<void> {
    await expect(this.page.locator(part).locator(".loading:visible")).toHaveCount(0);
    for (const theme of ["light", "dark"]) {
      await this.page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
      // Left alone, each run would send axe's megabyte of source again, and open a page that only foreign frames need.
      const axeSource = (await this.page.evaluate(() => "axe" in window)) ? ";" : undefined;
      const axe = new AxeBuilder({ page: this.page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"], preload: false }).include(part);
      const { violations } = await (theme === "light" ? axe.withTags(WCAG) : axe.withRules(OF_COLOUR)).analyze();
      const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
      expect.soft(found, `${name}, ${theme}`).toEqual([]);
    }
  }
}
