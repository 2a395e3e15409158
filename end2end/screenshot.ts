// Saves a picture of a page of the debug build, on the test clusters: `./x screenshot`.

import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { PageErrors, launchOptions } from "./harness/browser";
import { bareCluster, mainCluster } from "./harness/cluster";
import { Kubridge } from "./harness/kubridge";

const USAGE = "usage: screenshot PATH FILE.png [--dark] [--zh] [--size 1440x900] [--click SELECTOR]… [--wait SELECTOR]";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dark: { type: "boolean" },
    zh: { type: "boolean" },
    size: { type: "string", default: "1440x900" },
    click: { type: "string", multiple: true, default: [] },
    wait: { type: "string", default: "h1" },
    help: { type: "boolean" },
  },
});
if (values.help || positionals.length !== 2) {
  console.error(USAGE);
  process.exit(2);
}

const kubridge = await new Kubridge({ contexts: [mainCluster().admin, bareCluster().admin] }).start();
const browser = await chromium.launch(launchOptions);
try {
  const [width, height] = values.size.split("x").map(Number);
  const page = await browser.newPage({
    viewport: { width, height },
    colorScheme: values.dark ? "dark" : "light",
    locale: values.zh ? "zh-CN" : "en-US",
  });
  const errors = new PageErrors();
  errors.watch(page.context());
  await kubridge.open(page, positionals[0]);
  for (const selector of values.click) await page.locator(selector).first().click();
  await page.locator(values.wait).first().waitFor();
  // The live stream never lets the network go idle, so wait for the page to stop changing.
  await page.evaluate(
    () =>
      new Promise((settled) => {
        setTimeout(settled, 8000);
        let quiet = setTimeout(settled, 1500);
        new MutationObserver(() => {
          clearTimeout(quiet);
          quiet = setTimeout(settled, 900);
        }).observe(document.body, { subtree: true, childList: true });
      }),
  );
  await page.screenshot({ path: positionals[1] });
  for (const error of errors.unexpected()) console.error(error);
} finally {
  await browser.close();
  await kubridge.remove();
}
