import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "../harness";
import { BusyboxPod, peakMemory, withOnly } from "../harness/containers";
import { editorText, setEditorText } from "../harness/editor";
import { button, downloaded } from "../harness/page";

const names = (page: Page) => page.locator("tbody .file-name");
const row = (page: Page, name: string) => page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });
const file = (name: string, content: string | Buffer) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const upload = (page: Page) => page.locator("input[type=file]");

/** Headers for requests that must stop halfway, which a page cannot be made to send. */
async function signedIn(page: Page): Promise<{ cookie: string }> {
  return { cookie: (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ") };
}

async function answer(page: Page, field?: string, value = ""): Promise<void> {
  if (field) await page.getByRole("dialog").getByLabel(field, { exact: true }).fill(value);
  await page.getByRole("dialog").getByRole("button", { name: "Confirm" }).click();
}

async function change(page: Page, name: string, action: string, field?: string, value?: string): Promise<void> {
  await row(page, name).getByRole("button", { name: action }).click();
  await answer(page, field, value);
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("odd names are listed, changed and transferred exactly, and none is ever run", async ({ ns, open, page }) => {
  const odd = ["-n", "a'b;$(x)", "two\nlines", "报告 1.txt"];
  const box = await BusyboxPod.start(ns);
  await box.sh(
    String.raw`printf '#!/bin/sh\ntouch /tmp/ran\n' >/bin/x; chmod +x /bin/x; mkdir /d; cd /d
    for name; do printf 12345 >"./$name"; done; ln -s /nowhere dangling; ln -s /etc linked
    chown 12:34 ./-n; chmod 640 ./-n; touch -d '2020-01-02 03:04:05' ./-n`,
    ...odd,
  );
  await open(box.page("files", { path: "/d" }));
  await expect(names(page)).toHaveText(["linked", "-n", "a'b;$(x)", "dangling", "two␊lines", "报告 1.txt"]);
  await expect(row(page, "-n")).toContainText(/5 B.*-rw-r-----.*12:34.*\/2020/);
  await expect(row(page, "dangling")).toContainText("→ /nowhere");
  const report = await downloaded(row(page, "报告 1.txt").getByRole("button", { name: "Download" }));
  expect([report.name, readFileSync(report.path, "utf8")]).toEqual(["报告 1.txt", "12345"]);

  await change(page, "a'b;$(x)", "Change mode", "Mode", "４７５５");
  await change(page, "two␊lines", "Rename", "Name", "`x` $(x)");
  await change(page, "dangling", "Delete");
  await change(page, "linked", "Delete");
  await row(page, "-n").getByRole("button", { name: "Rename" }).click();
  await answer(page, "Name", "报告 1.txt");
  await expect(page.getByRole("dialog")).toContainText("/d/报告 1.txt already exists");
  await answer(page, "Name", "../out");
  await expect(page.getByRole("dialog")).toContainText("A name cannot");
  await page.keyboard.press("Escape");

  await button(page, "New folder").click();
  await answer(page, "Name", "-rf ;x");
  await page.getByRole("link", { name: "-rf ;x" }).click();
  await expect(page.getByText("This folder is empty")).toBeVisible();
  await upload(page).setInputFiles([file("$(x) &a=%41.txt", "one"), file("empty", "")]);
  await expect(names(page)).toHaveText(["$(x) &a=%41.txt", "empty"]);
  await upload(page).setInputFiles([file("empty", "filled")]);
  await button(page, "Replace").click();
  await expect(row(page, "empty")).toContainText("6 B");
  await page.goBack();
  const folder = await downloaded(row(page, "-rf ;x").getByRole("button", { name: "Download" }));
  expect(execFileSync("tar", ["-xOf", folder.path, "./-rf ;x/empty"], { encoding: "utf8" })).toBe("filled");

  const found = await box.sh("cd /d; find . -mindepth 1 -exec stat -c '%n %a' {} +; ls /tmp; ls /etc/hosts");
  expect(found.trim().split("\n").sort()).toEqual(
    ["./-n 640", "./-rf ;x 755", "./-rf ;x/$(x) &a=%41.txt 644", "./-rf ;x/empty 644", "./`x` $(x) 644"]
      .concat("./a'b;$(x) 4755", "./报告 1.txt 644", "/etc/hosts")
      .sort(),
  );
});

test("a save keeps mode, owner, links and line ends, and never overwrites a newer file", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns);
  await box.sh(String.raw`mkdir /d; cd /d; printf '\357\273\277a=1\r\n' >app.ini; chown 12:34 app.ini; chmod 2750 app.ini
    ln -s app.ini link; head -c 1048577 /dev/zero | tr '\0' a >large`);
  await open(box.page("files", { path: "/d" }));
  await page.getByRole("link", { name: "link", exact: true }).click();
  const main = page.locator(".file-editor");
  await expect.poll(() => editorText(main)).toBe("a=1\n");
  expect((await main.locator(".editor-host").boundingBox())!.height).toBeGreaterThan(700);
  await setEditorText(main, "a=启动\nb=2\n");
  await button(page, "Save").click();
  await expect(page.getByText("Saved /d/link")).toBeVisible();
  expect(await box.sh("cd /d; cat app.ini; stat -c '%a %u:%g' app.ini; readlink link; ls -A")).toBe(
    "\ufeffa=启动\r\nb=2\r\n2750 12:34\napp.ini\napp.ini\nlarge\nlink\n",
  );
  await setEditorText(main, "second save\n");
  await button(page, "Save").click();
  await expect.poll(() => box.sh("cat /d/app.ini")).toBe("\ufeffsecond save\r\n");
  await expect(button(page, "Save")).toBeEnabled();

  await box.sh("echo theirs >/d/app.ini");
  await setEditorText(main, "mine\n");
  await button(page, "Save").click();
  await expect(page.getByRole("alert").filter({ hasText: "changed after you opened it" })).toBeVisible();
  expect([await editorText(main), await box.sh("cat /d/app.ini")]).toEqual(["mine\n", "theirs\n"]);

  page.on("dialog", (leaving) => leaving.accept());
  await open(box.page("files", { file: "/etc/hosts" }));
  await expect(page.getByText("mounted into the container by itself")).toBeVisible();
  await setEditorText(main, "127.0.0.1 edited\n");
  await button(page, "Save").click();
  await expect.poll(() => box.sh("cat /etc/hosts")).toBe("127.0.0.1 edited\n");
  await open(box.page("files", { file: "/d/large" }));
  await expect(page.getByRole("alert")).toContainText("larger than the 1.0 MiB");
});

test("read-only file systems, full disks, missing rights and missing tools are named", async ({
  ns, newNamespace, main, open, page,
}) => {
  const [box, toolless] = await Promise.all([
    BusyboxPod.start(ns, {
      container: {
        securityContext: { readOnlyRootFilesystem: true, runAsUser: 1000 },
        volumeMounts: [{ name: "small", mountPath: "/small" }],
      },
      pod: { volumes: [{ name: "small", emptyDir: { medium: "Memory", sizeLimit: "1Mi" } }] },
    }),
    newNamespace(main).then((other) => BusyboxPod.start(other, withOnly("cp /bin/bash /out/sh"))),
  ]);
  await box.sh("echo old >/small/kept; mkdir -m 0 /small/shut");
  await open(box.page("files", { path: "/small" }));
  await expect(names(page)).toHaveText(["shut", "kept"]);
  await upload(page).setInputFiles([file("kept", Buffer.alloc(4 << 20))]);
  await button(page, "Replace").click();
  await expect(page.getByText("The disk that holds /small/kept is full")).toBeVisible();
  expect(await box.sh("cat /small/kept; ls -A /small")).toBe("old\nkept\nshut\n");
  await row(page, "shut").getByRole("button", { name: "Download" }).click();
  await expect(page.getByText("has no permission to do this to /small/shut")).toBeVisible();

  await page.getByLabel("Path").fill("/tmp");
  await page.getByLabel("Path").press("Enter");
  await expect(page.getByText("This folder is empty")).toBeVisible();
  await upload(page).setInputFiles([file("new", Buffer.alloc(4 << 20))]);
  await expect(page.getByText("/tmp/new is on a read-only file system")).toBeVisible();
  await open(box.page("files", { path: "/absent" }));
  await expect(page.getByRole("alert")).toContainText("/absent does not exist");
  await open(toolless.page("files"));
  await expect(page.getByRole("alert")).toContainText("no “stat” command");
});

test("a folder with a volume inside is neither deleted nor renamed", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns, {
    container: { volumeMounts: [{ name: "data", mountPath: "/d/app 1/data" }] },
    pod: { volumes: [{ name: "data", emptyDir: {} }] },
  });
  await box.sh("mkdir /d/app; echo kept >'/d/app 1/data/file'");
  await open(box.page("files", { path: "/d" }));
  for (const [action, field, value] of [["Delete"], ["Rename", "Name", "moved"]]) {
    await row(page, "app 1").getByRole("button", { name: action }).click();
    await answer(page, field, value);
    await expect(page.getByRole("dialog")).toContainText("A volume is mounted at or inside /d/app 1");
    await page.keyboard.press("Escape");
  }
  expect(await box.sh("cat '/d/app 1/data/file'; ls /d")).toBe("kept\napp\napp 1\n");
});

