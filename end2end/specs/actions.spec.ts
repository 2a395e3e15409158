// Image versions, restart and delete, one at a time and in batches.

import { type Namespace, expect, idleDaemonSet, test } from "../harness";
import { DAEMON_SETS, button, cacheStatus, row, rowNames } from "../harness/page";

const images = (ns: Namespace) => ns.kubectl("get daemonset/agent -o jsonpath={.spec.template.spec..image}");
const generation = async (ns: Namespace, name: string) => (await ns.get(`daemonset/${name}`)).metadata.generation;

test("a new tag keeps a registry's port, and visibly drops a digest", async ({ bareNs: ns, open, page }) => {
  const containers = [
    { name: "ported", image: "reg.test:5000/app" },
    { name: "untouched", image: "other:1" },
  ];
  const initContainers = [{ name: "pinned", image: `app:1@sha256:${"ab".repeat(32)}` }];
  await ns.apply(idleDaemonSet("agent", { pod: { containers, initContainers } }));
  await open(ns.detailPath(DAEMON_SETS, "agent"));
  await button(page, "Adjust image versions").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator("tbody tr")).toHaveText([
    /^Init.*pinnedapp1@sha256:abab/,
    /portedreg\.test:5000\/applatest/,
    /untouchedother1/,
  ]);

  await dialog.getByLabel("New tag of pinned").fill("2");
  await expect(dialog).toContainText("app:2. The digest is dropped");
  await dialog.getByLabel("New tag of ported").fill("2/3");
  await expect(dialog).toContainText("A tag cannot hold “/”");
  await expect(button(dialog, "Confirm")).toBeDisabled();
  await dialog.getByLabel("New tag of ported").fill(" ２ ");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await images(ns)).split(" ").sort()).toEqual(["app:2", "other:1", "reg.test:5000/app:2"]);
});

test("a new tag is refused when the containers have moved meanwhile", async ({ bareNs: ns, open, page }) => {
  const containers = [{ name: "first", image: "app:1" }, { name: "second", image: "app:1" }];
  await ns.apply(idleDaemonSet("agent", { pod: { containers } }));
  await open(ns.detailPath(DAEMON_SETS, "agent"));
  await button(page, "Adjust image versions").click();
  await page.getByLabel("New tag of first").fill("2");

  const swap = [{ op: "move", from: "/spec/template/spec/containers/1", path: "/spec/template/spec/containers/0" }];
  await ns.kubectl(["patch", "daemonset/agent", "--type=json", "-p", JSON.stringify(swap)]);
  await button(page, "Confirm").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("changed after you opened it");
  expect(await images(ns)).toBe("app:1 app:1");
});

test("restart warns of OnDelete, and can be told not to ask again", async ({ bareNs: ns, open, page }) => {
  await ns.apply(idleDaemonSet("agent", { spec: { updateStrategy: { type: "OnDelete" } } }));
  await open(ns.detailPath(DAEMON_SETS, "agent"));
  const dialog = page.getByRole("dialog");
  await button(page, "Restart").click();
  await expect(dialog).toContainText("no pod is replaced until you delete it");
  await page.keyboard.press("Escape");
  await expect(button(page, "Restart")).toBeFocused();
  expect(await generation(ns, "agent")).toBe(1);

  await page.keyboard.press("Enter");
  await dialog.getByLabel("Don't show this again").check();
  await button(dialog, "Restart").click();
  await expect(dialog).toBeHidden();
  expect(await generation(ns, "agent")).toBe(2);

  await page.reload();
  await button(page, "Restart").click();
  await expect(page.getByText(`Restarted ${ns.name}/agent`)).toContainText("no pod is replaced until you delete it");
  expect(await generation(ns, "agent")).toBe(3);
});

test("a batch names the object that Helm manages", async ({ bareNs: ns, open, page }) => {
  await ns.apply(idleDaemonSet("charted"), idleDaemonSet("plain"));
  await ns.kubectl("annotate daemonset/charted meta.helm.sh/release-name=agents");
  await open(ns.listPath(DAEMON_SETS));
  await page.getByLabel("Select all on this page").check();
  for (const action of ["Restart selected", "Delete selected"]) {
    await button(page, action).click();
    await expect(page.getByRole("dialog").getByRole("note").filter({ hasText: "Helm" })).toContainText(`${ns.name}/charted`);
    await page.keyboard.press("Escape");
  }
});

test("delete needs the name, and follows the chosen propagation policy", async ({ bareNs: ns, open, page }) => {
  await ns.apply(idleDaemonSet("agent"), idleDaemonSet("other"));
  const revisions = () => ns.names("controllerrevisions");
  await expect.poll(revisions).toHaveLength(2);
  await open(ns.listPath(DAEMON_SETS));
  const dialog = page.getByRole("dialog");

  await button(row(page, "agent"), "Delete").click();
  await expect(dialog).toContainText(ns.cluster.id);
  await dialog.getByLabel("Type agent to confirm").fill("agen");
  await expect(button(dialog, "Delete")).toBeDisabled();
  await dialog.getByLabel("Type agent to confirm").fill("agent");
  await dialog.getByLabel("Orphan").check();
  await button(dialog, "Delete").click();
  await expect(rowNames(page)).toHaveText(["other"]);

  await rowNames(page).click();
  await button(page, "Delete").click();
  await dialog.getByLabel("Type other to confirm").fill("other");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No DaemonSets here")).toBeVisible();
  expect(await ns.names("daemonsets")).toEqual([]);
  await expect.poll(revisions).toEqual([expect.stringMatching(/^agent-/)]);
});

