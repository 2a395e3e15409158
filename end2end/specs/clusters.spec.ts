// Importing, marking and removing clusters, and the audit log.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import type { Locator, Page } from "@playwright/test";
import { expect, idleDaemonSet, test } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { DAEMON_SETS, button, connection, openMenu, row } from "../harness/page";
import { Listener, splice } from "../harness/relay";
import { call, flattened, hiding, importing, importingFile, marking, tableRows, traces } from "../harness/settings";
import { Team, grant } from "../harness/team";
import { beginTransfers } from "../harness/transfers";

const marks = (scope: Page | Locator) => scope.getByRole("note", { name: "Marks" });

test("a console without a kubeconfig imports a cluster, marks it, renews it and removes it", async ({
  bareNs: ns, page, context, startKubridge,
}) => {
  await ns.apply(idleDaemonSet("agent"));
  const { admin } = ns.cluster;
  const kubridge = await startKubridge({ contexts: [] });
  await kubridge.open(page, "/");
  await expect(page).toHaveURL(kubridge.url("/settings/clusters"));
  await button(page, "Import a cluster").click();
  const dialog = page.getByRole("dialog");

  const plugin = { ...admin, id: "by-plugin", user: { exec: { command: "never-run" } } };
  const fromPowerShell = Buffer.from(`\ufeff${flattened([plugin, admin])}`.replaceAll("\n", "\r\n"), "utf16le");
  await dialog.getByLabel("Or choose a file").setInputFiles({ name: "config", mimeType: "text/plain", buffer: fromPowerShell });
  await expect(dialog.getByRole("alert")).toContainText("logs in through “exec”");
  await dialog.getByLabel("Context").selectOption(admin.id);
  await expect(dialog.getByLabel("Id", { exact: true })).toHaveValue(admin.id);
  await dialog.getByLabel("Id", { exact: true }).fill(" prod ");
  await dialog.getByLabel("Label").fill("<b>Shop</b>");
  await button(dialog, "Test the connection").click();
  const { gitVersion } = JSON.parse(await ns.kubectl("get --raw /version"));
  await expect(dialog.getByRole("status", { name: "Connection test" })).toContainText(gitVersion);
  await button(dialog, "Import").click();
  await expect(tableRows(page)).toContainText([new RegExp(`<b>Shop</b>prod.*Healthy${gitVersion}`)]);

  // The cookie is from before the import.
  await kubridge.stop();
  await kubridge.start();
  await expect(connection(page)).toHaveText("Connected");
  const list = await context.newPage();
  await list.goto(kubridge.url(`/resources/${DAEMON_SETS}?namespace=${ns.name}`));
  await expect(row(list, "agent")).toContainText("<b>Shop</b>");
  await expect(await openMenu(list, "Cluster")).toContainText("<b>Shop</b> prod");
  await list.keyboard.press("Escape");
  await button(row(list, "agent"), "Delete").click();

  const mark = async (name: string, on: boolean) => {
    await button(page, "Label and marks").click();
    await dialog.getByRole("checkbox", { name }).setChecked(on);
    await button(dialog, "Save").click();
    await expect(dialog).toBeHidden();
  };
  await mark("Production", true);
  await expect(marks(list.getByRole("dialog"))).toHaveText("Production · <b>Shop</b>");
  await mark("Read-only", true);
  await list.getByRole("dialog").getByRole("textbox").fill("agent");
  await list.keyboard.press("Enter");
  await expect(list.getByRole("dialog")).toContainText("has marked cluster prod read-only");
  expect(await ns.names("daemonsets")).toEqual(["agent"]);
  await list.keyboard.press("Escape");
  await expect(marks(list)).toHaveText(/Production.*Read-only/);

  const renew = async (token: string) => {
    await button(page, "Replace the credential").click();
    await button(dialog, "URL and token").click();
    await dialog.getByLabel("Token", { exact: true }).fill(token);
    await button(dialog, "Replace").click();
  };
  await renew("expired");
  await expect(dialog.getByRole("alert")).toContainText("does not accept the credential");
  await button(dialog, "Replace anyway").click();
  await expect(tableRows(page)).toContainText("Cannot log in");
  await renew(`${admin.user.token}\n`);
  await expect(tableRows(page)).toContainText("Healthy");
  await ns.apply(idleDaemonSet("later"));
  await expect(row(list, "later")).toBeVisible();

  const told = await Promise.all([call(page, kubridge, "console"), call(page, kubridge, "clusters")]);
  for (const secret of [admin.user.token, readFileSync(admin.authority, "base64").slice(40, 120)]) {
    expect((JSON.stringify(told) + traces(kubridge)).includes(secret), "a credential in the clear").toBe(false);
  }

  await button(page, "Remove").click();
  await dialog.getByRole("textbox").fill("prod");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No clusters yet")).toBeVisible();
  await expect(list.getByRole("alert")).toContainText("no cluster named “prod”");
  await expect(row(list, "agent")).toBeHidden();
});

