// A shared console: the three ways in, the end of a sign-in, and keeping users apart.

import { once } from "node:events";
import { type IncomingMessage, get, request as send } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { type Json, type Namespace, expect, idleDaemonSet, script, test, warning } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { field, fill, goToTab, saveAndConfirm } from "../harness/form";
import { action } from "../harness/operations";
import { DAEMON_SETS, button, connection, openMenu, region, rowNames, windowOf } from "../harness/page";
import { call, hiding } from "../harness/settings";
import { IdentityProvider, Team, firstPassword, grant } from "../harness/team";
import { beginTransfers } from "../harness/transfers";

const identity = (page: Page) => region(page, "Who you are to Kubernetes");
const again = (page: Page) => page.getByRole("dialog", { name: "Sign in again" });

test("an administrator makes an account, whose user chooses a password and learns what to ask for", async ({
  page, newBrowser, startKubridge, bareNs: ns,
}) => {
  await ns.apply(idleDaemonSet("agent"));
  const team = await Team.start(startKubridge, undefined, { contexts: [ns.cluster.admin] });
  expect(team.kubridge.signInUrl).not.toContain("token");
  await team.open(page, "/settings/users");
  await button(page, "New account").click();
  await fill(page, { "User name": " Dev ", Groups: "ops，system:masters" });
  await button(page, "Confirm").click();
  await expect(page.getByRole("alert")).toContainText("“system:masters” is refused");
  await fill(page, { Groups: 'ops， <b>"运维"' });
  await button(page, "Confirm").click();
  const generated = await field(page, "One-time password").inputValue();
  await button(page, "Done").click();
  await expect(page.getByRole("row", { name: "local:dev" })).toContainText('local:<b>"运维"local:ops');

  const dev = await newBrowser();
  await dev.goto(team.kubridge.url("/"));
  await fill(dev, { "User name": "dev", Password: "a guess" });
  await button(dev, "Sign in").click();
  await expect(dev.getByRole("alert")).toContainText("The user name or the password is wrong.");
  await fill(dev, { Password: generated });
  await dev.keyboard.press("Enter");
  await fill(dev, { "New password": "my very own phrase", "Repeat the new password": "my very own phrase" });
  await dev.keyboard.press("Enter");

  await expect(identity(dev)).toContainText("local:dev");
  await dev.getByRole("combobox", { name: "For" }).selectOption({ label: 'The group local:<b>"运维"' });
  await fill(dev, { "In namespace": ns.name });
  await ns.kubectl("apply -f -", await field(dev, "RoleBinding").inputValue());
  await dev.goto(team.kubridge.url(ns.listPath(DAEMON_SETS)));
  await expect(rowNames(dev)).toHaveText(["agent"]);
  for (const name of ["users", "save-menu"]) await expect(call(dev, team.kubridge, name, hiding("/resources/pods"))).rejects.toThrow("Only an administrator");

  await button(dev, "User: local:dev").click();
  await dev.locator("#user-menu").getByRole("link", { name: "My account" }).click();
  await button(dev, "Change password").click();
  await fill(dev, { "Current password": "my very own phrase", "New password": "a still better one", "Repeat the new password": "a still better one" });
  await button(dev, "Confirm").click();
  await expect(dev.getByText("Your password is changed")).toBeVisible();
  const [{ name, value }] = await dev.context().cookies();
  await button(dev, "User: local:dev").click();
  await button(dev, "Sign out").click();
  await expect(dev.getByRole("heading", { name: "Sign in" })).toBeVisible();
  const kept = await fetch(team.kubridge.url("/api/stream"), { headers: { cookie: `${name}=${value}` } });
  expect(kept.status, "a copy of the cookie is worth nothing").toBe(401);

  const attempt = async (password: string) =>
    (await dev.request.post(team.kubridge.url("/sign-in/password"), { data: { name: "dev", password } })).status();
  expect(await attempt("a still better one")).toBe(200);
  for (let guess = 0; guess < 5; guess += 1) expect(await attempt("my very own phrase")).toBe(401);
  await team.kubridge.stop();
  const printed = team.kubridge.output.length;
  await team.kubridge.start();
  expect(await attempt("a still better one"), "the limit outlives a restart").toBe(429);
  expect(firstPassword(team.kubridge.output.slice(printed))).toBeUndefined();
  expect(team.kubridge.output).not.toMatch(new RegExp(`${generated}|own phrase`));
});

