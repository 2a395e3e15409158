import { type Json, type Namespace, expect, idleDaemonSet, pod, test } from "../harness";
import { editorText, replaceInEditor } from "../harness/editor";
import { add, field, fill, goToTab, group, review, saveAndConfirm, unfold } from "../harness/form";

const editPath = (ns: Namespace) => `${ns.detailPath("daemonsets.apps", "agent")}/edit`;

async function stored(ns: Namespace): Promise<Json> {
  const { metadata, spec } = await ns.get("daemonset/agent");
  return { labels: metadata.labels, spec };
}

test("an edit changes only the field that was touched", async ({ page, open, bareNs }) => {
  const container = {
    args: ["--peers=a,b", "echo 'x y'", ""],
    env: [{ name: "TEXT", value: "one\r\ntwo\n" }],
    resources: { limits: { "example.com/fpga": 2, memory: "80M" } },
    securityContext: { runAsUser: 0 },
    stdin: true,
  };
  const preference = { matchExpressions: [{ key: "disk", operator: "Exists" }] };
  const affinity = { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 5, preference }] } };
  const volumes = [{ name: "tmp", emptyDir: {} }, { name: "san", fc: { wwids: ["3600508b4"] } }];
  await bareNs.apply(idleDaemonSet("agent", { container, pod: { affinity, volumes } }));
  const expected = await stored(bareNs);

  await open(bareNs.listPath("daemonsets.apps"));
  await page.getByRole("row", { name: /agent/ }).getByRole("button", { name: "Edit" }).click();
  await expect(page.getByText(/resourceVersion \d+/)).toBeVisible();
  await expect(field(page, "Name")).not.toBeEditable();
  await goToTab(page, "DaemonSet");
  await expect(field(group(page, "Selector"), "Value")).not.toBeEditable();
  await expect(group(page, "Selector")).toContainText("Kubernetes refuses to change a selector");
  await goToTab(page, "Pod template", "Settings");
  await goToTab(page, "Pod template", "Volumes");
  await page.getByRole("button", { name: "san Other" }).click();
  await expect(field(group(await unfold(group(page, "Volume 2"), "fc"), "wwids"), "Item")).toHaveValue("3600508b4");
  await goToTab(page, "Pod template", "Containers");
  await review(page);
  await expect(page.getByText("No changes")).toBeVisible();

  await fill(page, { Image: "app:2" });
  const text = field(group(page, "Variable 1"), "Value");
  await text.press("ControlOrMeta+Home");
  await text.pressSequentially("ab");
  const compare = await review(page);
  await expect(compare).toHaveAccessibleName(/^Compare YAML/);
  await compare.getByRole("button", { name: "Confirm" }).click();
  await expect(page).not.toHaveURL(/edit$/);
  expected.spec.template.spec.containers[0].image = "app:2";
  expected.spec.template.spec.containers[0].env[0].value = "abone\r\ntwo\n";
  expect(await stored(bareNs)).toEqual(expected);
});

test("edits in the review dialog flow back to the form", async ({ page, bare, bareNs, startApiProxy, startKubridge }) => {
  await bareNs.apply(idleDaemonSet("agent"));
  const proxy = await startApiProxy(bare);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, editPath(bareNs));
  await goToTab(page, "DaemonSet");
  await fill(page, { "Minimum ready time (s)": "5" });
  let release = proxy.hold(/dryRun/);
  const compare = await review(page);
  await field(page, "Minimum ready time (s)").focus();
  await page.keyboard.type("0");
  await expect(field(page, "Minimum ready time (s)"), "what the review would not see cannot be typed").toHaveValue("5");
  release();
  await replaceInEditor(compare, "minReadySeconds: 5", "minReadySeconds: 42");
  await expect(page.getByLabel("Minimum ready time (s)")).toHaveValue("42");
  const indent = /( +)imagePullPolicy/.exec(await editorText(compare))![1];
  release = proxy.hold(/dryRun/);
  await replaceInEditor(compare, "imagePullPolicy", `stdinn: true\n${indent}imagePullPolicy`);
  await compare.getByRole("button", { name: "Cancel" }).click();
  // The page's timers fire in order, so the pause after the typing has ended while Cancel still waits.
  await page.evaluate(() => new Promise((done) => setTimeout(done, 400)));
  release();
  await expect(compare).toBeHidden();
  await expect(page.getByRole("button", { name: "Save", exact: true })).toBeFocused();

  // Save leads to the typo, and a second Save to where it can be renamed.
  await fill(page, { "Revisions to keep": "3" });
  await review(page);
  await expect(field(page, "stdinn")).toBeFocused();
  await expect(field(page, "stdinn")).toHaveAccessibleDescription(/unknown field/);
  await review(page);
  await replaceInEditor(compare, "stdinn", "stdin");
  await compare.getByRole("button", { name: "Confirm" }).click();
  await expect(page).not.toHaveURL(/edit$/);
  expect((await stored(bareNs)).spec).toMatchObject({
    minReadySeconds: 42,
    revisionHistoryLimit: 3,
    template: { spec: { containers: [{ stdin: true }] } },
  });
});

