// The main paths in Firefox. The other specs test each of them in depth, in Chromium.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { IMAGE, deployment, idleDaemonSet, pod, script } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { expect, test } from "../harness/firefox";
import { expectText, field, framesOf, press, typeInto, windowOf } from "../harness/firefox-page";
import { DAEMON_SETS } from "../harness/page";
import { IdentityProvider, Team, grant } from "../harness/team";

const PROBLEMS = "[aria-label=Problems] > li";
const ROWS = "table.list-table a.name";
const DIALOG = "dialog[open]";
const CHANGED_LINE = `${DIALOG} .line-insert`;
/** The console offers a frame its ordinary cookie too, which is of use only in a portal of the same site. */
const REFUSED_COOKIE = /Cookie “kubridge_(probe|[0-9a-f]+)” has been rejected because it is in a cross-site context/;

test("a problem shows on the home page, and is mended in the form after a review", async ({ ns, tab, visit }) => {
  const missing = "local.test/missing:1";
  await ns.apply(deployment("web", { container: { image: missing } }));
  await visit(`/?cluster=main&namespace=${ns.name}`);
  await expectText(tab, PROBLEMS).toContain(missing);
  await tab.locator("nav a[href*='/problems']").click();
  await expectText(tab, "h1").toContain("Problems");
  await expectText(tab, PROBLEMS).toContain(missing);

  await press(tab, "Edit the image");
  await typeInto(tab, "input:focus", IMAGE);
  await press(tab, "Save");
  await tab.waitForSelector(CHANGED_LINE);
  await expectText(tab, `${DIALOG} .editor.modified .view-line`).toContain(IMAGE);
  await press(tab, "Confirm", DIALOG);
  await expectText(tab, ".page-header > .status").toBe("Healthy");
  expect((await ns.get("deployment/web")).spec.template.spec.containers[0].image).toBe(IMAGE);
});

test("a list follows the cluster, and the YAML editor saves what is typed", async ({ bareNs: ns, tab, visit }) => {
  await visit(ns.listPath("configmaps", { q: "settings" }));
  await expectText(tab, "[aria-label='Cache status']").toBe("Live");
  await ns.kubectl("create configmap settings");
  await expectText(tab, ROWS).toBe("settings");

  await press(tab, "YAML");
  await expectText(tab, `${DIALOG} .view-line`).toContain("ConfigMap");
  await tab.focus(`${DIALOG} textarea.inputarea`);
  await tab.keyboard.down("Control");
  await tab.keyboard.press("End");
  await tab.keyboard.up("Control");
  await tab.keyboard.type("immutable: true");
  await press(tab, "Save", DIALOG);
  await tab.waitForSelector(CHANGED_LINE);
  await press(tab, "Confirm", DIALOG);
  await expect.poll(async () => (await ns.get("configmap/settings")).immutable).toBe(true);
});

test("a container's logs, terminal and files work", async ({ downloads, ns, tab, visit }, testInfo) => {
  const box = await BusyboxPod.start(ns, { container: script("echo started; sleep 1d") });
  await visit(box.page("logs"));
  await expectText(tab, "[role=log]").toBe("started");
  await box.log("echo 启动");
  await expectText(tab, "[role=log]").toContain("启动");

  await visit(box.page("terminal"));
  await expectText(tab, ".stream-status").toContain("Connected");
  await tab.type(".xterm-helper-textarea", "echo is $((6 * 7)) | tee /tmp/answer\n");
  await expectText(tab, ".xterm-rows").toMatch(/is\s42/);

  await visit(box.page("files", { path: "/tmp" }));
  await press(tab, "Download", "tbody");
  const saved = join(downloads, "answer");
  await expect.poll(() => existsSync(saved) && readFileSync(saved, "utf8")).toBe("is 42\n");
  writeFileSync(testInfo.outputPath("notes"), "from Firefox");
  await (await tab.$("input[type=file]"))!.uploadFile(testInfo.outputPath("notes"));
  await expectText(tab, "tbody .file-name").toBe("answer\nnotes");
  expect(await box.sh("cat /tmp/notes")).toBe("from Firefox");
});