test("a connection that drops during a save leaves the old content", async ({
  ns, main, page, startApiProxy, startKubridge,
}) => {
  const [box, proxy] = await Promise.all([BusyboxPod.start(ns), startApiProxy(main)]);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await kubridge.signIn(page);
  const headers = await signedIn(page);
  await box.sh("echo old >/tmp/file; echo old >/etc/hosts");
  const cases = [["/tmp/file", "browser"], ["/tmp/file", "cluster"], ["/etc/hosts", "browser"]];
  for (const [path, side] of cases) {
    const browser = new AbortController();
    const body = new ReadableStream({ start: (half) => half.enqueue(Buffer.alloc(100_000, "n")) });
    const url = kubridge.url(box.api("file", { path, size: "200000", overwrite: "in-place" }));
    const request = { method: "PUT", body, duplex: "half", headers, signal: browser.signal };
    const saving = fetch(url, request).catch(() => undefined);
    await expect.poll(() => box.sh("cat /tmp/.kubridge.* | head -c 1")).toBe("n");
    if (side === "cluster") proxy.cut();
    else browser.abort();
    await expect.poll(() => box.sh("ls -A /tmp")).toBe("file\n");
    expect(await box.sh('cat "$1"', path)).toBe("old\n");
    browser.abort();
    await saving;
  }
});

