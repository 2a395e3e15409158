// Claims, classes, slices and the inventory, with the real scheduler. Its verdict on each diagnosis is tested in Rust.

import { problems } from "../harness/rollout";
import { Plugin } from "../driver/plugin";
import { type Namespace, IMAGE, expect, pod, test as base } from "../harness";
import { Axe } from "../harness/axe";
import { editorText, setEditorText } from "../harness/editor";
import { add, field, fill, goToTab, group, review, saveAndConfirm, unfold } from "../harness/form";
import { button, region } from "../harness/page";

const CLAIMS = "resourceclaims.resource.k8s.io";
const CLASSES = "deviceclasses.resource.k8s.io";
const SLICES = "resourceslices.resource.k8s.io";
const TEMPLATES = "resourceclaimtemplates.resource.k8s.io";
const apiVersion = "resource.k8s.io/v1";

/** Four devices on node-2, of which the last two are large. The slice is named after the driver. */
async function publish(ns: Namespace, driver: string): Promise<void> {
  const devices = [16, 16, 80, 80].map((size, index) => ({
    name: `gpu-${index}`,
    attributes: { model: { string: size > 16 ? "large" : "small" } },
    capacity: { memory: { value: `${size}Gi` } },
  }));
  const spec = { driver, nodeName: "node-2", pool: { name: "rack", generation: 1, resourceSliceCount: 1 }, devices };
  await ns.apply({ apiVersion, kind: "ResourceSlice", metadata: { name: driver }, spec });
}

const test = base.extend<{ driver: string; running: string }>({
  driver: async ({ ns }, use) => {
    const driver = `${ns.name}.test`;
    await publish(ns, driver);
    await use(driver);
    await ns.kubectl(`delete resourceslice,deviceclass ${driver} --ignore-not-found`);
  },
  /** The same driver with a class, and its plugin on node-2. */
  running: async ({ main, ns, driver }, use) => {
    await ns.apply({ apiVersion, kind: "DeviceClass", metadata: { name: driver }, spec: { selectors: [{ cel: { expression: `device.driver == "${driver}"` } }] } });
    const plugin = await new Plugin(main.folder, 2, driver).start();
    await use(driver);
    await ns.kubectl("delete deployments,pods --all --cascade=foreground");
    plugin.stop();
  },
});

test("a class and a claim made by form get devices from the scheduler, and a copy learns why it gets none", async ({ page, open, ns, driver }) => {
  const matching = page.getByRole("status", { name: "Matching devices" });
  const axe = new Axe(page);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(ns.createPath(CLASSES));
  await fill(page, { Name: driver });
  await add(page, "Selector 1", { "CEL expression": `device.driver == "${driver}"` });
  await expect(matching).toHaveText("Matches 4 devices, 4 free");
  await saveAndConfirm(page);
  await expect(region(page, "Matching devices").getByRole("row", { name: "Free" })).toHaveCount(4);
  await axe.check("a class", "main");

  await open(ns.createPath(CLAIMS));
  await fill(page, { Name: "train" });
  const request = await add(page, "Request 1", { "Request name": "gpu", "Device class": driver, Count: "0" });
  await expect(request).toContainText("Use 1 or more.");
  await expect(request.locator(`datalist option[value="${driver}"]`)).toBeAttached();
  await fill(request, { Count: "2" });
  const expression = `device.capacity["${driver}"].memory.isGreaterThan(quantity("40Gi"))`;
  await add(request, "Selector 1", { "CEL expression": expression });
  await expect(matching).toHaveText("Matches 2 devices, 2 free");
  await add(await unfold(page, "Constraints"), "Constraint 1", { "Attribute that must be equal": `${driver}/model` });
  await add(await unfold(page, "Driver configuration"), "Configuration 1", { Driver: driver, "Parameters (YAML)": '{"mode": "fast"}' });
  await axe.check("the form of a claim", "main");
  await saveAndConfirm(page);
  const exactly = { deviceClassName: driver, allocationMode: "ExactCount", count: 2, selectors: [{ cel: { expression } }] };
  expect((await ns.get("resourceclaim/train")).spec.devices).toEqual({
    requests: [{ name: "gpu", exactly }],
    constraints: [{ matchAttribute: `${driver}/model` }],
    config: [{ opaque: { driver, parameters: { mode: "fast" } } }],
  });
  await expect(page.getByRole("note").first()).toContainText("No pod uses it yet");
  await axe.check("a pending claim", "main");

  await ns.apply(pod("worker", { pod: { resourceClaims: [{ name: "gpu", resourceClaimName: "train" }] } }));
  await expect(region(page, "Allocated devices")).toContainText(/gpu-2.*gpu-3/);
  await expect(region(page, "Spec")).toContainText(/1 request.*allocated,reserved.*node-2.*worker/);
  await expect(problems(page)).toContainText(`driver ${driver} is not registered on node node-2`);
  await expect(page.locator(".page-header .status")).toHaveText("Failing");
  await axe.check("an allocated claim", "main");
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("This claim is held by worker");
  await page.keyboard.press("Escape");

  await button(page, "Edit").click();
  await expect(field(page, "Count")).not.toBeEditable();
  await add(page, "Label 1", { Key: "team", Value: "vision" });
  await saveAndConfirm(page);
  await button(page, "Duplicate").click();
  await expect(field(page, "Name")).toHaveValue("train-copy");
  await fill(page, { Count: "1" });
  await expect(matching).toContainText("Matches 2 devices, 0 free");
  await saveAndConfirm(page);
  expect((await ns.get("resourceclaim/train-copy")).metadata.labels).toEqual({ team: "vision" });
  await page.getByRole("note").getByRole("link", { name: "Pod/worker" }).click();
  await expect(region(page, "Resource claims").getByRole("link", { name: "train" })).toBeVisible();

  await open(`/devices?cluster=main&class=${driver}`);
  await expect(page.getByRole("link", { name: driver })).toContainText(/4.*2 free/);
  const tile = (name: string) => region(page, "node-2").getByRole("listitem", { name });
  await expect(tile("gpu-0")).toContainText(/Free.*small · 16Gi/);
  await expect(tile("gpu-2")).toContainText(new RegExp(`Allocated.*${ns.name}/worker`));
  await axe.check("the inventory", "main");
  await ns.kubectl("delete pod worker");
  await expect(tile("gpu-2")).toContainText("Free");

  await tile("gpu-2").getByRole("link", { name: "gpu-2" }).click();
  await expect(region(page, "Devices").getByRole("row", { name: "gpu-3" })).toContainText(/model=large.*memory=80Gi/);
  await axe.check("a slice", "main");
  await expect(button(page, "Edit")).toHaveCount(0);
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("Its driver will recreate it");
  await open(ns.listPath(SLICES, { q: driver }));
  await expect(page.getByRole("row", { name: driver })).toContainText("node-2");
  await expect(button(page, "Create")).toHaveCount(0);
});

