import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { button } from "../harness/page";

/** Every folder, and every file with its checksum. */
const TREE = 'cd "$1" && { find . -type d; find . -type f -exec md5sum {} +; } | LC_ALL=C sort';

function write(folder: string, files: Record<string, string | Buffer>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** As from the desktop: an event that a script makes cannot carry a folder. */
async function drop(page: Page, files: string[]): Promise<void> {
  const input = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await input.send("Input.dispatchDragEvent", { type, x: 600, y: 500, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

test("a folder that is chosen or dropped arrives whole or not at all, and dropped files upload too", async ({ ns, kubridge, open, page }) => {
  const [site, note] = [test.info().outputPath("site"), test.info().outputPath("note.txt")];
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`many/${index}`, `${index}`]));
  write(site, { ".hidden": "", "-n": "a", "a'b;$(x)/报告 1.bin": randomBytes(70_000), [`${"长".repeat(60)}/${"n".repeat(200)}`]: "long", ...many });
  writeFileSync(note, "dropped");
  const box = await BusyboxPod.start(ns);
  await box.sh("mkdir /d");
  const [names, uploads] = [page.locator("tbody .file-name"), page.getByRole("list", { name: "Uploads" })];
  const expectEqualTrees = async () => {
    await expect(uploads.getByRole("listitem")).toHaveCount(0);
    expect(await box.sh(TREE, "/d/site")).toBe(execFileSync("sh", ["-c", TREE, "sh", site]).toString());
  };

  await open(box.page("files", { path: "/d" }));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Upload folder").click()]);
  await chooser.setFiles(site);
  await expect(names).toHaveText(["site"]);
  await expectEqualTrees();

  write(site, { "-n": "changed", "many/added": "new" });
  mkdirSync(join(site, "empty"));
  await box.sh("chmod 600 /d/site/-n; chown 12:34 /d/site/-n; echo theirs >/d/site/many/own");
  await drop(page, [site, note]);
  await expect(names).toHaveText(["site", "note.txt"]);
  await expect(uploads.getByRole("alert")).toHaveText("This name is taken.");
  expect(await box.sh("cat /d/note.txt /d/site/-n")).toBe("droppeda");
  await button(uploads, "Merge").click();
  write(site, { "many/own": "theirs\n" });
  await expectEqualTrees();
  expect(await box.sh("stat -c '%a %u:%g' /d/site/-n")).toBe("600 12:34\n");

  write(site, { "-n": "changed again", "many/1": "linked" });
  await box.sh("ln /d/site/many/1 /link");
  await drop(page, [site]);
  await button(uploads, "Merge").click();
  await expect(uploads.getByRole("alert")).toContainText("An upload cannot change /d/site/many/1,");
  expect(await box.sh("cat /d/site/-n /d/site/many/1 /link")).toBe("changed11");

  // An archive that breaks off between two files is one that tar accepts.
  const part = execFileSync("tar", ["-cf", "-", "-C", dirname(site), "--transform=s/^site/content/", "site/many/1"]);
  const reply = await page.request.put(kubridge.url(box.api("file", { path: "/d/cut", folder: "true", size: `${part.length}` })), { data: part });
  expect((await reply.json()).message.en).toContain("Only part of /d/cut arrived");
  expect(await box.sh("ls -A /d")).toBe("note.txt\nsite\n");
});
