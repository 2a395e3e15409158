// Copy buttons, where the browser's own clipboard API is of no use.

import type { FrameLocator, Page } from "@playwright/test";
import { IMAGE, pod } from "../harness";
import { launchOptions } from "../harness/browser";
import { SAME_SITE, expect, test } from "../harness/portal";

/** Loopback under a name that the browser does not trust, so that plain HTTP is no secure context. */
const HOST = "console.test";

test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args!, "--no-proxy-server", `--host-resolver-rules=MAP ${HOST} 127.0.0.1`] } });

/** Presses a button, and gives what a paste into the top page then brings. */
async function copied(page: Page, scope: Page | FrameLocator, what: string): Promise<string> {
  await scope.getByRole("button", { name: `Copy ${what}`, exact: true }).first().click();
  await expect(scope.getByText(`Copied ${what}`, { exact: true })).toBeVisible();
  const field = await page.evaluateHandle(() => {
    const field = document.body.appendChild(document.createElement("textarea"));
    field.onpaste = (event) => (field.dataset.pasted = event.clipboardData!.getData("text/plain"));
    return field;
  });
  await field.press("ControlOrMeta+v");
  return field.evaluate((field) => (field.remove(), field.dataset.pasted!));
}

test("a name, an image, addresses and a label are copied over plain HTTP", async ({ bareNs: ns, page, startKubridge }) => {
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 80 }] } };
  await ns.apply(pod("solo", { pod: { schedulerName: "none" } }), service);
  await ns.kubectl(["patch", "pod/solo", "--subresource=status", "-p", JSON.stringify({ status: { podIP: "fd00::7" } })]);
  const kubridge = await startKubridge({ flags: ["--allowed-hosts", HOST] });
  const open = (path: string) => page.goto(kubridge.url(path).replace("127.0.0.1", HOST) + new URL(kubridge.signInUrl).search);

  await open(ns.detailPath("pods", "solo"));
  expect(await page.evaluate(() => "clipboard" in navigator)).toBe(false);
  for (const value of ["solo", IMAGE, "fd00::7"]) expect(await copied(page, page, value)).toBe(value);
  expect(await copied(page, page, "app")).toBe("app=solo");

  await open(ns.detailPath("services", "web"));
  const { clusterIP } = (await ns.get("service/web")).spec;
  expect(await copied(page, page, clusterIP)).toBe(clusterIP);
});

test("a value is copied exactly in a portal's frame, and a Secret's only once it is revealed", async ({ bareNs: ns, page, startKubridge, startPortal }) => {
  const value = " <b>口令</b>\r\n\ttwo\n";
  const metadata = { name: "login" };
  await ns.apply(
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { note: `plain${value}` } },
    { apiVersion: "v1", kind: "Secret", metadata, data: { pin: Buffer.from(value).toString("base64") } },
  );
  const portal = await startPortal(SAME_SITE);
  const kubridge = await startKubridge({ flags: portal.flags });
  await kubridge.signIn(page);

  let frame = await portal.open(page, kubridge.url(""), ns.detailPath("configmaps", "login"));
  expect(await copied(page, frame, "the value of note")).toBe(`plain${value}`);

  frame = await portal.open(page, kubridge.url(""), ns.detailPath("secrets", "login"));
  const buttons = frame.getByRole("listitem", { name: "pin" }).getByRole("button");
  await expect(buttons).toHaveText(["Reveal"]);
  await buttons.click();
  expect(await copied(page, frame, "the value of pin")).toBe(value);
});
