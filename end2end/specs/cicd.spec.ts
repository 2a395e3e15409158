import { execFile } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { APIRequestContext, Page } from "@playwright/test";
import { IMAGE, type Json, type Kubridge, type Namespace, daemonSet, deployment, expect, idleDaemonSet, statefulSet, test, uniqueName } from "../harness";
import { action } from "../harness/operations";
import { DAEMON_SETS, button } from "../harness/page";
import { Team, grant } from "../harness/team";

const API = "/api/cd.kuboard.cn/v4";
const OTHER = "local.test:5000/team/box:1";

const images = async (ns: Namespace, what: string): Promise<string[]> =>
  (await ns.get(what)).spec.template.spec.containers.map((container: Json) => container.image);

/** Runs a command as a pipeline's step does. */
function paste(command: string, key: string): Promise<{ failed: boolean; reply: Json }> {
  return new Promise((resolve) => {
    const env = { PATH: process.env.PATH, KUBRIDGE_ACCESS_KEY: key };
    execFile("sh", ["-c", command], { env }, (error, stdout, stderr) => resolve({ failed: error !== null, reply: stdout ? JSON.parse(stdout) : stderr }));
  });
}

/** Sends calls about one workload. Every reply's `code` must be its HTTP status. */
function caller(request: APIRequestContext, kubridge: Kubridge, ns: Namespace, name: string) {
  return async (key: string, path: string, more: Json = {}): Promise<Json> => {
    const data = Buffer.isBuffer(more) ? more : { cluster: ns.cluster.id, kind: "daemonsets", namespace: ns.name, name, ...more };
    const response = await request.post(kubridge.url(`${API}/${path}`), { data, headers: { "Kb-Access-Key": key } });
    const reply = await response.json();
    expect(reply.code).toBe(response.status());
    return reply;
  };
}

const refusal = (code: number, words: string) => ({ code, message: expect.stringContaining(words) });

async function makeKey(page: Page, name: string, limit: (dialog: ReturnType<Page["getByRole"]>) => Promise<void> = async () => {}): Promise<string> {
  await button(page, "Create a key").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name", { exact: true }).fill(name);
  await limit(dialog);
  await button(dialog, "Create").click();
  const key = await dialog.getByRole("textbox", { name: "Access key" }).inputValue();
  await button(dialog, "Done").click();
  return key;
}

