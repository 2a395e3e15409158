// A day's work inside a portal's frame, in a browser that blocks third-party cookies. A spec that calls it needs
// `test.use({ launchOptions: BLOCKING })`.

import { readFileSync } from "node:fs";
import { type LaunchOptions, type Page, expect } from "@playwright/test";
import { fullBrowser } from "./browser";
import { field } from "./form";
import type { IdentityProvider } from "./identity-provider";
import { daemonSet, script } from "./manifests";
import type { Namespace } from "./namespace";
import { DAEMON_SETS, activate, button, downloaded, windowOf } from "./page";
import type { Portal } from "./portal";
import { grant } from "./team";

/** `console.test` is 127.0.0.1 under a name, which a browser does not count as secure. */
export const BLOCKING: LaunchOptions = {
  ...fullBrowser,
  args: [...fullBrowser.args!, "--test-third-party-cookie-phaseout", "--host-resolver-rules=MAP console.test 127.0.0.1"],
};

interface PortalFixtures {
  page: Page;
  /** On the cluster with nodes. */
  ns: Namespace;
  /** The console has its `flags`. */
  portal: Portal;
  /** The console has its `config` and `env`. */
  provider: IdentityProvider;
}

/** Signs in by OIDC, edits a DaemonSet, opens a terminal and downloads a log. `address` includes the base path. */
export async function workInPortal(address: string, { page, ns, portal, provider }: PortalFixtures): Promise<void> {
  const person = provider.person(["operators"]);
  provider.allow(address);
  const pod = { nodeSelector: { "kubernetes.io/hostname": "node-1" } };
  await ns.apply(daemonSet("agent", { pod, container: script("echo I am $HOSTNAME; sleep 1d") }));
  await grant(ns, "edit", "oidc:operators", "Group");

  const frame = (await portal.open(page, address, ns.detailPath(DAEMON_SETS, "agent"))).locator("body");
  const signIn = button(frame, "Sign in with Test ID");
  await expect(signIn).toBeVisible();
  const thirdParty = await frame.evaluate(() => {
    document.cookie = "third_party=1; SameSite=None; Secure";
    return document.cookie;
  });
  expect(thirdParty, "the browser blocks third-party cookies").toBe("");
  const popup = await windowOf(signIn, activate);
  await provider.signIn(popup, person);
  await expect(frame.getByRole("heading", { name: "agent", level: 1 })).toBeVisible();
  await expect.poll(() => popup.isClosed()).toBe(true);

  await activate(button(frame, "Edit").first());
  await activate(frame.getByRole("tab", { name: "DaemonSet" }).first());
  await field(frame, "Revisions to keep").fill("3");
  await activate(button(frame, "Save"));
  await activate(button(frame.getByRole("dialog"), "Confirm"));
  await expect.poll(async () => (await ns.get("daemonset/agent")).spec.revisionHistoryLimit).toBe(3);

  await ns.ready("daemonset/agent");
  const [name] = await ns.names("pods");
  await activate(button(frame, "Logs / Terminal").first());
  const main = frame.getByRole("dialog").getByRole("group", { name: "main" });
  const terminal = await windowOf(main.getByRole("link", { name: "Terminal" }), activate);
  await expect(terminal.locator(".stream-status")).toContainText("Connected");
  await terminal.locator(".xterm-helper-textarea").focus();
  await terminal.keyboard.type("echo $((6 * 7)) >/tmp/answer\n");
  await expect.poll(() => ns.kubectl(["exec", name, "--", "sh", "-c", "cat /tmp/answer || true"])).toBe("42\n");
  const logs = await windowOf(main.getByRole("link", { name: "Follow logs" }), activate);
  await expect(logs.getByRole("log")).toHaveText(`I am ${name}`);
  const files = await windowOf(main.getByRole("link", { name: "Files" }), activate);
  await expect(files.getByRole("link", { name: "etc" })).toBeVisible();
  await Promise.all([terminal, logs, files].map((window) => window.close()));

  const log = await downloaded(button(main, "Download logs"), activate);
  expect(readFileSync(log.path, "utf8")).toBe(`I am ${name}\n`);
}
