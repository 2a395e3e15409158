// The machine's own Firefox: `import { expect, test } from "../harness/firefox"`. Playwright cannot drive Firefox ESR, so
// Puppeteer does.

import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Browser, type Page, TargetType, launch } from "puppeteer-core";
import { type PageErrors, onPath } from "./browser";
import { test as base } from "./portal";
import { Listener } from "./relay";

export { expect } from "./index";

type Preferences = Record<string, string | number | boolean>;

/** What users have, and Puppeteer's profile relaxes. Cookie behaviour 5 is Total Cookie Protection. */
const USUAL_PROTECTION: Preferences = {
  "browser.contentblocking.features.standard": "",
  "network.cookie.cookieBehavior": 5,
  "dom.disable_open_during_load": true,
};

/** Sends all but loopback to the proxy on this port, with no way around it and no name look-ups. */
function loopbackOnly(proxyPort: number): Preferences {
  return {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": proxyPort,
    "network.proxy.no_proxies_on": "127.0.0.0/8",
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
  };
}

/** Firefox reports a CSP violation as an uncaught error. */
function watch(page: Page, errors: PageErrors): void {
  page.on("pageerror", (error) => errors.add(error instanceof Error ? (error.stack ?? error.message) : String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") errors.add(message.text());
  });
}

interface WorkerFixtures {
  /** The folder where Firefox saves files. */
  downloads: string;
  firefox: Browser;
}

interface TestFixtures {
  /** With cookies of its own. An error in it, in its frames or in a window that it opens fails the test. */
  tab: Page;
  /** Opens a path of the shared console in `tab`. */
  visit: (path: string) => Promise<void>;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  downloads: [
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "kubridge-downloads-"));
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  firefox: [
    async ({ downloads }, use) => {
      const proxy = new Listener(createServer());
      proxy.refusing = true;
      await proxy.listen();
      const home = mkdtempSync(join(tmpdir(), "kubridge-firefox-"));
      const firefox = await launch({
        browser: "firefox",
        executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
        // Firefox writes to its home even when it is given a profile.
        env: { PATH: process.env.PATH, HOME: home },
        defaultViewport: { width: 1440, height: 900 },
        timeout: 90_000,
        extraPrefsFirefox: {
          ...USUAL_PROTECTION,
          ...loopbackOnly(proxy.port),
          "browser.download.folderList": 2,
          "browser.download.dir": downloads,
          "browser.download.alwaysOpenPanel": false,
        },
      });
      await use(firefox);
      await firefox.close();
      proxy.close();
      rmSync(home, { recursive: true });
    },
    { scope: "worker" },
  ],
  tab: async ({ firefox, pageErrors, actionTimeout }, use, testInfo) => {
    const context = await firefox.createBrowserContext();
    context.on("targetcreated", (target) => {
      if (target.type() === TargetType.PAGE) void target.page().then((page) => watch(page!, pageErrors));
    });
    const tab = await context.newPage();
    tab.setDefaultTimeout(actionTimeout);
    await use(tab);
    if (testInfo.status !== testInfo.expectedStatus) await tab.screenshot({ path: testInfo.outputPath("failed.png") });
    await context.close();
  },
  visit: async ({ kubridge, tab }, use) => {
    // With the token, as a user comes, so that each request needs the origin key too.
    const { search } = new URL(kubridge.signInUrl);
    await use(async (path) => void (await tab.goto(kubridge.url(path) + (path.includes("?") ? search.replace("?", "&") : search))));
  },
});