test("an administrator edits, disables, resets and removes an account", async ({ page, request, startKubridge }) => {
  const team = await Team.start(startKubridge, undefined, { contexts: [] });
  const dev = await team.account({ groups: ["ops"] });
  const attempt = (password: string) => request.post(team.kubridge.url("/sign-in/password"), { data: { name: dev.name, password } });
  const who = async () => (await request.post(team.kubridge.url("/api/console"), { data: {} })).json();
  await team.signIn(request, dev);
  await team.open(page, "/settings/users");
  const row = page.getByRole("row", { name: dev.user });
  const confirm = async (action: string) => {
    await button(row, action).click();
    await button(page, "Confirm").click();
  };

  await button(row, "Edit").click();
  await expect(field(page, "Groups")).toHaveValue("ops");
  await fill(page, { Groups: "ops, qa" });
  await page.getByRole("checkbox", { name: "Administrator" }).check();
  await button(page, "Confirm").click();
  await expect(row).toContainText("local:qa");
  expect((await who()).user).toEqual({ name: dev.user, groups: ["local:ops", "local:qa"], administrator: true });

  await confirm("Disable");
  await expect(row).toContainText("Disabled");
  expect((await who()).kind).toBe("SignedOut");
  await expect(await attempt(dev.password)).not.toBeOK();
  await confirm("Enable");
  await expect(row).toContainText("Active");
  await team.signIn(request, dev);

  await confirm("Reset password");
  const generated = await field(page, "One-time password").inputValue();
  await button(page, "Done").click();
  expect((await who()).kind).toBe("SignedOut");
  expect([(await attempt(dev.password)).status(), (await attempt(generated)).status()]).toEqual([401, 200]);

  await confirm("Remove");
  await expect(row).toBeHidden();
  expect((await attempt(generated)).status()).toBe(401);
  await expect(page.getByRole("row", { name: team.admin.user }).locator("td.last").getByRole("button")).toHaveText(["Edit"]);
});

test("an OIDC sign-in keeps the deep link, and one that ends under a half-filled form keeps the draft", async ({
  page, startKubridge, bareNs: ns,
}) => {
  const provider = await IdentityProvider.start();
  try {
    const [person, reserved] = [provider.person(["ops"]), provider.person(["system:masters"])];
    await Promise.all([ns.apply(idleDaemonSet("agent")), grant(ns, "edit", "oidc:ops", "Group")]);
    const signIn = { local: {}, oidc: provider.config };
    const { kubridge } = await Team.start(startKubridge, signIn, { env: provider.env });
    provider.allow(kubridge.url(""));
    const [form, sso] = [kubridge.url(`${ns.detailPath(DAEMON_SETS, "agent")}/edit?theme=dark`), "Sign in with Test ID"];

    await page.goto(kubridge.url("/sign-in/oidc/callback?state=made-up&code=made-up"));
    await expect(page.getByRole("alert")).toContainText("began in another browser");
    await page.goto(form);
    await page.getByRole("link", { name: sso }).click();
    await provider.signIn(page, reserved);
    await expect(page.getByRole("alert")).toContainText("“system:masters” is refused");
    await page.context().clearCookies();
    await page.getByRole("link", { name: sso }).click();
    await provider.signIn(page, person);
    await expect(button(page, `User: ${person.user}`)).toBeVisible();
    expect(page.url()).toBe(form);
    await goToTab(page, "DaemonSet");
    await fill(page, { "Revisions to keep": "3" });

    await page.request.post(kubridge.url("/api/sign-out"));
    await expect(again(page)).toBeVisible();
    await windowOf(button(again(page), sso));
    await expect(again(page)).toBeHidden();
    await expect(field(page, "Revisions to keep")).toHaveValue("3");
    await saveAndConfirm(page);
    expect((await ns.get("daemonset/agent")).spec.revisionHistoryLimit).toBe(3);
  } finally {
    provider.close();
  }
});

test("a sign-in expires, and its open stream with it", async ({ startKubridge }) => {
  const team = await Team.start(startKubridge, { local: {}, lifetime: "5s" });
  const headers = { cookie: await team.cookieOf(team.admin) };
  const stream = () => fetch(team.kubridge.url("/api/stream"), { headers });
  expect(await (await stream()).text()).toContain("Heartbeat");
  expect((await stream()).status).toBe(401);
});