test("a template takes alternatives by form, and a claim in an old version is offered converted", async ({ page, open, ns }) => {
  await open(ns.createPath(TEMPLATES));
  await fill(page, { Name: "either" });
  const request = await add(page, "Request 1", { "Request name": "gpu", Takes: "The first alternative that fits" });
  await fill(group(request, "Alternative 1"), { "Alternative name": "large", "Device class": "large.test" });
  await add(request, "Alternative 2", { "Alternative name": "small", "Device class": "small.test", "How many": "All that match" });
  await saveAndConfirm(page);
  expect((await ns.get("resourceclaimtemplate/either")).spec.spec.devices.requests[0].firstAvailable).toEqual([
    { name: "large", deviceClassName: "large.test", allocationMode: "ExactCount", count: 1 },
    { name: "small", deviceClassName: "small.test", allocationMode: "All" },
  ]);
  await expect(page.getByRole("row", { name: "gpu/small" })).toContainText(/All.*Choice 2/);

  await open(ns.createPath(CLAIMS, { mode: "yaml" }));
  const requests = "  devices:\n    requests:\n    - name: gpu-0\n      deviceClassName: gpu.test\n      count: 1\n";
  await setEditorText(page.getByRole("main"), `apiVersion: resource.k8s.io/v1alpha3\nkind: ResourceClaim\nmetadata:\n  name: old\nspec:\n${requests}`);
  await button(page, "Save").click();
  const offer = page.getByRole("dialog", { name: `Convert to ${apiVersion}` });
  await expect.poll(() => editorText(offer)).toContain("exactly:");
  expect(await editorText(offer, "before")).toContain("v1alpha3");
  await button(offer, "Convert").click();
  await button(page.getByRole("dialog", { name: "Preview YAML" }), "Confirm").click();
  await expect(problems(page)).toContainText("Device class gpu.test does not exist");
});

