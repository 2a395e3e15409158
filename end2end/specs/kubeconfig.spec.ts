// Where clusters come from, and that a bad one never holds up a good one.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { type Context, expect, idleDaemonSet, kubeconfig, test } from "../harness";
import { DAEMON_SETS, button, cacheStatus, openMenu, row, rowNames } from "../harness/page";

function save(name: string, text: string): string {
  const file = test.info().outputPath(name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** A context that logs in by running a shell script. */
function withPlugin(context: Context, id: string, script: string): Context {
  const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "sh", args: ["-c", script], interactiveMode: "Never" };
  return { ...context, id, user: { exec } };
}

function credential(token: string): string {
  return JSON.stringify({ apiVersion: "client.authentication.k8s.io/v1", kind: "ExecCredential", status: { token } });
}

test("every context of every KUBECONFIG file is a cluster, and ~/.kube/config is the fallback", async ({ main, bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const home = dirname(dirname(save("home/.kube/config", kubeconfig([{ ...ns.cluster.admin, id: "at-home" }]))));
  const files = [save("one", kubeconfig([ns.cluster.admin])), "/no/such/file", save("two", kubeconfig([main.admin]))];

  for (const [env, clusters] of [
    [{ HOME: home, KUBECONFIG: files.join(delimiter) }, [ns.cluster.id, "main"]],
    [{ HOME: home }, ["at-home"]],
  ] as const) {
    await (await startKubridge({ contexts: [], env })).open(page, `/resources/${DAEMON_SETS}?namespace=${ns.name}`);
    await expect(row(page, "agent")).toContainText(clusters[0]);
    await expect((await openMenu(page, "Cluster")).getByRole("button")).toHaveText([...clusters]);
  }
});

test("inside a pod, the service account is the one cluster", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const { server, authority, user } = await ns.user([DAEMON_SETS, "list watch"]);
  save("account/ca.crt", readFileSync(authority, "utf8"));
  save("account/namespace", ns.name);
  const account = dirname(save("account/token", user.token));
  // The files go where a kubelet puts them, in a mount namespace that only this console sees.
  const place = "/var/run/secrets/kubernetes.io";
  const mount = `mount -t tmpfs tmpfs /var/run && mkdir -p ${place} && ln -s "$0" ${place}/serviceaccount && exec "$@"`;
  const { hostname, port } = new URL(server);
  const kubridge = await startKubridge({
    contexts: [],
    wrapper: ["unshare", "--mount", "sh", "-c", mount, account],
    env: { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port },
  });
  await kubridge.open(page, `/resources/${DAEMON_SETS}?namespace=${ns.name}`);
  await expect(row(page, "agent")).toContainText("in-cluster");
});

test("no kubeconfig, or a broken one, is explained", async ({ page, startKubridge }) => {
  await (await startKubridge({ contexts: [] })).open(page, "/");
  await expect(page.getByText("found no kubeconfig")).toBeVisible();
  const broken = save("broken", "contexts: [");
  await expect(startKubridge({ contexts: [], flags: ["--kubeconfig", broken] })).rejects.toThrow(`cannot use the kubeconfig ${broken}`);
});

test("a login plugin is run again until it gives a credential, which is never logged", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const { admin } = ns.cluster;
  const reply = save("reply", "");
  const plugin = withPlugin(admin, admin.id, `[ -s '${reply}' ] || { echo 'please log in' >&2; exit 1; }; cat '${reply}'`);
  const kubridge = await startKubridge({ contexts: [plugin] });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await expect(page.getByRole("alert")).toContainText("gave no credential");
  await page.getByText("Details").click();
  await expect(page.getByText("please log in")).toBeVisible();

  writeFileSync(reply, credential(admin.user.token));
  await expect(rowNames(page)).toHaveText(["agent"]);
  expect(kubridge.output).not.toContain(admin.user.token);
});

test("a context is contacted only when chosen, and a silent one delays no other", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const { admin } = ns.cluster;
  const [silent, refusing] = await Promise.all([startApiProxy(ns.cluster), startApiProxy(ns.cluster)]);
  silent.hold(/./);
  refusing.down();
  const pids = save("pids", "");
  const contexts = [
    admin,
    withPlugin(admin, "hanging", `echo $$ >>'${pids}'; while kill -0 $PPID; do sleep 1; done`),
    { ...silent.context, id: "silent" },
    { ...refusing.context, id: "refusing" },
  ];
  await (await startKubridge({ contexts })).open(page, ns.listPath(DAEMON_SETS));
  await expect(cacheStatus(page)).toHaveText("Live");
  expect([silent.requests, readFileSync(pids, "utf8")]).toEqual([[], ""]);

  const menu = await openMenu(page, "Cluster");
  for (const id of ["hanging", "silent", "refusing"]) await menu.getByLabel(`Include ${id}`).check();
  await ns.apply(idleDaemonSet("later"));
  await expect(rowNames(page)).toHaveText(["agent", "later"]);
  await expect(cacheStatus(page), "the rows came while others were still awaited").toContainText("Syncing");

  // The end of the wait for a plugin is tested on a paused clock, in the backend.
  await expect.poll(() => readFileSync(pids, "utf8"), "the plugin has started").not.toBe("");
  await menu.getByLabel("Include hanging").uncheck();
  await expect(page.getByRole("note")).toContainText(["Cluster silent cannot be reached", "Cluster refusing cannot be reached"]);
  await expect(cacheStatus(page)).toHaveText("Incomplete");

  await button(menu, "refusing").click();
  await expect(page.getByRole("heading", { name: "Cluster unreachable" })).toBeVisible();
});