test("a foreground delete keeps the object until its dependents are gone", async ({ bareNs: ns, open, page }) => {
  await ns.apply(idleDaemonSet("agent"));
  const { apiVersion, kind, metadata: { name, uid } } = await ns.get("daemonset/agent");
  const ownerReferences = [{ apiVersion, kind, name, uid, blockOwnerDeletion: true }];
  await ns.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "held", ownerReferences, finalizers: ["example.test/hold"] } });
  await open(ns.listPath(DAEMON_SETS));
  await button(row(page, "agent"), "Delete").click();
  await page.getByLabel("Type agent to confirm").fill("agent");
  await page.getByLabel("Foreground").check();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect.poll(async () => (await ns.get("daemonset/agent")).metadata.finalizers).toEqual(["foregroundDeletion"]);
  await ns.kubectl('patch configmap/held --type=merge -p {"metadata":{"finalizers":null}}');
  await expect(page.getByText("No DaemonSets here")).toBeVisible();
});

test("delete spares an object that was made again under the same name", async ({ bareNs: ns, open, page }) => {
  await ns.apply(idleDaemonSet("agent"));
  await open(ns.listPath(DAEMON_SETS));
  await button(row(page, "agent"), "Delete").click();
  await page.getByLabel("Type agent to confirm").fill("agent");
  await ns.kubectl("delete daemonset/agent");
  await ns.apply(idleDaemonSet("agent"));

  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("The new one was left alone");
  expect(await ns.names("daemonsets")).toEqual(["agent"]);
});

test("a batch restart shows its progress and a result for each item", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  await ns.apply(...["a", "b", "c", "unchosen"].map((name) => idleDaemonSet(name)));
  const proxy = await startApiProxy(ns.cluster);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, ns.listPath(DAEMON_SETS));
  await expect(button(page, "Restart selected")).toBeHidden();
  await page.getByLabel("Select all on this page").check();
  await page.getByLabel("Select unchosen").uncheck();

  proxy.fail(/^PATCH .*\/b\?/, 503, "ServiceUnavailable", "etcd is busy");
  const release = proxy.hold(/^PATCH .*\/c\?/);
  const dialog = page.getByRole("dialog");
  await button(page, "Restart selected").click();
  await button(dialog, "Restart").click();
  await expect(dialog.getByRole("listitem")).toHaveText([/Unknown.*etcd is busy/, /In progress$/, /Restarted$/]);
  await expect(dialog.getByRole("status")).toHaveText("1 of 3 done, 0 failed, 1 unknown");
  release();
  await expect(dialog.getByRole("status")).toHaveText("2 of 3 done, 0 failed, 1 unknown");

  expect(await ns.kubectl("get daemonsets -o jsonpath={.items[*].metadata.generation}")).toBe("2 1 2 1");
  expect(proxy.seen(/^PATCH .*\/b\?/), "a write is never repeated").toHaveLength(1);
});

test("a batch delete tells rows in the cluster from rows only in the cache", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  await ns.apply(...["a", "b", "gone", "reborn", "unchosen"].map((name) => idleDaemonSet(name)));
  const proxy = await startApiProxy(ns.cluster);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, ns.listPath(DAEMON_SETS));
  await expect(cacheStatus(page)).toHaveText("Live");
  proxy.muteWatches(/daemonsets/);
  await ns.kubectl("delete daemonset gone reborn");
  await ns.apply(idleDaemonSet("reborn"));

  await page.getByLabel("Select all on this page").check();
  await page.getByLabel("Select unchosen").uncheck();
  await button(page, "Delete selected").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("heading", { level: 3 })).toHaveText(["In the cluster: 2", "Only in the cache: 2"]);
  const targets = dialog.getByRole("listitem");
  await expect(targets).toContainText(["/a", "/b", "/gone", "/reborn"]);

  await button(dialog, "Remove from the cache").click();
  await expect(rowNames(page)).toHaveText(["a", "b", "unchosen"]);
  expect(proxy.seen(/^DELETE/)).toEqual([]);

  await dialog.getByLabel("Type 2 to confirm").fill("4");
  await expect(button(dialog, "Delete")).toBeDisabled();
  await dialog.getByLabel("Type 2 to confirm").fill("2");
  await button(dialog, "Delete").click();
  await expect(targets).toHaveText([/Deleted$/, /Deleted$/]);
  expect(await ns.names("daemonsets")).toEqual(["reborn", "unchosen"]);
});