test("a template and a Deployment made by form give pods that run with their devices", async ({ page, open, ns, running: driver }) => {
  const [axe, matching] = [new Axe(page), page.getByRole("status", { name: "Matching devices" })];
  const memory = { value: "20Gi", requestPolicy: { default: "2Gi", validRange: { min: "2Gi", step: "2Gi" } } };
  const part = (name: string, value: string) => ({ name, consumesCounters: [{ counterSet: "card", counters: { slots: { value } } }] });
  const devices = [{ name: "shared", allowMultipleAllocations: true, capacity: { memory }, taints: [{ key: "beta", effect: "NoSchedule" }] }, part("card", "2"), part("card-a", "1")];
  const sharedCounters = [{ name: "card", counters: { slots: { value: "2" } } }];
  await ns.apply({ apiVersion, kind: "ResourceSlice", metadata: { name: driver }, spec: { driver, nodeName: "node-2", pool: { name: "rack", generation: 2, resourceSliceCount: 1 }, devices, sharedCounters } });
  await page.emulateMedia({ reducedMotion: "reduce" });

  await open(ns.createPath(TEMPLATES));
  await fill(page, { Name: "share" });
  const request = await add(page, "Request 1", { "Request name": "gpu", "Device class": driver });
  await add(request, "Capacity request 1", { Name: "memory", Amount: "7Gi" });
  await expect(matching).toContainText(/Matches 3 devices, 0 free.*1 with the taint beta:NoSchedule/);
  await add(request, "Toleration 1", { "Taint key": "beta", Operator: "Exists" });
  await expect(matching).toHaveText("Matches 3 devices, 1 free");
  await saveAndConfirm(page);
  const { exactly } = (await ns.get("resourceclaimtemplate/share")).spec.spec.devices.requests[0];
  expect([exactly.capacity, exactly.tolerations]).toEqual([{ requests: { memory: "7Gi" } }, [{ key: "beta", operator: "Exists" }]]);

  await open(ns.createPath("deployments.apps"));
  await fill(page, { Name: "trainer" });
  await goToTab(page, "Deployment");
  await fill(page, { Replicas: "2" });
  await goToTab(page, "Pod template", "Containers");
  await fill(group(page, "Container 1"), { Name: "main", Image: IMAGE });
  const given = await add(await unfold(group(page, "Container 1"), "Resources"), "Claim 1", { "Pod's claim": "card" });
  await review(page);
  await expect(given).toContainText("The pod has no claim “card”");
  await goToTab(page, "Pod template", "Settings");
  await add(await unfold(page, "Device claims (DRA)"), "Claim 1", { "Name in the pod": "card", "Claim template": "share" });
  await saveAndConfirm(page);
  const { spec } = (await ns.get("deployment/trainer")).spec.template;
  expect([spec.resourceClaims, spec.containers[0].resources]).toEqual([[{ name: "card", resourceClaimTemplateName: "share" }], { claims: [{ name: "card" }] }]);
  await open(ns.listPath("pods"));
  await expect(page.getByRole("row", { name: /trainer-.*Running/ })).toHaveCount(2);
  await open(ns.detailPath("deployments.apps", "trainer"));
  await expect(region(page, "Resource claims").getByRole("row", { name: /allocated,reserved shared trainer-\S+ ?Logs node-2 share/ })).toHaveCount(2);
  expect(await ns.kubectl("get pods -o jsonpath={..status.phase}")).toBe("Running Running");
  expect(await ns.kubectl("get resourceclaims -o jsonpath={..consumedCapacity.memory}")).toBe("8Gi 8Gi");

  await ns.kubectl("scale deployment trainer --replicas=3");
  await expect(problems(page)).toContainText("1 with too little memory left");
  await expect(region(page, "Resource claims").getByRole("row", { name: "pending" }).locator(".status")).toHaveAttribute("data-health", "warning");
  await open(`/devices?cluster=main&class=${driver}`);
  const tile = (name: string) => region(page, "node-2").getByRole("listitem", { name, exact: true });
  await expect(tile("shared").getByRole("meter", { name: "memory" })).toHaveAttribute("aria-valuetext", "16Gi of 20Gi");
  await expect(tile("shared").getByRole("link", { name: `${ns.name}/trainer` })).toHaveCount(2);
  await expect(tile("card").getByRole("list", { name: "Partitions" })).toContainText(/card-a.*Free/);
  await expect(region(page, "By namespace").getByRole("row", { name: ns.name })).toContainText(new RegExp(`2 × ${driver}1 pod for ${driver}trainer-`));
  await axe.check("the inventory with a meter and partitions", "main");
});

test("a node's extended resources are in the inventory, and a form leaves out what the cluster would drop", async ({ page, open, bare, bareNs }) => {
  const [name, resource] = [bareNs.name, `${bareNs.name}.test/gpu`];
  const room = { pods: "10", [resource]: "4" };
  await bareNs.apply(pod("holder", { pod: { nodeName: name }, container: { resources: { limits: { [resource]: "2" } } } }));
  await bareNs.apply({ apiVersion: "v1", kind: "Node", metadata: { name }, status: { capacity: room, allocatable: room, conditions: [{ type: "Ready", status: "True" }] } });
  try {
    await open(`/devices?${new URLSearchParams({ cluster: bare.id, class: resource })}`);
    await expect(page.getByRole("link", { name: resource })).toContainText(/4.*2 free/);
    await expect(page.getByRole("listitem", { name: resource })).toContainText(new RegExp(`Partly free.*2 of 4.*${name}/holder`));
  } finally {
    await bareNs.kubectl(`delete node ${name}`);
  }
  await open(bareNs.createPath(CLAIMS));
  const request = await add(page, "Request 1", { "Request name": "gpu" });
  await expect(button(request, "Add selector")).toBeVisible();
  await expect(button(request, "Add capacity request")).toHaveCount(0);
});

test("a free GPU is found by that word, and requested from the inventory", async ({ page, open, ns, running }) => {
  await open(ns.listPath("pods"));
  await button(page, "Jump to…").click();
  await page.keyboard.type("gpu");
  await page.getByRole("option", { name: "Device inventory" }).click();
  await page.getByRole("link", { name: running }).first().click();
  await button(page, "Request a device").click();
  await button(page, "Continue").click();
  await fill(page, { Name: "one" });
  await saveAndConfirm(page);
  await expect.poll(async () => (await ns.get("resourceclaimtemplate/one")).spec.spec.devices.requests).toMatchObject([{ exactly: { deviceClassName: running, count: 1 } }]);
});