test("the inventory shows a node's devices and who holds them", async ({ bare, bareNs: ns, tab, visit }) => {
  const resource = `${ns.name}.test/gpu`;
  const room = { pods: "10", [resource]: "4" };
  const status = { capacity: room, allocatable: room, conditions: [{ type: "Ready", status: "True" }] };
  await ns.apply(
    pod("holder", { pod: { nodeName: ns.name }, container: { resources: { limits: { [resource]: "2" } } } }),
    { apiVersion: "v1", kind: "Node", metadata: { name: ns.name }, status },
  );
  try {
    await visit(`/devices?${new URLSearchParams({ cluster: bare.id, class: resource })}`);
    await expectText(tab, `li[aria-label="${resource}"]`).toMatch(new RegExp(`Partly free.*2 of 4.*${ns.name}/holder`));
  } finally {
    await ns.kubectl(`delete node ${ns.name}`);
  }
});

test("under Total Cookie Protection, a user signs in to another site's frames by OIDC and works there", async ({
  ns, pageErrors, startKubridge, startPortal, tab,
}) => {
  pageErrors.allow(REFUSED_COOKIE);
  const [portal, provider] = await Promise.all([startPortal(), IdentityProvider.start()]);
  try {
    const [{ kubridge }] = await Promise.all([
      Team.start(startKubridge, { oidc: provider.config }, { flags: portal.flags, env: provider.env }),
      ns.apply(idleDaemonSet("agent")),
      BusyboxPod.start(ns, { container: script("echo started; sleep 1d") }),
      grant(ns, "edit", "oidc:operators", "Group"),
    ]);
    provider.allow(kubridge.url(""));
    await tab.goto(kubridge.url("/healthz"));
    const setCookie = (name: string) => `document.cookie = "${name}=1; Path=/; SameSite=None; Secure"; document.cookie`;
    expect(await tab.evaluate(setCookie("in_tab"))).toBe("in_tab=1");

    await tab.goto(portal.url(kubridge.url(""), [ns.detailPath(DAEMON_SETS, "agent"), ns.detailPath("pods", "box")]));
    const [agent, box] = await framesOf(tab);
    expect(await agent.evaluate(setCookie("in_frame")), "the frame has a cookie jar of its own").toBe("in_frame=1");
    const popup = await windowOf(tab, () => press(agent, "Sign in with Test ID"));
    await typeInto(popup, "input[name=login]", `${provider.person(["operators"]).login}\n`);
    await agent.waitForSelector("h1::-p-text(agent)");
    await box.waitForSelector("h1::-p-text(box)");
    await expect.poll(() => popup.isClosed()).toBe(true);

    await press(agent, "Edit");
    await agent.locator("[role=tab]::-p-text(DaemonSet)").click();
    await typeInto(agent, field("Revisions to keep"), "3");
    await press(agent, "Save");
    await agent.waitForSelector(CHANGED_LINE);
    await press(agent, "Confirm", DIALOG);
    await expect.poll(async () => (await ns.get("daemonset/agent")).spec.revisionHistoryLimit).toBe(3);
    await expectText(agent, "h1").toBe("agent");
    await press(tab, "Pods");
    await expectText(tab, "section:first-child output").toBe("/resources/pods");

    const logs = await windowOf(tab, () => box.locator("a[aria-label='Logs of main']").click());
    await logs.waitForSelector("[role=log]");
    await expectText(logs, "[role=log]").toBe("started");
  } finally {
    provider.close();
  }
});

// Typing in the console's own window can make Firefox change the cookie jar of the frame that opened it.
test("a frame that was signed in by password stays signed in when the portal is reloaded", async ({ pageErrors, startKubridge, startPortal, tab }) => {
  pageErrors.allow(REFUSED_COOKIE);
  const portal = await startPortal();
  const { admin, kubridge } = await Team.start(startKubridge, undefined, { flags: portal.flags });
  await tab.goto(portal.url(kubridge.url(""), "/settings/account"));
  const [frame] = await framesOf(tab);
  const popup = await windowOf(tab, () => press(frame, "Sign in with a password"));
  await typeInto(popup, field("User name"), admin.name);
  await typeInto(popup, field("Password"), `${admin.password}\n`);
  await frame.waitForSelector("h1::-p-text(My account)");
  await expectText(frame, "main").toContain(admin.user);
  await tab.reload();
  await expectText((await framesOf(tab))[0], "main").toContain(admin.user);
});
