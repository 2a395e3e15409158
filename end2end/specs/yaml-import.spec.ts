// "From YAML".

import { type Namespace, expect, test, uniqueName } from "../harness";
import { Axe } from "../harness/axe";
import { editorMarkers, editorText, setEditorText } from "../harness/editor";
import { button } from "../harness/page";

const importPath = (ns: Namespace) => ns.createPath("daemonsets.apps", { mode: "yaml" });
const configMap = (name: string, data: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data}\n`;
const file = (name: string, buffer: Buffer) => ({ name, mimeType: "application/octet-stream", buffer });

const daemonSet = (name: string) => `# 节点代理
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ${name}
  labels: &labels
    app: agent
spec:
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels:
        <<: *labels
    spec:
      nodeSelector: {example.test/pool: none}
      automountServiceAccountToken: no
      terminationGracePeriodSeconds: 9007199254740993
      containers:
      - name: main
        image: local.test/box:1
        args:
        - |
          echo 启动
          sleep 1
      volumes:
      - name: keys
        secret: {secretName: keys, defaultMode: 0440}
`;

test("every ordinary way of saving a file gives the object that kubectl makes", async ({ page, open, bareNs }) => {
  const spec = (name: string) => bareNs.kubectl(`get daemonset ${name} -o jsonpath={.spec}`);
  await bareNs.kubectl("create -f -", daemonSet("reference"));
  const expected = await spec("reference");
  expect(expected).toMatch(/9007199254740993.*"defaultMode":288/);
  const exported = async (format: string, name: string) =>
    (await bareNs.kubectl(`get daemonset reference -o ${format} --show-managed-fields`)).replace("reference", name);
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  const files = [
    file("notepad", Buffer.from(`\ufeff${crlf(daemonSet("notepad")).trimEnd()}`)),
    file("powershell", Buffer.from(`\ufeff${crlf(await exported("yaml", "powershell"))}`, "utf16le")),
    file("json", Buffer.from(await exported("json", "json"))),
    file("helm", Buffer.from(`---\n# Source: empty.yaml\n---\n${daemonSet("helm")}---\n`)),
  ];

  await open(importPath(bareNs));
  await page.locator("input[type=file]").setInputFiles(files);
  await expect.poll(() => editorText(page.locator("main"))).toContain("name: helm");
  await button(page, "Save").click();
  const dialog = page.getByRole("dialog", { name: "Preview YAML" });
  await expect(dialog).toContainText("4 to create");
  expect(await bareNs.names("daemonsets")).toEqual(["reference"]);
  await button(dialog, "Confirm").click();
  await expect(dialog).toContainText("Saved 4 of 4.");
  for (const { name } of files) expect(await spec(name), name).toBe(expected);
});

test("a mistake is marked with its line and cause, the text stays, and the mended one leads to its page", async ({ page, open, bareNs }) => {
  await open(importPath(bareNs));
  const main = page.locator("main");
  const mistakes = [
    ["\tb: x", 7, "tab"],
    ["\u00a0\u00a0b: x", 7, "no-break space"],
    ["  a: x", 7, "duplicate of line 6"],
    ["imutable: true", 7, "unknown field"],
  ] as const;
  for (const [mistake, line, cause] of mistakes) {
    const text = `${configMap("settings", "a: b")}${mistake}\n`;
    await setEditorText(main, text);
    await button(page, "Save").click();
    await expect.poll(() => editorMarkers(main)).toEqual([{ line, message: expect.stringContaining(cause) }]);
    expect(await editorText(main)).toBe(text);
  }

  page.once("dialog", (question) => void question.accept());
  await page.locator("input[type=file]").setInputFiles(file("old.yaml", Buffer.from(configMap("settings", "a: café"), "latin1")));
  await expect(main).toContainText("old.yaml: It cannot be read as text. Save it as UTF-8");
  expect(await editorText(main)).toContain("imutable");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "settings.yaml"));
    return transfer;
  }, configMap("settings", "a: dropped"));
  page.once("dialog", (question) => void question.accept());
  await main.locator(".view-lines").dispatchEvent("drop", { dataTransfer });
  await expect.poll(() => editorText(main)).toContain("dropped");
  await button(page, "Save").click();
  await button(page.getByRole("dialog"), "Confirm").click();
  await expect.poll(() => page.url()).toContain(bareNs.detailPath("configmaps", "settings"));
  expect((await bareNs.get("configmap settings")).data).toEqual({ a: "dropped" });
});

