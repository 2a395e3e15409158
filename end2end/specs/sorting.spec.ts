// Lists sort by value, and their cells are kubectl's.

import { type Json, type Namespace, expect, job, statefulSet, test, uniqueName } from "../harness";
import { button, podCards, row, rowNames } from "../harness/page";

/** Runs `use` with a new custom resource that has these columns, and one object for each of `specs`. */
async function withResource(ns: Namespace, columns: Json[], specs: Record<string, Json>, use: (resource: string) => Promise<void>) {
  const group = `${uniqueName("g")}.example.test`;
  const resource = `things.${group}`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1", served: true, storage: true, schema, additionalPrinterColumns: columns }];
  const spec = { group, scope: "Namespaced", names: { kind: "Thing", plural: "things" }, versions };
  await ns.apply({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: { name: resource }, spec });
  try {
    await expect.poll(() => ns.kubectl(`api-resources --api-group=${group} -o name`).catch(String)).toContain(resource);
    await ns.apply(...Object.entries(specs).map(([name, spec]) => ({ apiVersion: `${group}/v1`, kind: "Thing", metadata: { name }, spec })));
    await use(resource);
  } finally {
    await ns.kubectl(`delete crd ${resource} --wait=false`);
  }
}

test("a StatefulSet's pods stand by their ordinals, in lists and on its page", async ({ bareNs: ns, open, page }) => {
  await ns.apply(statefulSet("db", { spec: { replicas: 12, podManagementPolicy: "Parallel" }, pod: { schedulerName: "none" } }));
  const names = Array.from({ length: 12 }, (_, ordinal) => `db-${ordinal}`);
  await open(ns.listPath("pods", { sort: "-name" }));
  await expect(rowNames(page)).toHaveText([...names].reverse());
  await open(ns.detailPath("statefulsets.apps", "db"));
  await expect(podCards(page).locator(".pod-name")).toHaveText(names);
});

test("volumes sort by capacity, and Services by address", async ({ bareNs: ns, open, page }) => {
  const volumes = ["900Mi", "2Gi", "10Gi", "1Ti"].map((storage, index) => ({
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name: `${ns.name}-${9 - index}`, labels: { test: ns.name } },
    spec: { capacity: { storage }, accessModes: ["ReadWriteOnce"], storageClassName: ns.name, hostPath: { path: "/none" } },
  }));
  // The API server hands out addresses from the range's first 256 last.
  const services = [8, 21, 101].map((host, index) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: `ip-${9 - index}` },
    spec: { clusterIP: `10.96.0.${host + test.info().parallelIndex}`, ports: [{ port: 80 }] },
  }));
  try {
    await ns.apply(...volumes, ...services);
    await open(ns.listPath("persistentvolumes", { q: ns.name }));
    await button(page, "Capacity").click();
    await expect(rowNames(page)).toHaveText(volumes.map(({ metadata }) => metadata.name));
    await open(ns.listPath("services", { sort: "cluster-ip" }));
    await expect(rowNames(page)).toHaveText(services.map(({ metadata }) => metadata.name));
  } finally {
    await ns.kubectl(`delete persistentvolumes -l test=${ns.name} --wait=false`);
    await ns.kubectl("delete services --all");
  }
});

test("a custom resource sorts by its decimals and durations", async ({ bareNs: ns, open, page }) => {
  const columns = [
    { name: "Score", type: "number", jsonPath: ".spec.score" },
    { name: "Every", type: "string", jsonPath: ".spec.every" },
  ];
  const specs = {
    a: { score: 10, every: "5m" },
    b: { score: 1.5, every: "2h" },
    c: { score: 1.25, every: "90s" },
    d: { score: -0.5, every: "1h30m" },
  };
  await withResource(ns, columns, specs, async (resource) => {
    await open(ns.listPath(resource, { sort: "score" }));
    await expect(rowNames(page)).toHaveText(["d", "c", "b", "a"]);
    await button(page, "Every").click();
    await expect(rowNames(page)).toHaveText(["c", "a", "d", "b"]);
  });
});

test("printer columns that are titled Name, Age or alike show kubectl's cells", async ({ bareNs: ns, open, page }) => {
  const columns = [
    { name: "Name", type: "string", jsonPath: ".spec.name" },
    { name: "Version", type: "string", jsonPath: ".spec.one" },
    { name: "Version", type: "string", jsonPath: ".spec.two" },
    { name: "Age", type: "integer", jsonPath: ".spec.years" },
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
  ];
  const specs = { outer: { name: "inner", one: "first", two: "second", years: 30 }, other: { name: "z", one: "a", two: "z", years: 4 } };
  await withResource(ns, columns, specs, async (resource) => {
    await open(ns.listPath(resource));
    const theirs = (await ns.kubectl(`get ${resource}/outer --no-headers`)).trim().split(/ +/).slice(1, -1);
    await expect(row(page, "outer").locator("td[data-column]")).toHaveText([...theirs, /^\d+[sm]/]);
    await button(page, "Version").last().click();
    await expect(rowNames(page)).toHaveText(["outer", "other"]);
  });
});

test("a Job's completions are kubectl's, also for a work queue", async ({ bareNs: ns, open, page }) => {
  const specs = { queue: { parallelism: 2 }, counted: { parallelism: 2, completions: 3 }, single: {} };
  await ns.apply(...Object.entries(specs).map(([name, spec]) => job(name, { spec: { suspend: true, ...spec } })));
  await open(ns.listPath("jobs.batch"));
  for (const name of Object.keys(specs)) {
    const theirs = (await ns.kubectl(`get job/${name} --no-headers`)).split(/ {2,}/)[2];
    await expect(row(page, name).locator("[data-column=completions]")).toHaveText(theirs);
  }
  await expect(row(page, "queue")).toContainText("0/1 of 2");
});
