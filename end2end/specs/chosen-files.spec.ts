// Files that cannot be used, wherever one is chosen as text, and work that nobody waits for any more.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness";
import { editorMarkers, editorText } from "../harness/editor";
import { button, move } from "../harness/page";

const file = (name: string, content: string | Buffer) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: kept\n";

test("an empty file leaves the editor's text, and a small file that expands far is refused", async ({ page, open, bareNs }) => {
  await open(bareNs.createPath("daemonsets.apps", { mode: "yaml" }));
  const [main, chooser] = [page.locator("main"), page.locator("input[type=file]")];
  await chooser.setInputFiles(file("good.yaml", manifest));
  await expect.poll(() => editorText(main)).toBe(manifest);
  for (const files of [[file("nothing.yaml", "")], [file("other.yaml", "a: b"), file("blank.yaml", "\ufeff\r\n")]]) {
    await chooser.setInputFiles(files);
    await expect(main).toContainText(`${files.at(-1)!.name}: The file is empty.`);
    expect(await editorText(main)).toBe(manifest);
  }

  await chooser.setInputFiles(file("lists.yaml", readFileSync(join(import.meta.dirname, "../../app/backend/tests/manifests/nested-lists.yaml"))));
  await expect.poll(() => editorMarkers(main)).toEqual([{ line: 1, message: expect.stringContaining("more than 16 MiB") }]);
});

test("an empty or undecodable file leaves the kubeconfig that was pasted", async ({ page, open }) => {
  await open("/settings/clusters");
  await button(page, "Import a cluster").click();
  const dialog = page.getByRole("dialog");
  const pasted = dialog.getByRole("textbox", { name: "Kubeconfig" });
  await pasted.fill("kind: Config");
  await expect(dialog.getByRole("alert")).toContainText("it has no contexts");
  const unusable = [
    [file("empty", ""), "The file is empty."],
    [file("unmarked", Buffer.from("kind: Config", "utf16le")), "Save it as UTF-8"],
  ] as const;
  for (const [chosen, words] of unusable) {
    await dialog.getByLabel("Or choose a file").setInputFiles(chosen);
    await expect(dialog.getByRole("alert")).toContainText(words);
    await expect(pasted).toHaveValue("kind: Config");
  }
});

test("leaving the import page aborts its preview", async ({ page, bareNs, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(bareNs.cluster);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.open(page, bareNs.createPath("daemonsets.apps", { mode: "yaml" }));
  await page.locator("input[type=file]").setInputFiles(file("good.yaml", manifest));
  await expect.poll(() => editorText(page.locator("main"))).toBe(manifest);
  const release = proxy.hold(/configmaps/);
  await Promise.all([page.waitForRequest(/plan-import/), button(page, "Save").click()]);
  const aborted = page.waitForEvent("requestfailed", (request) => request.url().includes("plan-import"));
  await move(page, kubridge.url(bareNs.listPath("pods")));
  expect((await aborted).failure()?.errorText).toBe("net::ERR_ABORTED");
  release();
});