test("a change made meanwhile is announced and kept, and a clash overwrites nothing", async ({ page, open, bareNs }) => {
  await bareNs.apply(idleDaemonSet("agent"));
  await open(editPath(bareNs));
  await add(page, "Label 2", { Key: "mine", Value: "1" });
  await bareNs.kubectl("label daemonset/agent theirs=1");
  await expect(page.getByText("changed in the cluster")).toBeVisible();
  await expect(field(group(page, "Label 2"), "Key")).toHaveValue("mine");
  await saveAndConfirm(page);
  expect((await stored(bareNs)).labels).toEqual({ app: "agent", mine: "1", theirs: "1" });

  await open(editPath(bareNs));
  await fill(group(page, "Label 2"), { Value: "my-value" });
  await bareNs.kubectl("label --overwrite daemonset/agent mine=their-value");
  const dialog = page.getByRole("dialog");
  await review(page);
  await expect(dialog).toContainText("my-value");
  await expect(dialog).toContainText("their-value");
  expect((await stored(bareNs)).labels.mine).toBe("their-value");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Discard my edits and reload" }).click();
  await expect(field(group(page, "Label 2"), "Value")).toHaveValue("their-value");
  await expect(page.getByText("changed in the cluster")).toBeHidden();
  await bareNs.kubectl("delete daemonset/agent");
  await expect(page.getByText("was deleted from the cluster")).toBeVisible();
});

test("a pod whose status moves is saved, and only its open fields can be edited", async ({ page, open, bareNs }) => {
  await bareNs.apply(pod("one"));
  await open(`${bareNs.detailPath("pods", "one")}/edit`);
  await goToTab(page, "Containers");
  await expect(field(page, "Name")).not.toBeEditable();
  await expect(page.getByRole("button", { name: "Add container" })).toHaveCount(0);
  await fill(page, { Image: "app:2" });
  await bareNs.kubectl(["patch", "pod/one", "--subresource=status", "-p", '{"status":{"message":"moved"}}']);
  await saveAndConfirm(page);
  expect((await bareNs.get("pod/one")).spec.containers[0].image).toBe("app:2");
});

test("leaving with unsaved work asks first", async ({ page, open, bareNs }) => {
  await bareNs.apply(idleDaemonSet("agent"));
  const asked: string[] = [];
  let leave = false;
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    void (leave ? dialog.accept() : dialog.dismiss());
  });
  await open(editPath(bareNs));
  await goToTab(page, "DaemonSet");
  // This text never reaches the object, and is unsaved work all the same.
  await fill(page, { "Revisions to keep": "ten" });
  await page.getByRole("link", { name: "Cancel" }).click();
  await expect(field(page, "Revisions to keep")).toHaveValue("ten");
  await page.evaluate(() => location.reload());
  await expect.poll(() => asked).toEqual(["confirm", "beforeunload"]);
  leave = true;
  await page.getByRole("link", { name: "Cancel" }).click();
  await expect(page).not.toHaveURL(/edit$/);
});
