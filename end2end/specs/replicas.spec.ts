// Two replicas on a real PostgreSQL, behind a real nginx that deals requests out in turn.

import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Json, type Kubridge, cronJob, idleDaemonSet } from "../harness";
import { expect, test } from "../harness/hosting";
import type { Launch } from "../harness/kubridge";
import { action, openLatest, results } from "../harness/operations";
import { DAEMON_SETS, connection, rowNames } from "../harness/page";
import { BLOCKING, workInPortal } from "../harness/portal-work";
import type { Postgres } from "../harness/postgres";
import { hiding, marking } from "../harness/settings";
import { IdentityProvider, Team, firstPassword, grant } from "../harness/team";

test.use({ launchOptions: BLOCKING });

/** They start together, and so race to make the tables and the first administrator. */
function startPair(start: Parameters<typeof Team.start>[0], postgres: Postgres, signIn: Json, launch: Partial<Launch>) {
  const key = join(postgres.folder, "console.key");
  writeFileSync(key, randomBytes(32).toString("hex"));
  const env = { ...launch.env, KUBRIDGE_DATABASE_URL: postgres.url, KUBRIDGE_KEY_FILE: key };
  return Promise.all([0, 1].map(() => Team.start(start, signIn, { ...launch, env })));
}

const probe = (replica: Kubridge, path: string) => fetch(replica.origin + path);
const metrics = async (replica: Kubridge) => (await probe(replica, "/metrics")).text();

