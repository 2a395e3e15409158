// The navigation's groups.

import { expect, test } from "../harness";
import { ControlPlane } from "../harness/control-plane";

function definition(group: string, kind: string, plural: string) {
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
  const metadata = { name: `${plural}.${group}`, annotations: { "api-approved.kubernetes.io": "unapproved, for a test" } };
  return { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata, spec: { group, scope: "Namespaced", names: { kind, plural }, versions } };
}

test("it gains what the cluster serves, fits 900 px, and remembers what was folded", async ({ page, startKubridge }) => {
  const plane = await ControlPlane.start();
  try {
    const start = () => startKubridge({ contexts: [plane.admin], flags: ["--show-devices"] });
    const navigation = page.getByRole("navigation", { name: "Main" });
    const entry = (name: string) => navigation.getByRole("link", { name, exact: true });
    const group = (name: string) => navigation.locator("summary", { hasText: name });
    await (await start()).open(page, "/resources/persistentvolumes");
    await expect(page.getByRole("button", { name: "Create" })).toBeVisible();
    for (const name of ["Volumes", "Storage classes", "NetworkPolicies", "Quotas", "Disruption budgets"]) await expect(entry(name)).toBeVisible();
    await expect(navigation).not.toContainText(/Gateway API|Custom resources/);

    const items = [definition("gateway.networking.k8s.io", "HTTPRoute", "httproutes"), definition("zoo.example.test", "FeedPolicy", "feedpolicies")];
    await plane.kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
    await expect.poll(() => plane.kubectl("api-resources -o name")).toMatch(/httproutes[^]*feedpolicies/);
    const kubridge = await start();
    await kubridge.open(page, "/resources/persistentvolumes");
    await expect(group("Custom resources")).toBeVisible();
    await expect(group("System settings")).toBeInViewport({ ratio: 1 });

    await group("Gateway API").click();
    await expect(navigation.locator("details details", { hasText: "Gateway API" }).getByRole("link")).toHaveText(["HTTPRoutes"]);
    for (const name of ["Workloads", "Custom resources", "zoo.example.test"]) await group(name).click();
    await entry("FeedPolicies").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("FeedPolicies");

    await kubridge.open(page, "/resources/pods");
    await expect(entry("HTTPRoutes")).toBeVisible();
    await expect(entry("FeedPolicies")).toBeVisible();
    await expect(entry("Pods")).toBeHidden();
    await expect(entry("Volumes")).toBeHidden();
  } finally {
    await plane.do("down");
  }
});
