// The YAML dialog, and through it the review that every write shares.

import type { Locator, Page } from "@playwright/test";
import { expect, idleDaemonSet, test } from "../harness";
import { Axe } from "../harness/axe";
import { editorMarkers, editorText, replaceInEditor, setEditorText } from "../harness/editor";
import { button } from "../harness/page";

const comparison = (page: Page) => page.getByRole("dialog", { name: "Compare YAML" });

async function openYaml(page: Page, scope: Page | Locator = page): Promise<Locator> {
  await button(scope, "YAML").first().click();
  return page.getByRole("dialog", { name: /^YAML of/ });
}

async function confirm(page: Page): Promise<void> {
  await button(comparison(page), "Confirm").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

test("Monaco loads on first use, follows the theme, and an edit changes only what was typed", async ({ page, open, bareNs }) => {
  const env = ["on", "n", "123456789012"].map((value, index) => ({ name: `V${index}`, value }));
  await bareNs.apply(idleDaemonSet("agent", { container: { env } }));
  await bareNs.kubectl('patch daemonset agent -p {"spec":{"template":{"spec":{"terminationGracePeriodSeconds":9007199254740993}}}}');
  await bareNs.kubectl("annotate daemonset agent meta.helm.sh/release-name=shop");
  const spec = () => bareNs.kubectl("get daemonset agent -o jsonpath={.spec}");
  const before = await spec();
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await open(bareNs.listPath("daemonsets.apps"));
  const row = page.getByRole("row", { name: /agent/ });
  await expect(row).toBeVisible();
  expect(fetched.filter((url) => url.includes("editor"))).toEqual([]);

  const dialog = await openYaml(page, row);
  const text = await editorText(dialog);
  for (const shown of ['value: "on"', 'value: "n"', 'value: "123456789012"', ": 9007199254740993", "status:"]) expect(text).toContain(shown);
  expect(text).not.toContain("managedFields");
  await page.evaluate(() => (document.documentElement.dataset.theme = "dark"));
  await expect(dialog.locator(".monaco-editor.vs-dark").first()).toBeVisible();
  await button(dialog, "Save").click();
  await expect(dialog.getByText("No changes")).toBeVisible();

  await replaceInEditor(dialog, "box:1", "box:2");
  await button(dialog, "Save").click();
  for (const notice of [bareNs.cluster.id, "will replace the pods", "Helm manages"]) await expect(comparison(page)).toContainText(notice);
  const left = await editorText(comparison(page), "before");
  expect(await editorText(comparison(page))).toBe(left.replace("box:1", "box:2"));
  expect(left).not.toContain("status:");
  await expect(comparison(page).locator(".line-insert").first()).toBeAttached();
  await confirm(page);
  expect(await spec()).toBe(before.replace("box:1", "box:2"));
  expect(before).toContain("9007199254740993");
});

test("half-typed text gets a marker, reaches no cluster, and can be typed on", async ({ page, bare, bareNs, startApiProxy, startKubridge }) => {
  await bareNs.kubectl("create configmap settings --from-literal=a=1");
  const proxy = await startApiProxy(bare);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, bareNs.detailPath("configmaps", "settings"));
  const dialog = await openYaml(page);
  const head = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  a: '1'\n";
  await setEditorText(dialog, `${head}  colo`);
  await expect.poll(() => editorMarkers(dialog)).toEqual([{ line: 7, message: expect.stringContaining("colon") }]);
  const answered = page.waitForResponse(/read-yaml/);
  await page.keyboard.press("ControlOrMeta+s");
  await answered;
  await page.keyboard.type("r: on");
  await expect.poll(() => editorMarkers(dialog)).toEqual([]);
  expect(proxy.seen(/^(PUT|PATCH) /)).toEqual([]);

  await page.keyboard.press("Escape");
  await expect(dialog.getByText("Esc leaves the editor")).toBeFocused();
  await button(dialog, "Save").click();
  await expect.poll(() => editorMarkers(dialog)).toEqual([{ line: 7, message: expect.stringContaining("quotes") }]);
  expect(proxy.seen(/^(PUT|PATCH) /)).toEqual([expect.stringContaining("dryRun=All")]);
  await dialog.getByRole("button", { name: "Line 7" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("yx");
  await button(dialog, "Save").click();
  await confirm(page);
  expect((await bareNs.get("configmap settings")).data).toEqual({ a: "1", color: "onyx" });
});

test("a status that keeps changing disturbs neither the draft nor the save", async ({ page, open, bareNs }) => {
  await bareNs.kubectl("create service loadbalancer web --tcp=80");
  await open(bareNs.detailPath("services", "web"));
  const dialog = await openYaml(page);
  await replaceInEditor(dialog, "targetPort: 80", "targetPort: 8080");

  const churn = { on: true, changes: 0 };
  const churning = (async () => {
    for (; churn.on; churn.changes++) {
      await bareNs.kubectl(`patch service web --subresource=status -p {"status":{"loadBalancer":{"ingress":[{"hostname":"h${churn.changes}"}]}}}`);
    }
  })();
  try {
    await expect.poll(() => churn.changes).toBeGreaterThan(1);
    await button(dialog, "Save").click();
    await expect(comparison(page)).toBeVisible();
    const seen = churn.changes;
    await expect.poll(() => churn.changes).toBeGreaterThan(seen + 1);
    await confirm(page);
  } finally {
    churn.on = false;
    await churning;
  }
  const { spec, status } = await bareNs.get("service web");
  expect([spec.ports[0].targetPort, status.loadBalancer.ingress[0].hostname]).toEqual([8080, `h${churn.changes - 1}`]);
});

test("when someone else changes the same fields, both values are shown and nothing is overwritten", async ({ page, open, bareNs }) => {
  await bareNs.kubectl("create configmap settings --from-literal=a=old --from-literal=b=old");
  const data = async () => (await bareNs.get("configmap settings")).data;
  await open(bareNs.detailPath("configmaps", "settings"));
  const dialog = await openYaml(page);
  await replaceInEditor(dialog, "a: old\n  b: old", "a: mine-a\n  b: mine-b");
  await button(dialog, "Save").click();
  const review = comparison(page);
  await expect(button(review, "Confirm")).toBeEnabled();

  await bareNs.kubectl('patch configmap settings -p {"data":{"a":"their-a","b":"their-b","c":"new"}}');
  await button(review, "Confirm").click();
  await expect(review.getByRole("group", { name: "data.a" })).toContainText(/their-a[^]*mine-a/);
  await expect(button(review, "Confirm")).toBeDisabled();
  expect(await data()).toEqual({ a: "their-a", b: "their-b", c: "new" });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await new Axe(page).check("a conflict", "dialog[aria-label='Compare YAML']");

  await review.getByRole("radio", { name: "their-a" }).check();
  await review.getByRole("radio", { name: "mine-b" }).check();
  await bareNs.kubectl('patch configmap settings -p {"data":{"b":"later-b"}}');
  await button(review, "Merge with these choices").click();
  await expect(review.getByRole("radio", { name: "later-b" })).not.toBeChecked();
  await review.getByRole("radio", { name: "mine-b" }).check();
  await button(review, "Merge with these choices").click();
  await confirm(page);
  expect(await data()).toEqual({ a: "their-a", b: "mine-b", c: "new" });
});

test("edits in the comparison are checked there and flow back", async ({ page, open, bareNs, pageErrors }) => {
  pageErrors.allow(/ERR_FAILED/);
  await bareNs.kubectl("create configmap settings --from-literal=a=old");
  await open(bareNs.detailPath("configmaps", "settings"));
  const dialog = await openYaml(page);
  await replaceInEditor(dialog, "a: old", "a: first");
  await bareNs.kubectl("label configmap settings theirs=kept");
  await button(dialog, "Save").click();

  const review = comparison(page);
  await replaceInEditor(review, "data:", "datta:");
  await expect.poll(() => editorMarkers(review)).toEqual([{ line: 2, message: expect.stringContaining("unknown field") }]);
  await expect(button(review, "Confirm")).toBeDisabled();
  await page.route(/write-yaml/, (route) => route.abort());
  await replaceInEditor(review, "datta:\n  a: first", "data:\n  a: second");
  await button(review, "Cancel").click();
  await expect(review).toBeHidden();
  await expect.poll(() => editorText(dialog), "without the server, the edit comes back as JSON").toContain('"a": "second"');

  page.once("dialog", (question) => void question.dismiss());
  await button(dialog, "Close").click();
  await button(dialog, "Save").click();
  await confirm(page);
  const { data, metadata } = await bareNs.get("configmap settings");
  expect([data, metadata.labels]).toEqual([{ a: "second" }, { theirs: "kept" }]);
});

test("a Secret's values reach the browser only on request, and the right to patch is enough to edit", async ({ page, bareNs, startKubridge }) => {
  const data = { bin: "AP/+gAo=", pin: "MTIzNA==" };
  await bareNs.apply({ apiVersion: "v1", kind: "Secret", metadata: { name: "keys" }, data });
  await bareNs.kubectl("create configmap settings");
  const kubridge = await startKubridge({ contexts: [await bareNs.user(["secrets configmaps", "get list watch"], ["secrets", "patch"])] });
  await kubridge.open(page, bareNs.detailPath("configmaps", "settings"));
  const dialog = await openYaml(page);
  await expect(dialog).toContainText("You lack the right to update configmaps");
  await expect(button(dialog, "Save")).toBeDisabled();

  const opened = page.waitForResponse(/open-object/);
  await kubridge.open(page, `${bareNs.detailPath("secrets", "keys")}/edit`);
  expect(await (await opened).text()).not.toContain(data.pin);
  await expect(button(page, "Save")).toBeEnabled();

  await kubridge.open(page, bareNs.detailPath("secrets", "keys"));
  const answer = page.waitForResponse(/show-yaml/);
  await openYaml(page);
  expect(await (await answer).text()).not.toContain(data.pin);
  expect(await editorText(dialog)).toContain("pin: (hidden)");
  await button(dialog, "Reveal values").click();
  await replaceInEditor(dialog, data.pin, "NTY3OA==");
  await button(dialog, "Save").click();
  expect(await editorText(comparison(page))).toContain("bin: (hidden)\n  pin: (hidden, changed)");
  await confirm(page);
  expect((await bareNs.get("secret keys")).data).toEqual({ ...data, pin: "NTY3OA==" });
  expect(kubridge.output).not.toMatch(/MTIzNA|NTY3OA/);
});

test("a diff opens on its first change, with the rest folded, though the server warns about a line far above", async ({ page, open, bareNs }) => {
  const env = ["TWICE", "TWICE", ...Array.from({ length: 60 }, (_, index) => `V${index}`)].map((name) => ({ name, value: "x" }));
  await bareNs.kubectl("create -f -", JSON.stringify(idleDaemonSet("agent", { container: { env } })));
  await open(bareNs.detailPath("daemonsets.apps", "agent"));
  const dialog = await openYaml(page);
  await replaceInEditor(dialog, "box:1", "box:2");
  await button(dialog, "Save").click();
  await expect(comparison(page)).toContainText("hides previous definition");
  const shown = comparison(page).locator(".editor.modified");
  await expect(shown.locator(".view-line", { hasText: "box:2" })).toBeInViewport();
  await expect(shown.getByText(/\d+ hidden lines/).first()).toBeInViewport();
  await expect(shown.locator(".view-line", { hasText: "TWICE" })).toHaveCount(0);
  await comparison(page).getByRole("button", { name: /^Line/ }).click();
  await expect(shown.locator(".view-line", { hasText: "TWICE" }).last()).toBeInViewport();
});

test("when the answer to Confirm is lost, the message says that the change may have been made", async ({ page, open, bareNs, pageErrors }) => {
  pageErrors.allow(/ERR_CONNECTION_RESET/);
  await bareNs.kubectl("create configmap settings --from-literal=a=old");
  await open(bareNs.detailPath("configmaps", "settings"));
  const dialog = await openYaml(page);
  await replaceInEditor(dialog, "a: old", "a: new");
  await button(dialog, "Save").click();
  await page.route("**/api/commit", async (route) => {
    await route.fetch();
    await route.abort("connectionreset");
  });
  await button(comparison(page), "Confirm").click();
  await expect(comparison(page).getByRole("alert")).toContainText("the change may or may not have been made");
  expect((await bareNs.get("configmap settings")).data).toEqual({ a: "new" });
  await button(comparison(page), "Check again").click();
  await expect(comparison(page)).toContainText("No changes");
});

test("an annotation that repeats a Secret's value is on neither its page nor its YAML before Reveal", async ({ page, open, bareNs }) => {
  const annotations = { "kapp.k14s.io/original": '{"stringData":{"pin":"PIN-4821"}}', team: "payments" };
  await bareNs.apply({ apiVersion: "v1", kind: "Secret", metadata: { name: "kapp", annotations }, stringData: { pin: "PIN-4821" } });
  await open(bareNs.detailPath("secrets", "kapp"));
  for (const shown of ["(hidden)", "payments"]) await expect(page.getByRole("main")).toContainText(shown);
  expect(await page.content()).not.toContain("PIN-4821");
  expect(await editorText(await openYaml(page))).toContain("kapp.k14s.io/original: (hidden)");
});
