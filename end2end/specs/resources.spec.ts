// Nodes, namespaces, events, Secrets and kinds that Kubridge has never heard of.

import { type Json, expect, pod, test, uniqueName, warning } from "../harness";
import { button, row, rowNames } from "../harness/page";

test("a node shows its requests as kubectl sums them, its taints and its pods, and is cordoned", async ({ bare, bareNs: ns, open, page }) => {
  const name = uniqueName("node");
  const capacity = { cpu: "4", memory: "8Gi", pods: "10" };
  const conditions = [{ type: "Ready", status: "True", reason: "MadeUp" }];
  const taints = [{ key: "example.test/reserved", value: name, effect: "NoSchedule" }];
  const node = { apiVersion: "v1", kind: "Node", metadata: { name }, spec: { taints }, status: { capacity, conditions } };
  await bare.kubectl("create -f -", JSON.stringify(node));
  try {
    const asks = (cpu: string, memory: string) => ({ resources: { requests: { cpu, memory } } });
    const initContainers = [
      { name: "sidecar", image: "box", restartPolicy: "Always", ...asks("250m", "1Gi") },
      { name: "migrate", image: "box", ...asks("1.5", "64Mi") },
    ];
    const on = { nodeName: name, terminationGracePeriodSeconds: 0 };
    await ns.apply(
      pod("first", { container: asks("0.5", "1536Mi"), pod: { ...on, initContainers } }),
      pod("ended", { container: asks("2", "2Gi"), pod: on }),
      pod("elsewhere", { container: asks("1", "1Gi"), pod: { schedulerName: "none" } }),
    );
    await ns.kubectl(["patch", "pod/ended", "--subresource=status", "-p", '{"status":{"phase":"Succeeded"}}']);
    await bare.kubectl("create --namespace=default -f -", JSON.stringify(warning(name, { kind: "Node", name, uid: name }, 1)));
    await open(`/resources/nodes/${encodeURIComponent(bare.id)}/-/${name}`);

    const described = await bare.kubectl(`describe node ${name}`);
    const requests = page.getByRole("table", { name: "Requests against capacity" });
    for (const [resource, amount] of [["cpu", "1.75"], ["memory", "2.5Gi"]]) {
      const share = new RegExp(`\\n +${resource} +\\S+ \\((\\d+%)\\)`).exec(described)![1];
      await expect(requests.getByRole("row", { name: resource })).toContainText(`${share}${amount}`);
    }
    await expect(page.getByRole("table", { name: "Taints" })).toContainText(`example.test/reserved${name}NoSchedule`);
    await expect(page.getByRole("table", { name: "Conditions" })).toContainText("ReadyTrueMadeUp");
    await expect(page.getByRole("region", { name: "Events" })).toContainText("Trial");
    await expect(rowNames(page)).toContainText(["first", "ended"]);
    await expect(row(page, "elsewhere")).toBeHidden();

    for (const [action, unschedulable] of [["Cordon", "true"], ["Uncordon", ""]]) {
      await button(page, action).click();
      await button(page.getByRole("dialog"), "Confirm").click();
      await expect(button(page, action)).toBeHidden();
      expect(await bare.kubectl(`get node ${name} -o jsonpath={.spec.unschedulable}`)).toBe(unschedulable);
    }
  } finally {
    await bare.kubectl(`delete --namespace=default --ignore-not-found node/${name} event/${name}`);
  }
});

test("deleting a namespace warns that everything in it goes", async ({ bare, bareNs: ns, open, page }) => {
  await open(`/resources/namespaces/${encodeURIComponent(bare.id)}/-/${ns.name}`);
  await expect(page.getByRole("heading", { name: "No problems" })).toBeVisible();
  await button(page, "Delete").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Everything in the namespace is deleted with it");
  await dialog.getByRole("textbox").fill(ns.name);
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect(await bare.kubectl(`get namespace ${ns.name} --ignore-not-found -o jsonpath={.status.phase}`)).not.toBe("Active");
});

test("events come warnings first and latest first, and link to their objects", async ({ bareNs: ns, open, page }) => {
  const about = { apiVersion: "v1", kind: "ServiceAccount", name: "default", namespace: ns.name };
  await ns.apply({ ...warning("a", about, 1), type: "Normal" }, warning("b", about, 30), warning("c", about, 5));
  await open(ns.listPath("events"));
  await expect(rowNames(page)).toHaveText(["c", "b", "a"]);
  await row(page, "b").getByRole("link", { name: "ServiceAccount/default" }).click();
  await expect(page).toHaveURL(new RegExp(`/resources/serviceaccounts/.*/${ns.name}/default$`));
});