test("a command copied from the dialog rolls a DaemonSet, and tells why a bad release failed", async ({ context, ns, page, startKubridge }) => {
  const containers = [{ name: "main", image: IMAGE }, { name: "side", image: OTHER }];
  const spec = { updateStrategy: { rollingUpdate: { maxUnavailable: 3 } } };
  await ns.apply(daemonSet("agent", { pod: { containers }, spec }), deployment("web"));
  const id = "it's $(prod)";
  const kubridge = await startKubridge({ contexts: [{ ...ns.cluster.admin, id }] });
  await context.grantPermissions(["clipboard-read"]);
  const dialog = page.getByRole("dialog", { name: "CI/CD integration" });
  const copy = async (name: string) => {
    const snippet = dialog.getByRole("group", { name, exact: true });
    await button(snippet, "Copy").click();
    await expect(button(snippet, "Copied")).toBeVisible();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const release = async (resource: string, name: string, image: string) => {
    await kubridge.open(page, `/resources/${resource}/${encodeURIComponent(id)}/${ns.name}/${name}`);
    await button(page, "More").click();
    await button(page, "CI/CD integration").click();
    await dialog.getByLabel("New image for local.test/box").fill(image);
    await dialog.getByLabel("Wait for the rollout").check();
    return copy("Update images");
  };

  const broken = await release("deployments.apps", "web", "local.test/box:missing");
  await button(dialog, "Create a key").click();
  const key = await copy("Access key");
  const failing = paste(broken, key);

  const { failed, reply } = await paste(await release(DAEMON_SETS, "agent", "local.test/box:2"), key);
  expect(reply).toMatchObject({ code: 200, data: { images: [{ container: "main", from: IMAGE, to: "local.test/box:2" }], rollout: { outcome: "complete" } } });
  expect(failed).toBe(false);
  expect((await ns.kubectl("rollout status daemonset/agent --watch=false")).trim()).toBe('daemon set "agent" successfully rolled out');
  const pods = (await ns.livingPods()).filter((pod) => pod.metadata.labels.app === "agent").map((pod) => pod.spec.containers.map((one: Json) => one.image));
  expect(pods).toEqual(Array(3).fill(["local.test/box:2", OTHER]));

  await dialog.getByLabel("Wait for the rollout").uncheck();
  expect((await paste(await copy("Restart"), key)).reply).toMatchObject({ code: 200, data: { generation: 3 } });
  expect((await ns.get("daemonset/agent")).spec.template.metadata.annotations).toHaveProperty(["kubectl.kubernetes.io/restartedAt"]);

  const cause = refusal(424, "local.test/box:missing of container main cannot be pulled");
  expect(await failing).toMatchObject({ failed: true, reply: { ...cause, data: { rollout: { outcome: "failed" } } } });
});

test("calls keep to their key's limits, change nothing when refused, and end with the key", async ({ bareNs: ns, page, request, startKubridge }) => {
  const containers = [{ name: "main", image: "nginx:1" }, { name: "exporter", image: "nginx-exporter:1" }];
  await ns.apply(idleDaemonSet("agent", { pod: { containers } }), statefulSet("db", { pod: { schedulerName: "none" } }));
  const kubridge = await startKubridge();
  const call = caller(request, kubridge, ns, "agent");
  await kubridge.open(page, "/settings/access-keys");
  const key = await makeKey(page, "<b>wide</b>");
  const narrow = await makeKey(page, "narrow", async (dialog) => {
    await dialog.getByLabel(ns.cluster.id, { exact: true }).check();
    await dialog.getByLabel("Update images").uncheck();
    await dialog.getByLabel("Namespaces").fill("team-*");
    await button(dialog, "Create").click();
    await expect(dialog.getByRole("alert")).toContainText("“team-*” is not the name of a namespace");
    await dialog.getByLabel("Namespaces").fill(` other，${ns.name} `);
  });
  const update = { images: { nginx: "nginx:2" } };

  for (const [used, path, body, expected] of [
    ["", "update-image-tag", update, refusal(401, "missing")],
    [`${key}0`, "update-image-tag", update, refusal(401, "wrong")],
    [narrow, "update-image-tag", update, refusal(403, "may not call update-image-tag")],
    [narrow, "restart-workload", { namespace: "default" }, refusal(403, "not for namespace default")],
    [narrow, "restart-workload", { cluster: "main" }, refusal(403, "not for cluster main")],
    [key, "restart-workload", { cluster: "nowhere" }, refusal(404, "no cluster")],
    [key, "restart-workload", { name: "nobody" }, refusal(404, "does not exist")],
    [key, "restart-workload", Buffer.from("{'cluster':"), refusal(400, "not a JSON object")],
    [key, "restart-workload", Buffer.alloc(70_000, " "), refusal(413, "64 KiB")],
    [key, "restart", {}, refusal(404, "no such call")],
    [key, "update-image-tag?dryrun=All", update, refusal(400, "unknown")],
    [key, "update-image-tag", { images: { ngin: "nginx:2" } }, refusal(400, "several repositories")],
    [key, "update-image-tag", { images: { nginx: "nginx:2", redis: "redis:7" } }, refusal(400, "“redis” matches no image")],
  ]) {
    expect(await call(used, path, body)).toEqual(expected);
  }
  expect((await call(key, "update-image-tag?dryRun=All&wait", update)).data).toMatchObject({ dryRun: true, images: [{ to: "nginx:2" }] });
  expect((await call(narrow, "restart-workload?dryRun=All")).code).toBe(200);
  expect((await ns.get("daemonset/agent")).metadata.generation).toBe(1);

  const data = { cluster: ns.cluster.id, kind: "daemonsets", namespace: ns.name, name: "agent", ...update };
  await expect(await request.post(kubridge.url(`${API}/update-image-tag`), { data, headers: { authorization: `Bearer ${key}` } })).toBeOK();
  expect(await images(ns, "daemonset/agent")).toEqual(["nginx:2", "nginx-exporter:1"]);
  const slow = await call(narrow, "restart-workload?wait=1s", { kind: "statefulsets", name: "db" });
  expect(slow).toMatchObject({ ...refusal(504, "The change was made"), data: { rollout: { outcome: "timed-out" } } });

  // A key opens nothing else, and a browser's sign-in does not open these.
  expect((await request.post(kubridge.url("/api/access-keys"), { data: {}, headers: { authorization: `Bearer ${key}` } })).status()).toBe(401);
  expect((await page.request.post(kubridge.url(`${API}/restart-workload`), { data })).status()).toBe(401);
  const description = await (await request.get(kubridge.url(`${API}/openapi.json`))).json();
  expect(Object.keys(description.paths).sort()).toEqual(["/restart-workload", "/update-image-tag"]);
  expect(description.servers).toEqual([{ url: kubridge.basePath + API }]);

  const row = page.getByRole("row", { name: "<b>wide</b>" });
  await button(row, "Disable").click();
  await expect(row).toContainText("Disabled");
  await kubridge.stop();
  await kubridge.start();
  expect(await call(key, "restart-workload")).toEqual(refusal(401, "disabled"));
  await button(row, "Enable").click();
  await expect(row).toContainText("Active");
  expect((await call(key, "restart-workload")).code).toBe(200);
  await button(row, "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(row).toHaveCount(0);
  expect(await call(key, "restart-workload")).toEqual(refusal(401, "revoked"));

  const folder = join(kubridge.folder, "data");
  const kept = readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1")).join() + kubridge.output;
  const [keyId, secret] = narrow.split(".");
  expect([kept.includes(keyId), kept.includes(secret)]).toEqual([true, false]);
});

test("in a shared console a release needs the extra right, names its key, and stops with its user", async ({ bareNs: ns, page, request, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  const team = await Team.start(startKubridge);
  const account = await team.account();
  const call = caller(request, team.kubridge, ns, "agent");
  const update = { images: { "local.test/box": "local.test/box:2" } };
  await team.open(page, "/settings/access-keys", account);
  const key = await makeKey(page, "nightly");
  await ns.kubectl("create role patcher --verb=get,list,watch,patch --resource=daemonsets.apps");
  await ns.kubectl(`create rolebinding patcher --role=patcher --user=${account.user}`);

  expect(await call(key, "update-image-tag", update)).toEqual(refusal(403, "create update-image-tag.cd.kuboard.cn"));
  expect(await call(key, "restart-workload")).toEqual(refusal(403, "create restart-workload.cd.kuboard.cn"));
  await page.goto(team.kubridge.url(ns.listPath(DAEMON_SETS)));
  await page.getByLabel("Select all on this page").check();
  await expect(button(page, "Adjust images")).toHaveAttribute("title", /create update-image-tag/);
  await page.goto(team.kubridge.url(ns.detailPath(DAEMON_SETS, "agent")));
  await expect(button(page, "Adjust image versions")).toHaveAttribute("title", /create update-image-tag/);
  const object = { cluster: ns.cluster.id, resource: DAEMON_SETS, namespace: ns.name, name: "agent" };
  const target = { object, uid: (await ns.get("daemonset/agent")).metadata.uid };
  const direct = await page.request.post(team.kubridge.url("/api/run-action"), { data: action(target, { SetImages: [] }) });
  expect(await direct.text()).toContain("create update-image-tag.cd.kuboard.cn");

  await grant(ns, "edit", account.user);
  await button(page, "More").click();
  await button(page, "CI/CD integration").click();
  const notes = page.getByRole("dialog", { name: "CI/CD integration" }).getByRole("note");
  await expect(notes).toContainText([/update-image-tag.*deploy\/cicd-role\.yaml/, /restart-workload.*deploy\/cicd-role\.yaml/]);
  await page.keyboard.press("Escape");

  // The shipped role, under a name of this test's own, reaches the user through `edit`.
  const role = uniqueName("cicd");
  const manifest = readFileSync(join(import.meta.dirname, "../../deploy/cicd-role.yaml"), "utf8");
  await ns.kubectl("create -f -", manifest.replace("kubridge-cicd", role));
  try {
    await expect.poll(async () => (await call(key, "update-image-tag", update)).code).toBe(200);
    expect(await images(ns, "daemonset/agent")).toEqual(["local.test/box:2"]);
    await expect(button(page, "Adjust image versions")).not.toHaveAttribute("aria-disabled");
  } finally {
    await ns.kubectl(`delete clusterrole ${role}`);
  }

  const [keyId] = key.split(".");
  const { records } = await team.call("audit", { search: { words: `${keyId} agent`, page: 0 } });
  expect(records[0]).toMatchObject({ who: account.user, outcome: "Done", detail: expect.stringContaining("(nightly): update-image-tag local.test/box:2") });
  expect(records.at(-1)).toMatchObject({ who: account.user, action: "update-image-tag", outcome: "Forbidden" });

  await team.open(page, "/settings/access-keys");
  await expect(page.getByRole("row", { name: "nightly" })).toContainText(account.user);
  await team.call("change-account", { name: account.user, change: "Disable" });
  expect(await call(key, "update-image-tag", update)).toEqual(refusal(401, "disabled"));
});
