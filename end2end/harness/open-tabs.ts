// What someone has open when a fault strikes: a list of DaemonSets, and a form with a draft.

import { type Locator, type Page, expect } from "@playwright/test";
import { field, fill, goToTab, review } from "./form";
import { idleDaemonSet } from "./manifests";
import { type Namespace, uniqueName } from "./namespace";
import { DAEMON_SETS, button, cacheStatus, rowNames } from "./page";

const EDITED = "Minimum ready time (s)";

export class OpenTabs {
  private loads = 0;
  private extra = uniqueName("extra");

  private constructor(
    private readonly ns: Namespace,
    readonly list: Page,
    readonly form: Page,
  ) {}

  /** `base` is the console's URL with its base path, and the page's browser is signed in. */
  static async open(page: Page, base: string, ns: Namespace): Promise<OpenTabs> {
    const tabs = new OpenTabs(ns, page, await page.context().newPage());
    await ns.apply(idleDaemonSet("agent"), idleDaemonSet(tabs.extra));
    await tabs.list.goto(base + ns.listPath(DAEMON_SETS));
    await tabs.form.goto(`${base}${ns.detailPath(DAEMON_SETS, "agent")}/edit`);
    for (const tab of [tabs.list, tabs.form]) tab.on("load", () => (tabs.loads += 1));
    await goToTab(tabs.form, "DaemonSet");
    await fill(tabs.form, { [EDITED]: "5" });
    await tabs.expectCurrent();
    return tabs;
  }

  get dialog(): Locator {
    return this.form.getByRole("dialog");
  }

  /** Someone else deletes one DaemonSet and makes another. */
  async changeCluster(): Promise<void> {
    await this.ns.kubectl(`delete daemonset/${this.extra}`);
    this.extra = uniqueName("extra");
    await this.ns.apply(idleDaemonSet(this.extra));
  }

  async expectStale(): Promise<void> {
    await expect(cacheStatus(this.list)).toContainText("Stale since");
    await expect(rowNames(this.list)).toHaveCount(2);
  }

  /** The list equals kubectl's with no reload, and the draft is still there. */
  async expectCurrent(): Promise<void> {
    await expect(rowNames(this.list)).toHaveText(await this.ns.names(DAEMON_SETS));
    await expect(cacheStatus(this.list)).toHaveText("Live");
    await expect(field(this.form, EDITED)).toHaveValue("5");
    expect(this.loads, "reloads").toBe(0);
  }

  /** Goes as far as the question before the write. */
  async review(): Promise<void> {
    await expect(button(await review(this.form), "Confirm")).toBeEnabled();
  }

  async expectConfirmToFail(words: string): Promise<void> {
    await button(this.dialog, "Confirm").click();
    await expect(this.dialog.getByRole("alert")).toContainText(words);
  }

  /** Nothing was written behind the user's back, and the draft is written now. */
  async expectConfirmToSave(seconds = 5): Promise<void> {
    expect((await this.ns.get("daemonset/agent")).metadata.generation).toBe(1);
    await button(this.dialog, "Confirm").click();
    await expect(this.form).not.toHaveURL(/\/edit$/);
    expect(await this.ns.get("daemonset/agent")).toMatchObject({ metadata: { generation: 2 }, spec: { minReadySeconds: seconds } });
  }
}