test("terminals and file changes are on record, and a cluster's windows end with it", async ({
  ns, page, context, startKubridge,
}) => {
  const box = await BusyboxPod.start(ns);
  const kubridge = await startKubridge({ contexts: [] });
  await kubridge.signIn(page);
  await call(page, kubridge, "import-cluster", importing("main", ns.cluster.admin, { production: true }));
  const container = { pod: { cluster: "main", resource: "pods", namespace: ns.name, name: "box" }, container: "main" };
  const upload = kubridge.url(box.api("file", { path: "/tmp/报告 1.txt", size: "7" }));
  await expect(await page.request.put(upload, { data: "hunter2" })).toBeOK();
  await call(page, kubridge, "change-file", { container, path: "/tmp/报告 1.txt", change: { Rename: "b" } });
  await call(page, kubridge, "read-text", { container, path: "/tmp/b" });

  const [terminal, logs] = [await context.newPage(), await context.newPage()];
  await terminal.goto(kubridge.url(box.page("terminal")));
  await expect(terminal.locator(".stream-status")).toContainText("Connected to bash");
  await expect(marks(terminal)).toHaveText("Production · main");
  await call(page, kubridge, "mark-cluster", marking("main", { read_only: true }));
  await expect(terminal.getByText("has marked cluster main read-only")).toBeVisible();
  await expect.poll(() => box.sh("pidof bash || true")).toBe("");
  await expect(call(page, kubridge, "change-file", { container, path: "/tmp/b", change: "Delete" })).rejects.toThrow("read-only");

  await box.log("echo still here");
  await logs.goto(kubridge.url(box.page("logs")));
  await expect(logs.getByText("still here")).toBeVisible();
  await call(page, kubridge, "remove-cluster", { id: "main" });
  await expect(logs.getByText("no cluster named “main”")).toBeVisible();

  await call(page, kubridge, "save-menu", hiding("/resources/pods"));
  await page.goto(kubridge.url("/settings/audit"));
  await expect(tableRows(page).first()).toContainText("menu/resources/pods=hidden");
  await page.getByRole("searchbox").fill(`BOX ${ns.name}`);
  await expect(tableRows(page)).toHaveText([
    /Delete a file.*path=\/tmp\/bRefused: read-only/,
    /Close a terminal/,
    /Open a terminal.*pods\/boxcontainer=mainDone/,
    /Rename a file.*name=bDone/,
    /The console's ownerWrite a file.*path=\/tmp\/报告 1.txt, bytes=7Done/,
  ]);
  expect(traces(kubridge).includes("hunter2"), "a file's content").toBe(false);
  await page.getByLabel("Result", { exact: true }).selectOption("Refused: read-only");
  await expect(tableRows(page)).toHaveCount(1);
  await page.getByLabel("To", { exact: true }).fill("2020-01-31");
  await expect(page.getByText("No records")).toBeVisible();

  await button(page, "Retention").click();
  await page.getByLabel("Days to keep a record").fill("0");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("from 1 to 3650");
  await page.getByLabel("Days to keep a record").fill("30");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Days kept: 30")).toBeVisible();

  await Promise.all(Array.from({ length: 51 }, () => call(page, kubridge, "set-audit-retention", { days: { before: 30, after: 77 } })));
  await page.goto(kubridge.url("/settings/audit?q=days%3D77"));
  await expect(tableRows(page)).toHaveCount(50);
  await button(page, "Next page").click();
  await expect(page.getByText("51–51 of 51")).toBeVisible();
  await expect(tableRows(page)).toHaveCount(1);
});

