import { randomInt } from "node:crypto";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Json, idleDaemonSet } from "../harness";
import { certificate } from "../harness/certificate";
import { DEPLOY } from "../harness/chart";
import { expect, test } from "../harness/hosting";
import { action } from "../harness/operations";
import { DAEMON_SETS, rowNames } from "../harness/page";
import { firstPassword, grant } from "../harness/team";

const PASSWORD = "a long enough phrase";

async function signIn(page: Page, address: string, passwords: Json): Promise<void> {
  const reply = await page.request.post(`${address}/sign-in/password`, { data: { name: "admin", ...passwords } });
  expect(await reply.json()).toBe("SignedIn");
}

test("the chart serves with in-cluster credentials, on a volume and then as two replicas on PostgreSQL", async ({
  ns, chart, page, startPostgres,
}) => {
  // It imports an image and waits for three rollouts.
  test.slow();
  const [postgres] = await Promise.all([
    startPostgres(chart.apiServer.hostname),
    chart.importImage(),
    chart.provideVolume(),
    ns.apply(idleDaemonSet("agent")),
    grant(ns, "edit", "local:admin"),
  ]);
  const list = ns.listPath(DAEMON_SETS, { cluster: "in-cluster" });
  // A selector would also match the pod of the last revision, which can go while it is read.
  const logs = async () => (await Promise.all((await chart.pods()).map(({ metadata }) => ns.kubectl(`logs ${metadata.name}`)))).join("");
  const consoleMay = (question: string) =>
    ns.cluster.kubectl(`auth can-i ${question} --as system:serviceaccount:${ns.name}:kubridge`).then(() => true, () => false);
  const config = { "base-path": "/ops/k8s", "shutdown-delay": 0, "sign-in": { "trusted-proxies": ["192.0.2.0/24"] } };
  // The role would change `edit` for every other test on this cluster.
  const rbac = { cicdRole: false };
  const port = randomInt(10_000, 19_000);
  const ports = (revision: number) => ({ port: port + revision, metricsPort: port + revision + 3 });
  const addresses = async (scheme: string) =>
    (await chart.pods()).map(({ status, spec }) => `${scheme}://${status.podIP}:${spec.containers[0].ports[0].containerPort}/ops/k8s`);

  await chart.install({ config, rbac, ...ports(0), ingress: { enabled: true, host: "ops.example.test" } });
  const [address] = await addresses("http");
  await signIn(page, address, { password: firstPassword(await logs()), new_password: PASSWORD });
  await page.goto(address + list);
  await expect(rowNames(page)).toHaveText(["agent"]);
  const { uid } = (await ns.get("daemonset/agent")).metadata;
  const target = { object: { cluster: "in-cluster", resource: DAEMON_SETS, namespace: ns.name, name: "agent" }, uid };
  await expect(await page.request.post(`${address}/api/run-action`, { data: action(target, { Delete: "Background" }) })).toBeOK();
  await expect(rowNames(page)).toHaveText([]);
  expect(await ns.names("daemonsets")).toEqual([]);
  expect(await Promise.all(["watch pods -A", "delete daemonsets -A", "impersonate serviceaccounts -A"].map(consoleMay))).toEqual([true, false, false]);

  const [{ metadata, spec, status }] = await chart.pods();
  expect(spec.securityContext).toMatchObject({ runAsNonRoot: true });
  expect(spec.containers[0].securityContext).toMatchObject({ readOnlyRootFilesystem: true });
  expect(status.containerStatuses[0].restartCount).toBe(0);
  const [path] = (await ns.get("ingress/kubridge")).spec.rules[0].http.paths;
  const [slice] = (await ns.get(`endpointslices -l kubernetes.io/service-name=${path.backend.service.name}`)).items;
  expect([path.path, slice.ports[0]]).toMatchObject(["/ops/k8s", { name: path.backend.service.port.name, port }]);

  // Only the pod's own metrics port has them, and neither the Service nor the Ingress leads there.
  expect(slice.ports).toHaveLength(1);
  for (const url of [`${address}/metrics`, new URL("/metrics", address).href]) expect((await page.request.get(url)).status(), url).toBe(404);
  const scraped = `${metadata.annotations["prometheus.io/scheme"]}://${status.podIP}:${metadata.annotations["prometheus.io/port"]}`;
  expect(await (await page.request.get(`${scraped}/metrics`)).text()).toContain("kubridge_database_up 1");
  expect((await page.request.get(`${scraped}/ops/k8s/`)).status()).toBe(404);

  // An upgrade keeps the key and the volume, and so this sign-in.
  await chart.install({ config, rbac, ...ports(1) });
  const [upgraded] = await addresses("http");
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  await expect(await page.request.post(`${upgraded}/api/account`, { data: {}, headers: { cookie } })).toBeOK();

  const { cert, key } = certificate(chart.folder, "pods");
  await ns.kubectl(`create secret tls served --cert ${cert} --key ${key}`);
  await ns.kubectl(["create", "secret", "generic", "database", `--from-literal=url=${postgres.url}\n`]);
  await ns.apply(idleDaemonSet("second"));
  await chart.install({
    config, ...ports(2), replicas: 2, database: { existingSecret: "database" }, tls: { existingSecret: "served" },
    rbac: { ...rbac, impersonate: { users: ["local:admin"] } },
  });
  const replicas = await addresses("https");
  expect(replicas).toHaveLength(2);
  await signIn(page, replicas[0], { password: firstPassword(await logs()), new_password: PASSWORD });
  await signIn(page, replicas[1], { password: PASSWORD });
  await page.goto(replicas[1] + list);
  await expect(rowNames(page)).toHaveText(["second"]);
  const questions = ["impersonate users/local:admin -A", "impersonate users/other -A", "impersonate groups/system:masters -A", "list secrets -A"];
  expect(await Promise.all(questions.map(consoleMay))).toEqual([true, false, false, false]);
  expect(await logs()).not.toContain(postgres.password);
});

test("the chart refuses values that cannot work, and holds the CI/CD role", async ({ chart, main }) => {
  for (const [values, cause] of [
    [{ replicas: 2 }, "Several replicas need PostgreSQL"],
    [{ port: 9642 }, "port and metricsPort must differ"],
    [{ ingress: { enabled: true } }, "Set ingress.host"],
    [{ ingress: { enabled: true, host: "ops.example.test" } }, "Set config.sign-in.trusted-proxies"],
    [{ config: { "database-url": "postgres://db" } }, "Use the value database.existingSecret"],
    [{ config: { "sign-in": { local: null } } }, "must name a way to sign in"],
    [{ rbac: { impersonate: { user: ["local:admin"] } } }, "'user' not allowed"],
  ] as const) {
    await expect(chart.render(values)).rejects.toThrow(cause);
  }
  const shipped = JSON.parse(await main.kubectl(["create", "--dry-run=client", "-o", "json", "-f", join(DEPLOY, "cicd-role.yaml")]));
  const own = (await chart.render({})).find(({ metadata }) => metadata.name.endsWith(":cicd"));
  expect(own).toMatchObject({ rules: shipped.rules, metadata: { labels: shipped.metadata.labels } });
});
