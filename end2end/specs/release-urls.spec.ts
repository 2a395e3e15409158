// Every URL and parameter in the manual of release 4da344d leads to what it did then. A row changes only together with
// an upgrade step in docs/changelog.md.

import type { Locator, Page } from "@playwright/test";
import { IMAGE, type Json, type Kubridge, deployment, expect, idleDaemonSet, pod, script, test } from "../harness";
import { editorText } from "../harness/editor";
import { field } from "../harness/form";
import { rowNames } from "../harness/page";
import { tableRows } from "../harness/settings";
import { Team } from "../harness/team";
import { PASSWORD, PROXY, WRITTEN_ON, restoreSqlite } from "../release/stored-data";

type Check = (page: Page) => Promise<void>;
type Link = [path: string, ...checks: Check[]];
type Text = string | RegExp;

const texts = (find: (page: Page) => Locator) => (...expected: Text[]): Check => (page) => expect(find(page)).toHaveText(expected);
const title = texts((page) => page.getByRole("heading", { level: 1 }));
const rows = texts(rowNames);
const records = texts(tableRows);
const lines = texts((page) => page.getByRole("log").locator(".log-text"));
const marked = texts((page) => page.getByRole("log").locator("mark"));
const hosts = (...names: string[]): Check => (page) =>
  expect.poll(() => page.locator("section.device-host").evaluateAll((all) => all.map((one) => one.ariaLabel))).toEqual(names);
const says = (text: Text, where = "main"): Check => (page) => expect(page.locator(where)).toContainText(text);
const has = (selector: string, count = 1): Check => (page) => expect(page.locator(selector)).toHaveCount(count);
const filled = (label: string, value: string): Check => (page) => expect(field(page, label)).toHaveValue(value);
const editorHas = (text: string): Check => (page) => expect.poll(() => editorText(page.locator("main"))).toContain(text);

// The audit log's days are the browser's.
test.use({ timezoneId: "UTC" });

/** Loads each link anew, as from a bookmark. */
async function follow(page: Page, kubridge: Kubridge, links: Link[]): Promise<void> {
  for (const [path, ...checks] of links) {
    await test.step(path, async () => {
      await page.goto(kubridge.url(path));
      for (const check of checks) await check(page);
    });
  }
}

test("links to the home page, lists, objects and forms", async ({ bareNs: ns, kubridge, main, newNamespace, page }) => {
  const other = await newNamespace(main);
  const labelled = (name: string, labels: Json) => idleDaemonSet(name, { labels: { name, ...labels } });
  await Promise.all([
    ns.apply(
      labelled("db", { app: "db" }),
      labelled("web-a", { app: "web", tier: "a" }),
      labelled("web-b", { app: "web", tier: "b", canary: "yes" }),
      labelled("web-c", { app: "web", tier: "c" }),
      pod("gated", { pod: { schedulingGates: [{ name: "example.test/quota" }] } }),
      pod("free"),
    ),
    other.apply(idleDaemonSet("elsewhere")),
    kubridge.signIn(page),
  ]);
  const cluster = encodeURIComponent(ns.cluster.id);
  const scope = `cluster=${cluster}&namespace=${ns.name}`;
  const [list, object] = [`/resources/daemonsets.apps?${scope}`, `/resources/daemonsets.apps/${cluster}/${ns.name}/db`];

  await follow(page, kubridge, [
    [`/?${scope}`, title("Overview"), says(ns.cluster.id), says(/DaemonSets\s*4/)],
    [`/resources?cluster=${cluster}&q=cronjob`, title("All resources"), texts((page) => page.getByRole("main").getByRole("region"))(/^batchCronJob/)],
    [`/resources/daemonsets.apps?namespace=${other.name}&theme=dark&lang=zh`, title("守护进程集"), rows("elsewhere"), has("html[data-theme=dark]")],
    [
      `${list}&cluster=main&namespace=${other.name}&sort=name&view=tree`,
      rows("db", "elsewhere", "web-a", "web-b", "web-c"),
      has("nav[aria-label='Clusters and namespaces']"),
    ],
    [`${list}&q=web+-b&embed=1`, rows("web-b"), has("nav[aria-label=Main]", 0)],
    [`${list}&q=app%3Ddb&theme=light&lang=en`, rows("db"), has("html[data-theme=light]"), has("nav[aria-label=Main]")],
    [
      `${list}&labels=${encodeURIComponent("app=web,tier in (a,b),!canary")}&sort=-age`,
      rows("web-a"),
      texts((page) => page.locator("th[aria-sort=descending]"))("Age"),
    ],
    [`${list}&sort=-name&size=3&page=2`, rows("db"), says("4–4 of 4")],
    [`/resources/daemonsets.apps/new?${scope}`, title("Create DaemonSet"), says(ns.cluster.id), filled("Namespace", ns.name)],
    [`/resources/configmaps/new?${scope}&mode=yaml`, title("Create from YAML"), says(ns.name), has(".monaco-editor[data-uri]")],
    [object, title("db"), says(ns.name)],
    [`${object}/edit`, title(/^Edit/), filled("Name", "db")],
    [`/resources/namespaces/${cluster}/-/${ns.name}`, title(ns.name), says("Active")],
    [`/scheduling-gates?${scope}`, rows("gated"), says("example.test/quota")],
  ]);
});