test("a Secret's value reaches the browser only when it is asked for", async ({ bareNs: ns, open, page }) => {
  const encode = (value: string | number[]) => Buffer.from(value).toString("base64");
  const data = { pin: encode("<b>口令</b>"), other: encode("second-value"), blob: encode([0, 255, 1]) };
  await ns.kubectl("apply -f -", JSON.stringify({ apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, data }));
  await ns.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data: { "a.conf": "one\n<i>two</i>" } });
  const session = await page.context().newCDPSession(page);
  let streamed = "";
  session.on("Network.eventSourceMessageReceived", (message) => (streamed += message.data));
  await session.send("Network.enable");

  await open(ns.listPath("secrets"));
  await expect(row(page, "login")).toContainText("Opaque3");
  await rowNames(page).click();
  const entry = (key: string) => page.getByRole("listitem", { name: key, exact: true });
  await button(entry("pin"), "Reveal").click();
  await expect(entry("pin").locator("pre")).toHaveText("<b>口令</b>");
  await button(entry("blob"), "Reveal").click();
  await expect(entry("blob")).toContainText(new RegExp(`Binary, in base64.*${data.blob}`));
  await button(entry("pin"), "Hide").click();
  await expect(page.locator("body")).not.toContainText(/口令|second-value/);
  expect(streamed).toContain('"other":null');
  expect(streamed).not.toContain(data.other);

  await open(ns.detailPath("configmaps", "settings"));
  await expect(entry("a.conf").locator("pre")).toHaveText("one\n<i>two</i>");
});

test("a custom resource is found by search, with its own columns, a ticking age, and its owner", async ({ bare, bareNs: ns, open, page }) => {
  const group = `${uniqueName("zoo")}.example.test`;
  const additionalPrinterColumns = [
    { name: "Cluster", type: "string", jsonPath: ".spec.flock" },
    { name: "Fed", type: "date", jsonPath: ".spec.fed" },
  ];
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1", served: true, storage: true, schema, additionalPrinterColumns }];
  const spec = { group, scope: "Namespaced", names: { kind: "Goose", plural: "geese" }, versions };
  await ns.apply({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: { name: `geese.${group}` }, spec });
  try {
    await expect.poll(() => bare.kubectl(`api-resources --api-group=${group} -o name`).catch(String)).toContain(`geese.${group}`);
    const goose = (metadata: Json, rest: Json = {}) => ({ apiVersion: `${group}/v1`, kind: "Goose", metadata, ...rest });
    await ns.apply(goose({ name: "mother" }));
    const { uid } = (await ns.get(`geese.${group}/mother`)).metadata;
    await ns.apply(
      goose(
        { name: "chick", ownerReferences: [{ apiVersion: `${group}/v1`, kind: "Goose", name: "mother", uid }] },
        {
          spec: { flock: "north", fed: new Date(Date.now() - 5.5 * 3_600_000).toISOString() },
          status: { conditions: [{ type: "Ready", status: "False", reason: "Hungry" }] },
        },
      ),
    );
    await page.clock.install();
    await open(ns.listPath("pods"));
    await page.getByRole("link", { name: "All resources" }).click();
    await page.getByRole("searchbox", { name: "Search kinds and groups" }).fill(`GOOSE ${group}`);
    await expect(page.getByRole("main").getByRole("region")).toHaveText([`${group}Goosev1`]);
    await page.getByRole("link", { name: "Goose" }).click();
    await expect(row(page, "chick")).toContainText("north5h");
    await page.clock.setSystemTime(Date.now() + 3 * 3_600_000);
    await expect(row(page, "chick")).toContainText("north8h");

    await page.getByRole("link", { name: "chick" }).click();
    await expect(page.getByRole("table", { name: "Conditions" })).toContainText("ReadyFalseHungry");
    await expect(page.getByRole("region", { name: "Spec" })).toContainText("flocknorth");
    await page.getByRole("link", { name: "Goose/mother" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("mother");
  } finally {
    await bare.kubectl(`delete crd geese.${group} --wait=false`);
  }
});

test("a verb that a resource lacks is not offered, even to an administrator", async ({ bare, open, page }) => {
  await open(`/resources/componentstatuses?cluster=${encodeURIComponent(bare.id)}`);
  await expect(button(row(page, "scheduler"), "YAML")).toBeEnabled();
  await expect(button(row(page, "scheduler"), "Delete")).toHaveAttribute("title", /Nobody can delete componentstatuses/);
  await expect(page.getByRole("button", { name: "Create" })).toBeHidden();
});