test("a member waits for the first import, and their changes are recorded in their name", async ({
  bareNs: ns, page, startKubridge,
}) => {
  const team = await Team.start(startKubridge, { local: {} }, { contexts: [] });
  const member = await team.account();
  await Promise.all([ns.apply(idleDaemonSet("agent")), grant(ns, "edit", member.user)]);
  await team.open(page, `/resources/${DAEMON_SETS}/prod/${ns.name}/agent`, member);
  await expect(page.getByText("Ask an administrator of this console")).toBeVisible();
  await page.evaluate(() => localStorage.setItem("kubridge.skip-restart-prompt", "yes"));
  await team.call("import-cluster", importing("prod", ns.cluster.admin, { production: true }));
  expect((await team.call("check-cluster", { id: "prod" })).impersonation).toBe("Anyone");

  await button(page, "Restart").click();
  await expect(marks(page.getByRole("dialog"))).toHaveText("Production · prod");
  await button(page.getByRole("dialog"), "Restart").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  const search = { words: "daemonsets restartedAt", page: 0 };
  expect((await team.call("audit", { search })).records).toMatchObject([{ who: member.user, cluster: "prod", outcome: "Done" }]);
  await expect(call(page, team.kubridge, "audit", { search })).rejects.toThrow("Only an administrator");
});

test("removing a cluster ends its downloads and uploads", async ({ ns, startApiProxy, startKubridge }) => {
  const [box, proxy, team] = await Promise.all([BusyboxPod.start(ns), startApiProxy(ns.cluster), Team.start(startKubridge, undefined, { contexts: [] })]);
  await Promise.all([team.call("import-cluster", importing("main", proxy.context)), grant(ns, "edit", team.admin.user)]);
  const cookie = await team.cookieOf(team.admin);
  const cutShort = await beginTransfers(team.kubridge, box, cookie);
  proxy.intercept(/\/log\?/, (response) => response.write("the first of many lines\n"));
  const log = await fetch(team.kubridge.url(box.api("log")), { headers: { cookie } });
  const logOutcome = log.text().then(() => "whole", (error: Error) => error.message);

  await team.call("remove-cluster", { id: "main" });
  expect((await cutShort()).message.en).toContain("Cluster main was removed");
  expect([log.status, await logOutcome]).toEqual([200, "terminated"]);
});

test("an import keeps its proxy, for lists and terminals", async ({ ns, page, startKubridge }) => {
  const [box, kubridge] = await Promise.all([BusyboxPod.start(ns), startKubridge({ contexts: [] })]);
  // The import names a port where no API server listens, so only the proxy leads to one.
  const [server, asked] = [createServer(), new Set<string | undefined>()];
  server.on("connect", (request, socket, head) => {
    asked.add(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    splice(socket, head, connect(Number(new URL(ns.cluster.admin.server).port), "127.0.0.1"));
  });
  const proxy = new Listener(server);
  await proxy.listen();
  try {
    const address = `127.0.0.1:${proxy.port}`;
    const file = JSON.parse(flattened([{ ...ns.cluster.admin, server: `https://${address}` }]));
    file.clusters[0].cluster["proxy-url"] = `http://${address}`;
    await kubridge.signIn(page);
    await call(page, kubridge, "import-cluster", importingFile("main", JSON.stringify(file)));
    await page.goto(kubridge.url(ns.listPath("pods")));
    await expect(row(page, "box")).toContainText("Running");
    await page.goto(kubridge.url(box.page("terminal")));
    await expect(page.locator(".stream-status")).toContainText("Connected");
    expect([...asked]).toEqual([address]);
  } finally {
    proxy.close();
  }
});

test("an import signs in with a user name and password, which are not kept in the clear", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  const [proxy, kubridge] = await Promise.all([startApiProxy(ns.cluster), startKubridge({ contexts: [] }), ns.apply(idleDaemonSet("agent"))]);
  const user = { username: "ops", password: "pass:wörd" };
  // Kubernetes itself takes no passwords. A gateway in front of it does, and trades them for a token.
  proxy.intercept(/./, ({ req: { headers } }, pass) => {
    const known = headers.authorization === `Basic ${Buffer.from(`${user.username}:${user.password}`).toString("base64")}`;
    headers.authorization = `Bearer ${known ? ns.cluster.admin.user.token : "unknown"}`;
    pass();
  });
  await kubridge.signIn(page);
  await call(page, kubridge, "import-cluster", importingFile(ns.cluster.id, flattened([{ ...proxy.context, user }])));
  await page.goto(kubridge.url(ns.listPath(DAEMON_SETS)));
  await expect(row(page, "agent")).toBeVisible();
  expect(traces(kubridge)).not.toContain("pass:w");
});