test("each document gets its own result, and another manager's field is taken only with that document's consent", async ({ page, open, bareNs }) => {
  for (const name of ["owned", "spared"]) await bareNs.kubectl("apply --server-side --field-manager=helm -f -", configMap(name, "a: theirs"));
  await bareNs.kubectl("apply -f -", `${configMap("same", "a: b")}---\n${configMap("pruned", "a: b\n  debug: x")}`);
  await bareNs.kubectl("create -f -", configMap("made", "a: b"));
  const fresh = uniqueName("t");
  await open(importPath(bareNs));
  const documents = [
    `{apiVersion: v1, kind: Namespace, metadata: {name: ${fresh}}}\n`,
    `{apiVersion: v1, kind: Secret, metadata: {name: inside, namespace: ${fresh}}, stringData: {a: b}}\n`,
    configMap("owned", "a: mine"),
    configMap("spared", "a: mine"),
    configMap("pruned", "a: b"),
    configMap("made", "a: b"),
    configMap("same", "a: b"),
    configMap("Bad_Name", "a: b"),
  ];
  await setEditorText(page.locator("main"), documents.join("---\n"));
  await button(page, "Save").click();

  const dialog = page.getByRole("dialog", { name: "Compare YAML" });
  const steps = dialog.locator(".import-steps > li");
  await expect(steps).toContainText(["Will create", "Will create", "Conflict", "Conflict", "Will change, removes 1", "Will record", "Unchanged", "Refused"]);
  await expect.poll(() => editorText(dialog, "before")).toContain("a: theirs");
  expect(await editorText(dialog)).toContain("a: mine");
  await expect(dialog).toContainText("data.a is managed by helm.");
  await expect(dialog).toContainText("not forced are left out: 2.");
  await steps.nth(4).getByRole("button").click();
  await expect(dialog.getByRole("list", { name: "Will be removed" })).toHaveText("data.debug");
  await new Axe(page).check("what an import removes", "dialog[open]");
  await steps.last().getByRole("button").click();
  await expect(dialog).toContainText("RFC 1123");

  const force = dialog.getByRole("checkbox", { name: "Force the conflicts" });
  await steps.nth(2).getByRole("button").click();
  await force.check();
  await button(dialog, "Reveal values").click();
  await expect(force, "a new plan needs a new consent").not.toBeChecked();
  await force.check();
  try {
    await button(dialog, "Confirm").click();
    await expect(steps).toContainText(["Created", "Created", "Changed", "Left out", "Changed", "Recorded", "Unchanged", "Refused"]);
    expect((await bareNs.get("configmap spared")).data).toEqual({ a: "theirs" });
    expect((await bareNs.get("configmap pruned")).data).toEqual({ a: "b" });
    expect((await bareNs.get("configmap owned")).data).toEqual({ a: "mine" });
    expect((await bareNs.get(`secret inside --namespace=${fresh}`)).data).toEqual({ a: btoa("b") });
  } finally {
    await bareNs.kubectl(`delete namespace ${fresh} --wait=false --ignore-not-found`);
  }
});

test("a dry run that gets no answer leaves no doubt about the cluster, and keeps the text", async ({ page, bare, bareNs, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(bare);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, importPath(bareNs));
  const mend = proxy.intercept(/dryRun/, (response) => response.destroy());
  await setEditorText(page.locator("main"), configMap("settings", "a: b"));
  await button(page, "Save").click();
  await expect(page.locator("main")).toContainText("cannot be reached");
  mend();
  const release = proxy.hold(/dryRun/);
  await button(page, "Save").click();
  await expect(page.locator("textarea.inputarea"), "what the plan would not see cannot be typed").not.toBeEditable();
  release();
  await expect(button(page.getByRole("dialog"), "Confirm")).toBeEnabled();
});

test("a bundle of several MB is imported, and one past the limit is refused", async ({ page, open, bareNs }) => {
  await open(importPath(bareNs));
  const input = page.locator("input[type=file]");
  await input.setInputFiles(file("huge.yaml", Buffer.alloc(17 << 20, "#\n")));
  await expect(page.getByRole("alert").filter({ hasText: "limit of 16 MiB" })).toBeVisible();

  const block = `${"x".repeat(99)}\n`.repeat(7000);
  const names = ["a", "b", "c", "d"];
  const bundle = names.map((name) => configMap(name, `text: |\n${block.replace(/^x/gm, "    x")}`)).join("---\n");
  await input.setInputFiles(file("bundle.yaml", Buffer.from(bundle)));
  await expect(page.locator(".view-lines")).toContainText("ConfigMap");
  await button(page, "Save").click();
  await button(page.getByRole("dialog"), "Confirm").click();
  await expect(page.getByRole("dialog")).toContainText("Saved 4 of 4.");
  expect((await bareNs.kubectl("get configmap d -o jsonpath={.data.text}")) === block).toBe(true);
});

test("saving a mended file again makes no second object from a generateName", async ({ bareNs: ns, open, page }) => {
  const text = (data: string) => `${configMap("x", "a: b").replace("name: x", "generateName: run-")}---\n${configMap("other", data)}`;
  const dialog = page.getByRole("dialog");
  await open(importPath(ns));
  for (const [data, status] of [['"bad key!": b', "Created"], ["good: b", "Sent before"]]) {
    await setEditorText(page, text(data));
    await button(page, "Save").click();
    await button(dialog, "Confirm").click();
    await expect(dialog.locator(".review-state")).toContainText("Saved 1 of 1.");
    await expect(dialog.locator(".import-name").first()).toHaveText(`${ns.name}/run-…`);
    await expect(dialog.locator(".import-steps .status").first()).toHaveText(status);
    await dialog.locator("button.leave").click();
  }
  expect((await ns.names("configmaps")).filter((name) => name !== "kube-root-ca.crt")).toEqual(["other", expect.stringMatching(/^run-/)]);
});

for (const answer of ["late", "lost"]) {
  test(`closing the dialog when the server's answer is ${answer} makes no second object from a generateName`, async ({ bareNs: ns, open, page }) => {
    const dialog = page.getByRole("dialog");
    const made = async () => (await ns.names("configmaps")).filter((name) => name.startsWith("run-"));
    // The request arrives, and its answer never does.
    await page.route("**/api/start-operation", async (route) => {
      await route.fetch();
      if (answer === "lost") await route.abort("connectionreset");
    });
    await open(importPath(ns));
    await setEditorText(page, configMap("x", "a: b").replace("name: x", "generateName: run-"));
    await button(page, "Save").click();
    await button(dialog, "Confirm").click();
    await expect.poll(made).toHaveLength(1);
    if (answer === "lost") await expect(dialog).toContainText("may or may not have been made");
    await expect(dialog.locator("button.leave")).toHaveText("Close");
    await dialog.locator("button.leave").click();
    await button(page, "Save").click();
    await expect(page.getByRole("alert").filter({ hasText: "were sent already" })).toBeVisible();
    expect(await made()).toHaveLength(1);
  });
}