test("a large file is streamed both ways, with the same checksum and flat memory", async ({
  ns, page, startKubridge,
}, info) => {
  const megabytes = Number(process.env.KUBRIDGE_TEST_TRANSFER_MB ?? 48);
  const [box, kubridge] = await Promise.all([BusyboxPod.start(ns), startKubridge()]);
  const sum = (path: string) => createHash("md5").update(readFileSync(path)).digest("hex");
  const source = info.outputPath("large.bin");
  writeFileSync(source, randomBytes(megabytes * 1e6));
  await kubridge.open(page, box.page("files", { path: "/tmp" }));
  await expect(page.getByText("This folder is empty")).toBeVisible();
  const before = peakMemory(kubridge);

  const progress = await page.evaluateHandle(() => {
    const seen = { most: 0 };
    const note = () => (seen.most = Math.max(seen.most, document.querySelector("progress")?.value ?? 0));
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
    return seen;
  });
  await upload(page).setInputFiles(source);
  await expect(names(page)).toHaveText(["large.bin"], { timeout: 150_000 });
  expect((await progress.jsonValue()).most).toBeGreaterThan(0);
  expect(await box.sh("md5sum </tmp/large.bin")).toContain(sum(source));
  const copy = await downloaded(button(page, "Download"));
  expect(sum(copy.path)).toBe(sum(source));
  console.log(`${megabytes} MB each way: peak memory went from ${before.toFixed(1)} to ${peakMemory(kubridge).toFixed(1)} MiB`);
  expect(peakMemory(kubridge) - before).toBeLessThan(16);

  const headers = await signedIn(page);
  // Sparse, and more than all the buffers on its way can hold.
  await box.sh("truncate -s 1G /tmp/large.bin");
  const readers = async () => (await box.sh("ps -o comm")).match(/^(cat|tar)$/gm) ?? [];
  const cancelled = await fetch(kubridge.url(box.api("file", { path: "/tmp" })), { headers });
  await expect.poll(readers).toEqual(["tar"]);
  await cancelled.body!.cancel();
  await expect.poll(readers).toEqual([]);
  // An archive that stops halfway must fail, and not pass for a smaller one.
  const broken = await fetch(kubridge.url(box.api("file", { path: "/tmp" })), { headers });
  await expect.poll(() => box.sh("ls -l /proc/$(pidof tar)/fd || true")).toContain("large.bin");
  await box.sh("truncate -s 0 /tmp/large.bin");
  await expect(broken.arrayBuffer()).rejects.toThrow("terminated");
});