test("revoking a sign-in on one replica ends its list, log, terminal and transfers on another", async ({
  page, newBrowser, startKubridge, ns,
}) => {
  const [box, team] = await Promise.all([BusyboxPod.start(ns, { container: script("echo hello; sleep 1d") }), Team.start(startKubridge)]);
  const dev = await team.account();
  await grant(ns, "edit", dev.user);
  // Two processes on one database.
  const data = join(team.kubridge.folder, "data");
  const other = await Team.start(startKubridge, undefined, { dataDir: data });
  await team.signIn(page, dev);
  const [logs, terminal] = [await page.context().newPage(), await page.context().newPage()];
  const sockets = [logs, terminal].map((window) => window.waitForEvent("websocket"));
  await page.goto(other.kubridge.url(ns.listPath("pods")));
  await Promise.all([logs.goto(other.kubridge.url(box.page("logs"))), terminal.goto(other.kubridge.url(box.page("terminal")))]);
  await expect(rowNames(page)).toHaveText(["box"]);
  await expect(logs.getByRole("log")).toHaveText("hello");
  await expect(terminal.locator(".stream-status")).toContainText("Connected");
  const cutShort = await beginTransfers(other.kubridge, box, await team.cookieOf(dev));

  const admin = await newBrowser();
  await team.open(admin, "/settings/users");
  await admin.getByRole("row", { name: dev.user }).getByRole("button", { name: "Sign-ins" }).click();
  await button(admin, "Revoke all").click();
  await button(admin, "Confirm").click();
  const closed = async () => (await Promise.all(sockets)).map((socket) => socket.isClosed());
  await expect.poll(closed, { timeout: 10_000 }).toEqual([true, true]);
  expect((await cutShort()).kind).toBe("SignedOut");
  await fill(again(page), { Password: dev.password });
  await button(again(page), "Sign in").click();
  await expect(connection(page)).toHaveText("Connected");
});

test("two users on one cache see only their own, and a removed RoleBinding ends what is open within 30 s", async ({
  page, newBrowser, startKubridge, newNamespace, main,
}) => {
  const [team, red, blue] = await Promise.all([Team.start(startKubridge), newNamespace(main), newNamespace(main)]);
  const furnish = (ns: Namespace, names: string[]) => {
    const about = { apiVersion: "v1", kind: "ServiceAccount", name: "default", namespace: ns.name };
    return ns.apply(...names.flatMap((name) => [idleDaemonSet(name), { ...warning(name, about, 1), message: `about ${name}` }]));
  };
  const [one, two, box] = await Promise.all([
    team.account(), team.account(), BusyboxPod.start(red, { container: script("echo hello; sleep 1d") }),
    furnish(red, ["red-1"]), furnish(blue, ["blue-1", "blue-2"]),
  ]);
  await Promise.all([grant(red, "edit", one.user), grant(blue, "view", two.user)]);
  const other = await newBrowser();
  const both = new URLSearchParams([["cluster", main.id], ["namespace", red.name], ["namespace", blue.name]]).toString();
  await Promise.all([team.open(page, `/resources/${DAEMON_SETS}?${both}`, one), team.open(other, `/resources/${DAEMON_SETS}?${both}`, two)]);
  await expect(rowNames(page)).toHaveText(["red-1"]);
  await expect(rowNames(other)).toHaveText(["blue-1", "blue-2"]);
  await expect(await openMenu(other, "Namespace")).toContainText("The namespaces cannot be listed");

  // What is sent, and not only what is drawn. The second user's own watches have warmed the cache by now.
  const list = (resource: string, namespaces: string[], search = "") => ({ List: { resource, clusters: [main.id], namespaces, search, size: 50 } });
  const asked = [red.name, blue.name];
  const topics = [
    list(DAEMON_SETS, asked), list("events", asked, "-1"), { Overview: [main.id, asked, true] },
    list(DAEMON_SETS, asked, "blue"), list(DAEMON_SETS, []), list("events", []), list("namespaces", []),
    { Problems: { clusters: [main.id], namespaces: asked, size: 25 } },
    { Object: { cluster: main.id, resource: DAEMON_SETS, namespace: blue.name, name: "blue-2" } },
  ];
  const url = team.kubridge.url(`/api/stream?${new URLSearchParams({ topics: JSON.stringify(topics) }).toString()}`);
  const theirs = await settled(url, await team.cookieOf(two), topics.length);
  const ours = await settled(url, await team.cookieOf(one), topics.length);
  const totals = (answers: Json[]) => [0, 3, 4, 5, 6].map((index) => answers[index].Ok.total);
  expect([totals(ours), totals(theirs)]).toEqual([[1, 0, 0, 0, 0], [2, 2, 0, 0, 0]]);
  expect(ours.pop().Err.kind).toBe("Forbidden");
  for (const [answers, own, foreign] of [[ours, "red-1", "blue-"], [theirs, "blue-1", "red-1"]] as const) {
    for (const index of [1, 2]) expect(JSON.stringify(answers[index])).toContain(`about ${own}`);
    expect(JSON.stringify(answers[7].Ok.hints)).toContain(own);
    expect(JSON.stringify(answers)).not.toContain(foreign);
  }

  const [logs, terminal] = [await page.context().newPage(), await page.context().newPage()];
  await Promise.all([logs.goto(team.kubridge.url(box.page("logs"))), terminal.goto(team.kubridge.url(box.page("terminal")))]);
  await expect(logs.getByRole("log")).toHaveText("hello");
  await expect(terminal.locator(".stream-status")).toContainText("Connected");
  const cutShort = await beginTransfers(team.kubridge, box, await team.cookieOf(one));
  await red.kubectl("delete rolebindings --all");
  await Promise.all([
    expect(rowNames(page)).toHaveCount(0, { timeout: 30_000 }),
    expect(logs.getByText("pods/log").first()).toBeVisible({ timeout: 30_000 }),
    expect(terminal.getByText("pods/exec").first()).toBeVisible({ timeout: 30_000 }),
  ]);
  expect((await cutShort()).message.en).toContain("pods/exec");
  const closings = async () => (await team.call("audit", { search: { words: "close-terminal", page: 0 } })).records;
  await expect.poll(closings).toMatchObject([{ who: one.user, outcome: "Forbidden", detail: expect.stringContaining("may still be running") }]);
  await expect(rowNames(other)).toHaveText(["blue-1", "blue-2"]);
});

