import { readFileSync } from "node:fs";
import { type Namespace, expect, idleDaemonSet, test } from "../harness";
import { editorText, setEditorText } from "../harness/editor";
import { add, addField, field, fill, goToTab, group, review, saveAndConfirm, unfold } from "../harness/form";

const AWKWARD = readFileSync(new URL("../../app/backend/tests/kinds/awkward.yaml", import.meta.url), "utf8");

/** Runs with a custom resource of the test's own, whose schema has been published. */
async function withGadgets(ns: Namespace, work: (resource: string, apiVersion: string) => Promise<void>): Promise<void> {
  const group = `${ns.name}.test`;
  await ns.kubectl("create -f -", AWKWARD.replaceAll("awkward.test", group));
  try {
    await expect.poll(() => ns.kubectl("get --raw /openapi/v3")).toContain(group);
    await work(`gadgets.${group}`, `${group}/v1`);
  } finally {
    await ns.kubectl(`delete crd gadgets.${group} --wait=false`);
  }
}

test("a custom resource is created and edited in a form from its schema", ({ page, open, bareNs }) =>
  withGadgets(bareNs, async (resource) => {
    await open(bareNs.createPath(resource));
    await expect(page.getByRole("heading", { name: "Create Gadget" })).toBeVisible();
    const spec = group(page, "spec");
    await expect(spec).toContainText("How many cogs it has.");
    await fill(page, { Name: "one", mode: "Safe", size: "12" });
    await review(page);
    await expect(field(page, "size")).toBeFocused();
    await expect(spec.getByRole("alert")).toHaveText("Use 9 or less.");
    await fill(page, { size: "3" });
    await addField(spec, "nonsense");
    await expect(spec.getByRole("alert")).toHaveText("There is no field “nonsense” to add here.");
    await addField(spec, "values");
    await expect(field(spec, "values")).toBeFocused();
    await fill(spec, { values: "a: [1" });
    await expect(spec.getByRole("alert")).toContainText("Line 1");
    await fill(spec, { values: "a: [1]" });
    await addField(spec, "zones");
    await addField(group(spec, "zones"), "eu.west");
    await fill(spec, { replicas: "2" });
    await addField(spec, "example.com/owner");
    await fill(spec, { "example.com/owner": "Me" });
    await addField(spec, "template");
    await goToTab(page, "Containers");
    await add(spec, "Container 1", { Name: "main" });
    await review(page);
    await expect(field(spec, "example.com/owner")).toHaveAccessibleDescription(/should match/);
    await fill(spec, { "example.com/owner": "me" });
    await saveAndConfirm(page);
    const typed = { size: 3, mode: "Safe", zones: { "eu.west": { replicas: 2 } }, "example.com/owner": "me", template: { spec: { containers: [{ name: "main" }] } } };
    const expected = { ...typed, enabled: true, level: 1, spares: 0 };
    expect((await bareNs.get(`${resource}/one`)).spec).toEqual({ ...expected, values: { a: [1] } });

    await page.getByRole("button", { name: "Edit" }).click();
    await review(page);
    await expect(page.getByText("No changes")).toBeVisible();
    await page.getByRole("button", { name: "Remove: values" }).click();
    await saveAndConfirm(page);
    expect((await bareNs.get(`${resource}/one`)).spec).toEqual(expected);
  }));

test("a designed form explains its fields, and offers those that it lacks", async ({ page, open, bareNs }) => {
  await bareNs.apply(idleDaemonSet("agent", { container: { ports: [{ containerPort: 80 }] } }));
  const { spec } = await bareNs.get("daemonset/agent");
  await open(`${bareNs.detailPath("daemonsets.apps", "agent")}/edit`);
  await goToTab(page, "Pod template", "Containers");
  await field(page, "Image").focus();
  await expect(page.locator(".form-footer")).toContainText("Container image name.");
  await page.getByRole("button", { name: "More fields: Port 1" }).click();
  await addField(group(page, "Port 1"), "hostIP");
  await fill(page, { hostIP: "127.0.0.1" });
  await page.getByRole("button", { name: "More fields: Port 1" }).click();
  await addField(await unfold(group(page, "Container 1"), "More fields"), "tty");
  await fill(page, { tty: "Yes" });
  await goToTab(page, "More fields");
  await addField(page.getByRole("tabpanel", { name: "More fields" }), "spec.template.spec.hostUsers");
  await fill(page, { "spec.template.spec.hostUsers": "Yes" });
  await saveAndConfirm(page);
  const pod = Object.assign(spec.template.spec, { hostUsers: true });
  pod.containers[0].tty = true;
  pod.containers[0].ports[0].hostIP = "127.0.0.1";
  expect((await bareNs.get("daemonset/agent")).spec).toEqual(spec);
});

test("the YAML editor starts from a skeleton, completes keys and values, and explains them as text", ({ page, open, bareNs }) =>
  withGadgets(bareNs, async (resource, apiVersion) => {
    await open(bareNs.createPath(resource, { mode: "yaml" }));
    const main = page.getByRole("main");
    await page.getByRole("button", { name: "Insert a skeleton" }).click();
    await expect.poll(() => editorText(main)).toContain('spec:\n  mode: ""\n  size: 0');

    const head = `apiVersion: ${apiVersion}\nkind: Gadget\nspec:\n  size: 1\n  `;
    await setEditorText(main, head);
    for (const [typed, offered] of [["mo", "mode"], ["S", "Safe"], ["\nrul", "rules"], ["i", "id"]]) {
      await page.keyboard.type(typed);
      await page.locator(".suggest-widget .monaco-list-row", { hasText: offered }).first().click();
    }
    expect(await editorText(main)).toBe(`${head}mode: Safe\n  rules:\n  - id: `);

    await main.locator(".view-line span span", { hasText: /^size$/ }).hover();
    const hover = page.locator(".monaco-hover").filter({ visible: true });
    await expect(hover).toContainText("integer, required");
    await expect(hover).toContainText("<b>page</b>");
    await expect(hover.locator("b, a[data-href='https://a.test']").filter({ hasText: /^(this|page)$/ })).toHaveCount(0);
  }));