test("links to devices", async ({ bareNs: ns, kubridge, page }) => {
  const [apiVersion, driver] = ["resource.k8s.io/v1", `${ns.name}.test`];
  const nodes = Array.from({ length: 25 }, (_, index) => `${ns.name}-${index + 10}`);
  const slice = (nodeName: string, own = driver): Json => ({
    apiVersion,
    kind: "ResourceSlice",
    metadata: { name: nodeName },
    spec: { driver: own, nodeName, pool: { name: nodeName, generation: 1, resourceSliceCount: 1 }, devices: [{ name: "gpu" }] },
  });
  const request = { devices: { requests: [{ name: "gpu", exactly: { deviceClassName: driver } }] } };
  const cluster = `cluster=${encodeURIComponent(ns.cluster.id)}`;
  try {
    await ns.apply(
      ...nodes.map((node) => slice(node)),
      slice(`${ns.name}-other`, `other.${driver}`),
      { apiVersion, kind: "DeviceClass", metadata: { name: driver }, spec: { selectors: [{ cel: { expression: `device.driver == "${driver}"` } }] } },
      { apiVersion, kind: "ResourceClaim", metadata: { name: "claim" }, spec: request },
      { apiVersion, kind: "ResourceClaimTemplate", metadata: { name: "template" }, spec: { spec: request } },
    );
    await kubridge.signIn(page);
    await follow(page, kubridge, [
      [`/devices?${cluster}&class=${driver}&page=2`, title("Device inventory"), hosts(nodes[24])],
      [`/devices?${cluster}&q=${ns.name}-other`, hosts(`${ns.name}-other`)],
      [`/resources/resourceclaims.resource.k8s.io?${cluster}&namespace=${ns.name}`, rows("claim")],
      [`/resources/resourceclaimtemplates.resource.k8s.io?${cluster}&namespace=${ns.name}`, rows("template")],
      [`/resources/resourceslices.resource.k8s.io?${cluster}&q=${nodes[0]}`, rows(nodes[0])],
      [`/resources/deviceclasses.resource.k8s.io?${cluster}&q=${driver}`, rows(driver)],
    ]);
  } finally {
    await ns.kubectl(`delete --raw /apis/${apiVersion}/resourceslices?fieldSelector=spec.driver=${driver}`);
    await ns.kubectl(`delete resourceslice/${ns.name}-other deviceclass/${driver} --ignore-not-found`);
  }
});

