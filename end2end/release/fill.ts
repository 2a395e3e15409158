// Uses a console until it has stored one of everything. The calls are those of the latest release that has a folder here.

import { expect } from "@playwright/test";
import type { Json } from "../harness/cluster";
import type { Kubridge } from "../harness/kubridge";
import { deployment } from "../harness/manifests";
import type { Namespace } from "../harness/namespace";
import { importingFile } from "../harness/settings";
import { type IdentityProvider, firstPassword } from "../harness/team";
import { CREDENTIALS } from "./fixed-cluster";
import { CONTEXT, type Facts, OIDC_PERSON, PASSWORD, WRITTEN_ON, shownTo } from "./stored-data";
import { Visitor } from "./visitor";

const UNLIMITED = { clusters: [], namespaces: [], actions: ["update-image-tag", "restart-workload"] };
const RBAC = ["roles", "rolebindings", "clusterroles", "clusterrolebindings"].map((plural) => `${plural}.rbac.authorization.k8s.io`);
/** The whole of Network and of Access control, and one entry of Workloads. */
const HIDDEN = ["services", "ingresses.networking.k8s.io", "serviceaccounts", ...RBAC, "jobs.batch"];

const makeKey = (owner: Visitor, name: string, limits: Json = {}): Promise<string> =>
  owner.call("create-access-key", { key: { name, days: 730, limits: { ...UNLIMITED, ...limits } } });

async function choosePassword(kubridge: Kubridge, name: string, password: string): Promise<Visitor> {
  const visitor = await Visitor.of(kubridge);
  expect(await visitor.post("/sign-in/password", { name, password, new_password: PASSWORD })).toBe("SignedIn");
  return visitor;
}

async function addClusters(admin: Visitor): Promise<void> {
  const marks = [
    { label: "生产 EU", read_only: false, production: true },
    { label: "", read_only: true, production: false },
    { label: "", read_only: false, production: false },
  ];
  for (const [index, [id, { cluster, user, namespace }]] of Object.entries(CREDENTIALS).entries()) {
    const context = { cluster: id, user: id, namespace };
    const file = { "current-context": id, clusters: [{ name: id, cluster }], users: [{ name: id, user }], contexts: [{ name: id, context }] };
    await admin.call("import-cluster", { ...importingFile(id, JSON.stringify(file)), marks: marks[index] });
  }
  await admin.call("mark-cluster", { id: CONTEXT, marks: { label: "Staging", read_only: true, production: true } });
}

async function changeSettings(admin: Visitor): Promise<void> {
  const hidden = HIDDEN.map((resource) => [`/resources/${resource}`, false]);
  await admin.call("save-menu", { menu: { shown: { ...Object.fromEntries(hidden), "/devices": true } } });
  // Enough records for a second page of the audit log.
  for (let days = 380; days <= 400; days++) await admin.call("set-audit-retention", { days: `${days}` });
}

/** Writes that are done, refused and not found, for the audit log. */
async function useKey(kubridge: Kubridge, key: string, ns: Namespace): Promise<void> {
  await ns.apply(deployment("web", { spec: { replicas: 0 } }));
  const pipeline = await Visitor.of(kubridge, { "Kb-Access-Key": key });
  const code = async (call: string, more: Json): Promise<number> =>
    (await pipeline.post(`/api/cd.kuboard.cn/v4/${call}`, { cluster: "prod", kind: "deployments", namespace: ns.name, name: "web", ...more })).code;
  expect(await code("update-image-tag", { images: { "local.test/box": "local.test/box:2" } })).toBe(200);
  expect(await code("restart-workload", { name: "gone" })).toBe(404);
  expect(await code("restart-workload", { namespace: "default" })).toBe(403);
  expect(await code("restart-workload", { cluster: CONTEXT })).toBe(403);
}

/** Gives the key that it made. */
export async function fillPersonal(kubridge: Kubridge): Promise<string> {
  const owner = await Visitor.of(kubridge);
  await owner.client.get(kubridge.signInUrl);
  return makeKey(owner, "personal");
}

/** In `ns`, the group `local:ops` must have the CI/CD rights. */
export async function fillShared(kubridge: Kubridge, provider: IdentityProvider, ns: Namespace): Promise<Facts> {
  const admin = await choosePassword(kubridge, "admin", firstPassword(kubridge.output)!);
  const create = (name: string, groups: string[] = [], administrator = false): Promise<string> =>
    admin.call("create-account", { name, profile: { groups, administrator } });
  const ada = await choosePassword(kubridge, "ada", await create("ada", ["ops", "研发"]));
  const leaver = await choosePassword(kubridge, "leaver", await create("leaver"));
  await choosePassword(kubridge, "locked", await create("locked"));
  const oneTimePassword = await create("newcomer", [], true);

  const [grace, stranger] = [await Visitor.of(kubridge), await Visitor.of(kubridge)];
  await grace.signInAt(provider, OIDC_PERSON.subject, { ...OIDC_PERSON.claims, exp: Date.parse(WRITTEN_ON) / 1000 + 86_400 });
  expect(await grace.user()).toBeDefined();
  expect(await (await Visitor.of(kubridge, { "X-User": "linus", "X-Groups": "qa" })).user()).toBeDefined();
  for (let attempt = 0; attempt < 5; attempt++) await stranger.post("/sign-in/password", { name: "locked", password: "wrong" });

  await addClusters(admin);
  await changeSettings(admin);

  const keys = {
    release: await makeKey(ada, "release"),
    limited: await makeKey(ada, "limited", { clusters: ["prod"], namespaces: ["shop"], actions: ["restart-workload"] }),
    disabled: await makeKey(ada, "disabled"),
    revoked: await makeKey(ada, "revoked"),
    leaver: await makeKey(leaver, "leaver"),
  };
  await admin.call("disable-access-key", { id: keys.disabled.split(".")[0], disabled: true });
  await ada.call("revoke-access-key", { id: keys.revoked.split(".")[0] });
  await admin.call("change-account", { name: "local:leaver", change: "Disable" });
  await useKey(kubridge, keys.release, ns);

  const cookies = { admin: await admin.cookie(), signedOut: await ada.cookie() };
  await ada.call("sign-out");
  return { cookies, oneTimePassword, keys, shown: await shownTo(admin) };
}