test("identity headers count only from the proxy's address, and Impersonate headers never", async ({ startKubridge, bareNs: ns }) => {
  await ns.apply(idleDaemonSet("agent"));
  const proxy = { addresses: ["127.0.0.5"], "user-header": "X-User", "groups-header": "X-Groups" };
  const { kubridge } = await Team.start(startKubridge, { proxy });
  const ask = (localAddress: string, name: string, headers: Record<string, string>, data: Json = {}) =>
    new Promise<Json>((resolve, reject) => {
      const options = { method: "POST", localAddress, agent: false, headers: { "content-type": "application/json", ...headers } };
      send(kubridge.url(`/api/${name}`), options, (reply) => resolve(json(reply))).on("error", reject).end(JSON.stringify(data));
    });
  const dev = { "x-user": "dev", "x-groups": "ops, qa" };
  expect((await ask("127.0.0.5", "console", dev)).user).toEqual({ name: "proxy:dev", groups: ["proxy:ops", "proxy:qa"], administrator: false });
  expect((await ask("127.0.0.1", "console", { ...dev, "x-forwarded-for": "127.0.0.5" })).kind).toBe("SignedOut");
  expect((await ask("127.0.0.5", "console", { "x-user": "system:admin" })).message.en).toContain("is refused");

  const { uid } = (await ns.get("daemonset/agent")).metadata;
  const target = { object: { cluster: ns.cluster.id, resource: DAEMON_SETS, namespace: ns.name, name: "agent" }, uid };
  const remove = (headers: Record<string, string>) => ask("127.0.0.5", "run-action", headers, action(target, { Delete: "Background" }));
  const refusal = await remove({ ...dev, "impersonate-user": "admin", "impersonate-group": "system:masters" });
  expect(refusal.detail, "the API server's own words").toContain('User "proxy:dev" cannot');
  expect(await ns.names("daemonsets")).toEqual(["agent"]);
  await grant(ns, "edit", "proxy:qa", "Group");
  await expect.poll(() => remove(dev).then(() => ns.names("daemonsets"))).toEqual([]);
});

/** A stream's answer to each topic, once none of them is still syncing. The third is an overview. */
async function settled(url: string, cookie: string, topics: number): Promise<Json[]> {
  const answers = new Map<number, Json>();
  const [reply] = (await once(get(url, { headers: { cookie }, agent: false }), "response")) as [IncomingMessage];
  for await (const line of createInterface(reply)) {
    const answer = line.startsWith("data:") && JSON.parse(line.slice(5)).Answer;
    if (answer) answers.set(answer[0], answer[1]);
    // A tally that is forbidden in one namespace does not tell that it is syncing in the other.
    const hasWarnings = answers.get(2)?.Ok.sections[1].rows.length > 0;
    if (answers.size === topics && hasWarnings && !/"Syncing"|"is_syncing":true/.test(JSON.stringify([...answers]))) break;
  }
  reply.destroy();
  return Array.from({ length: topics }, (_, index) => answers.get(index));
}