test("replicas share all their data, outlive one another, and agree on what is revoked", async ({
  bareNs: ns, page, nginx, startPostgres, startKubridge,
}) => {
  const postgres = await startPostgres();
  const [a, b] = await startPair(startKubridge, postgres, { local: {} }, { contexts: [] });
  const replicas = [a.kubridge, b.kubridge];
  expect(replicas.filter(({ output }) => firstPassword(output))).toHaveLength(1);
  await nginx.start(replicas);
  const post = (replica: Kubridge, path: string, data: Json, headers = {}) =>
    fetch(replica.url(path), { method: "POST", body: JSON.stringify(data), headers: { "content-type": "application/json", ...headers } });
  const onBoth = (...request: [string, Json, Json?]) => Promise.all(replicas.map(async (one) => (await post(one, ...request)).status));

  const dev = await a.account({ groups: ["运维"] });
  await test.step("what one writes, the other reads", async () => {
    await Promise.all([a.call("save-menu", hiding("/resources/pods")), b.call("save-menu", hiding("/resources/nodes"))]);
    expect(await b.call("menu")).toEqual({ shown: { "/resources/pods": false, "/resources/nodes": false } });
    const [before, after] = [[], ["ops"]].map((groups) => ({ groups, administrator: false }));
    await b.call("change-account", { name: dev.user, change: { Edit: { before, after } } });
    expect((await a.call("users")).accounts).toContainEqual(expect.objectContaining({ name: dev.user, groups: ["local:ops", "local:运维"] }));

    const { server, authority, user } = ns.cluster.admin;
    const offer = { Token: { server, token: user.token, authority: readFileSync(authority, "utf8") } };
    const marks = { label: "", read_only: false, production: false };
    await Promise.all(["prod", "gone"].map((id) => a.call("import-cluster", { id, marks, offer })));
    await expect(b.call("import-cluster", { id: "prod", marks, offer })).rejects.toThrow("AlreadyExists");
    await a.call("replace-credential", { id: "prod", offer });
    await Promise.all([a.call("mark-cluster", marking("prod", { label: "生产" })), b.call("mark-cluster", marking("prod", { production: true }))]);
    await a.call("remove-cluster", { id: "gone" });
    await expect.poll(async () => (await b.call("console")).clusters).toMatchObject([{ id: "prod", marks: { label: "生产", production: true } }]);
    expect((await postgres.rows("SELECT credential FROM clusters")).join()).not.toContain(user.token);

    await b.call("set-audit-retention", { days: { before: 90, after: 7 } });
    const found = (words: string) => b.call("audit", { search: { words, outcome: "Done", since: 1, page: 0 } });
    expect(await found("IMPORT-cluster gone")).toMatchObject({ total: 1, retention_days: 7, records: [{ who: "local:admin" }] });
    expect(await found("导入集群 gone")).toMatchObject({ total: 1 });
    expect(await found("import%prod")).toMatchObject({ total: 0 });
  });

  await test.step("a page stays current when the replica that feeds it is killed", async () => {
    await Promise.all([grant(ns, "view", "local:ops", "Group"), ns.apply(idleDaemonSet("before"))]);
    await a.signIn(page, dev);
    await page.goto(`${nginx.origin}/ops/k8s${ns.listPath(DAEMON_SETS, { cluster: "prod" })}`);
    await expect(rowNames(page)).toHaveText(["before"]);
    // Though nginx speaks HTTP/1.1 to the replicas, the page knows that it need not take turns at streams.
    const opened = page.waitForRequest(/\/api\/stream\?.*multiplexed=1/);
    let feeding: boolean[] = [];
    await expect(async () => {
      feeding = (await Promise.all(replicas.map(metrics))).map((text) => text.includes("kubridge_live_streams 1\n"));
      expect(feeding.filter(Boolean)).toHaveLength(1);
    }).toPass({ timeout: 45_000 });
    const killed = replicas[feeding.indexOf(true)];
    await killed.stop("SIGKILL");
    await ns.apply(idleDaemonSet("during"));
    await expect(rowNames(page)).toHaveText(["before", "during"]);
    await expect(connection(page)).toHaveText("Connected");
    await opened;
    await killed.start();
  });

  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  await test.step("a key that is disabled or revoked ends on both", async () => {
    const rules = [{ apiGroups: ["apps", "cd.kuboard.cn"], resources: ["*"], verbs: ["*"] }];
    await ns.apply({ apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role", metadata: { name: "pipeline" }, rules });
    await ns.kubectl(`create rolebinding pipeline --role=pipeline --user=${dev.user}`);
    const limits = { clusters: ["prod"], namespaces: [ns.name], actions: ["restart-workload"] };
    const key: string = await (await post(a.kubridge, "/api/create-access-key", { key: { name: "发布", days: 1, limits } }, { cookie })).json();
    const workload = { cluster: "prod", kind: "daemonsets", namespace: ns.name, name: "before" };
    const restart = () => onBoth("/api/cd.kuboard.cn/v4/restart-workload?dryRun=All", workload, { "kb-access-key": key });
    expect(await restart()).toEqual([200, 200]);
    const [{ id, last_used }] = await b.call("access-keys");
    expect(last_used).not.toBeNull();
    await b.call("disable-access-key", { id, disabled: true });
    expect(await restart()).toEqual([401, 401]);
    await a.call("disable-access-key", { id, disabled: false });
    expect(await restart()).toEqual([200, 200]);
    await a.call("revoke-access-key", { id });
    expect(await restart()).toEqual([401, 401]);
  });

  await test.step("the same request to both acts once, and either shows its results", async () => {
    await Promise.all([grant(ns, "edit", dev.user), ns.apply(cronJob("report", { pod: { schedulerName: "none" } }))]);
    const target = async (resource: string, name: string) =>
      ({ object: { cluster: "prod", resource, namespace: ns.name, name }, uid: (await ns.get(`${resource}/${name}`)).metadata.uid });
    const runNow = action(await target("cronjobs.batch", "report"), { RunNow: null });
    expect(await onBoth("/api/run-action", runNow, { cookie })).toEqual([200, 200]);
    expect(await ns.names("jobs")).toHaveLength(1);

    const plan = await Promise.all(["before", "during"].map(async (name) => [await target(DAEMON_SETS, name), { Restart: null }]));
    expect(await onBoth("/api/start-operation", { id: "twice", request: { Action: plan } }, { cookie })).toEqual([200, 200]);
    await page.goto(`${nginx.origin}/ops/k8s/operations`);
    await expect(page.locator("tbody tr")).toHaveText([/Restart.*2 of 2 done/, /Run now.*1 of 1 done/]);
    await openLatest(page, "Restart");
    await expect(results(page)).toHaveText([/before.*Restarted/, /during.*Restarted/]);
    await page.goto(`${nginx.origin}/ops/k8s${ns.detailPath(DAEMON_SETS, "before").replace(encodeURIComponent(ns.cluster.id), "prod")}`);
    await expect(page.getByRole("heading", { name: "before", level: 1 })).toBeVisible();
    expect(await ns.kubectl("get daemonsets -o jsonpath={.items[*].metadata.generation}")).toBe("2 2");
  });

  await test.step("a revoked sign-in ends on both, with its streams", async () => {
    const streams = await Promise.all(replicas.map((one) => fetch(one.url("/api/stream?multiplexed=1"), { headers: { cookie } })));
    expect(streams.map(({ status }) => status)).toEqual([200, 200]);
    const { current } = await (await post(b.kubridge, "/api/account", {}, { cookie })).json();
    await a.call("revoke-sign-in", { name: dev.user, id: current });
    expect(await onBoth("/api/console", {}, { cookie })).toEqual([401, 401]);
    expect((await Promise.all(streams.map((stream) => stream.text()))).join()).not.toContain("Poll");
    await expect(page.getByRole("dialog", { name: "Sign in again" })).toBeVisible();
  });

  await test.step("wrong passwords are counted together", async () => {
    const guess = () => onBoth("/sign-in/password", { name: dev.name, password: "not the password" });
    expect([await guess(), await guess(), await guess()].flat().sort()).toEqual([401, 401, 401, 401, 401, 429]);
  });
  expect(postgres.output).not.toContain("ERROR");

  await test.step("neither is ready without the database, and both recover", async () => {
    const statuses = (path: string) => Promise.all(replicas.map(async (one) => (await probe(one, path)).status));
    await postgres.stop();
    expect(await Promise.all(["/readyz", "/healthz"].map(statuses))).toEqual([[503, 503], [200, 200]]);
    expect(await metrics(a.kubridge)).toContain("kubridge_database_up 0\n");
    await postgres.start();
    await expect.poll(() => statuses("/readyz")).toEqual([200, 200]);
    await b.call("change-account", { name: dev.user, change: "Remove" });
    expect(await postgres.rows("SELECT name FROM users")).toEqual(["local:admin"]);
    for (const { output } of replicas) expect(output).not.toContain(postgres.password);
  });
});

test("the portal's work passes under a base path behind nginx, whichever replica answers", async ({
  page, ns, nginx, startPortal, startPostgres, startKubridge,
}) => {
  const [portal, provider, postgres] = await Promise.all([startPortal(), IdentityProvider.start(), startPostgres()]);
  try {
    const pair = await startPair(startKubridge, postgres, { oidc: provider.config }, { flags: portal.flags, env: provider.env });
    await nginx.start(pair.map(({ kubridge }) => kubridge));
    await workInPortal(`${nginx.origin}/ops/k8s`, { page, ns, portal, provider });

    for (const { kubridge } of pair) expect(await metrics(kubridge)).toContain('kubridge_http_requests_total{class="api",code="200"}');
    expect(nginx.accessLog).toContain("/ops/k8s/sign-in/oidc/callback HTTP/2.0");
    expect(postgres.output).not.toContain("ERROR");
  } finally {
    provider.close();
  }
});