test("links to logs, terminals and files", async ({ kubridge, ns, page }) => {
  const json = '{"level":"error","msg":"no route"}';
  const containers = [
    { name: "main", image: IMAGE, ...script(`echo one; echo Two; echo '${json}'; sleep 1d`) },
    { name: "side", image: IMAGE, ...script("mkdir /d; echo content >/d/note; echo beside; sleep 1d") },
  ];
  await ns.apply(deployment("web", { pod: { containers }, spec: { replicas: 2 } }));
  await Promise.all([ns.ready("deployment/web"), kubridge.signIn(page)]);
  const [name] = await ns.names("pods");
  const [box, web] = [`/resources/pods/main/${ns.name}/${name}`, `/resources/deployments.apps/main/${ns.name}/web`];
  const wraps = (on: boolean): Check => (page) => expect(page.getByLabel("Wrap")).toBeChecked({ checked: on });

  await follow(page, kubridge, [
    [`${box}/logs?q=two`, lines("one", "Two", "ERROR no route"), marked("Two"), wraps(true)],
    [`${box}/logs?tail=1&json=false&wrap=false&timestamps=true`, lines(json), wraps(false), says(/^\d{4}-\d\d-\d\d /, ".log-line")],
    [`${box}/logs?container=*&q=beside&only=true`, lines("beside")],
    [`${box}/logs?previous=true`, says("has no previous log")],
    [`${web}/logs?container=side`, lines("beside", "beside")],
    [`${web}/logs?container=side&pod=${name}&since=1d`, says("1 of 2 pods"), lines("beside")],
    [`${box}/terminal?container=side&shell=sh`, says("Connected to sh", ".stream-status"), filled("Container", "side")],
    [`${box}/files?container=side&path=/d`, texts((page) => page.locator("tbody .file-name"))("note")],
    [`${box}/files?container=side&file=/d/note`, editorHas("content")],
  ]);
  // Kubernetes starts a log at a whole second, so `since` reaches up to a second further back.
  await expect.poll(() => ns.kubectl(`logs ${name} -c main --since=2s`)).toBe("");
  await follow(page, kubridge, [[`${box}/logs?since=1s`, says("Following", ".stream-status")]]);
  await ns.kubectl(["exec", name, "-c", "main", "--", "sh", "-c", "echo fresh >/proc/1/fd/1"]);
  await lines("fresh")(page);
});

test("links to the system settings", async ({ page, startKubridge }, testInfo) => {
  const { facts, launch } = restoreSqlite("4da344d", testInfo.outputPath("data"));
  const team = await Team.start(startKubridge, { local: {}, proxy: PROXY }, { ...launch, contexts: [] });
  await team.signIn(page, { ...team.admin, password: PASSWORD });
  const { total } = facts.shown.audit;

  await follow(page, team.kubridge, [
    ["/settings/menu", title("Menu items")],
    ["/settings/users", title("Users"), says("local:ada")],
    ["/settings/account", title("My account"), says("local:admin")],
    ["/settings/access-keys", title("Access keys"), says("limited")],
    [`/settings/audit?from=${WRITTEN_ON}&to=${WRITTEN_ON}&page=2`, title("Audit log"), says(`51–${total} of ${total}`)],
    ["/settings/audit?to=2099-12-31", records(/local:admin.*Sign in/)],
    ["/settings/audit?q=ADA+web&result=forbidden", records(/local:ada.*default.*Refused$/)],
    ["/settings/audit?result=read-only", records(/Refused: read-only$/)],
    ["/settings/audit?result=not-found", records(/gone.*Not found$/)],
  ]);
});

test("the launch token signs in on any page's URL", async ({ kubridge, page }) => {
  await follow(page, kubridge, [[`/settings/clusters${new URL(kubridge.signInUrl).search}`, title("Clusters"), says("arn:test:cluster/bare")]]);
  await expect(page).toHaveURL(kubridge.url("/settings/clusters"));
});
