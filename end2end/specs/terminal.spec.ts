import type { Page } from "@playwright/test";
import { IMAGE, expect, test } from "../harness";
import { BusyboxPod, withOnly } from "../harness/containers";

const screen = (page: Page) => page.locator(".xterm-rows");
const status = (page: Page) => page.locator(".stream-status");

async function run(page: Page, command: string): Promise<void> {
  await expect(status(page)).toContainText("Connected");
  await page.locator(".xterm-helper-textarea").focus();
  await page.keyboard.insertText(command);
  await page.keyboard.press("Enter");
}

test("a terminal resizes, pastes, takes Chinese and Ctrl-C, and tells the exit code", async ({
  ns, open, page, context, kubridge,
}) => {
  const box = await BusyboxPod.start(ns);
  const socket = page.waitForEvent("websocket");
  await open(box.page("terminal"));
  expect((await socket).url()).toBe(kubridge.url(box.api("terminal")).replace("http", "ws"));
  await expect(status(page)).toContainText("Connected to bash");

  await page.setViewportSize({ width: 900, height: 500 });
  const rows = () => screen(page).locator("> div").count();
  await expect.poll(rows).toBeLessThan(30);
  // The size travels apart from the keys, so a typed `stty` could come before it.
  await run(page, "tty >/tmp/tty");
  const ptyRows = async () => parseInt(await box.sh('stty size <"$(cat /tmp/tty)" || true'));
  await expect.poll(async () => (await ptyRows()) - (await rows())).toBe(0);

  await page.keyboard.type("echo ");
  const input = await context.newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "qidong", selectionStart: 6, selectionEnd: 6 });
  await input.send("Input.insertText", { text: "启动" });
  await expect(screen(page)).toContainText("echo 启动");
  await page.keyboard.type(" >/tmp/typed\n");
  await expect.poll(() => box.sh("cat /tmp/typed || true")).toBe("启动\n");

  const pasted = "一行 text\n".repeat(5000);
  await context.grantPermissions(["clipboard-write", "clipboard-read"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
  await run(page, "echo $((6 * 7)); head -n 5000 >/tmp/pasted; echo got $?");
  await expect(screen(page)).toContainText("42");
  await page.keyboard.press("Control+v");
  await expect(screen(page)).toContainText("got 0");
  expect(await box.sh("cat /tmp/pasted")).toBe(pasted);

  await run(page, "yes $((11 * 11))");
  await expect(screen(page)).toContainText("121121121");
  await page.keyboard.press("Control+c");
  await run(page, "exit 7");
  await expect(status(page)).toContainText("Exited with code 7");
  await page.getByRole("button", { name: "Reconnect" }).click();
  await run(page, "echo again $((2 + 3))");
  await expect(screen(page)).toContainText("again 5");
  await page.keyboard.press("Shift+Tab");
  await expect(page.locator(".xterm-helper-textarea")).not.toBeFocused();
});

test("closing the window, or stopping the console, ends the shell and its program", async ({
  ns, context, startKubridge,
}) => {
  // Bash complains of a missing locale before it says anything else.
  const container = { env: [{ name: "LC_ALL", value: "xx_XX.UTF-8" }] };
  const [box, kubridge] = await Promise.all([BusyboxPod.start(ns, { container }), startKubridge()]);
  const running = async () => (await box.sh("ps -o args")).split("\n").filter((line) => /^(sleep 4242|(ba)?sh)$/.test(line));
  for (const shell of ["bash", "sh"]) {
    const page = await context.newPage();
    await kubridge.open(page, box.page("terminal", { shell }));
    await run(page, "sleep 4242");
    await expect.poll(running).toEqual([shell, "sleep 4242"]);
    await (shell === "bash" ? page.close() : kubridge.stop("SIGTERM"));
    await expect.poll(running).toEqual([]);
  }
});

test("closing the window ends the jobs of a shell inside the shell, and spares what was detached", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns);
  const running = async () => (await box.sh("ps -o args")).split("\n").filter((line) => /^(sleep \d{3}|(ba)?sh)$/.test(line)).sort();
  await open(box.page("terminal", { shell: "bash" }));
  await run(page, "sleep 111 & disown; sleep 222 & sh");
  await expect.poll(running).toContain("sh");
  await run(page, "(trap '' HUP; exec sleep 333) & sleep 444 & sleep 999");
  await expect.poll(running).toEqual(["bash", "sh", ...[111, 222, 333, 444, 999].map((seconds) => `sleep ${seconds}`)]);
  await page.close();
  await expect.poll(running).toEqual(["sleep 111", "sleep 333"]);
});

test("the default shell is one that exists, and a missing one is named", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns, withOnly("cp /bin/busybox /out/sh"));
  await open(box.page("terminal"));
  await expect(status(page)).toContainText("Connected to sh");
  for (const shell of ["powershell", "cmd"]) {
    await page.getByLabel("Shell").selectOption(shell);
    await expect(page.getByRole("alert")).toContainText(`This container has no ${shell}. It has sh.`);
  }
  await page.getByLabel("Shell").selectOption("sh");
  await page.getByLabel("Container", { exact: true }).selectOption("fill");
  await expect(page.getByRole("alert")).toContainText("Container fill is not running");
});

test("an image with no shell says so, and gets a debug container", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns, withOnly("echo marker >/out/only-in-main"));
  await open(box.page("files"));
  await expect(page.getByRole("alert")).toContainText("image has no shell");
  await expect(page.getByRole("button", { name: "Add a debug container" })).toBeVisible();
  await open(box.page("terminal"));
  await expect(page.getByRole("alert")).toContainText("image has no shell");

  await page.getByRole("button", { name: "Add a debug container" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Image").fill("local.test/absent:1");
  await dialog.getByRole("button", { name: "Confirm" }).click();
  await expect(dialog.getByRole("alert")).toContainText(/does not run \((ErrImagePull|ImagePullBackOff)/);
  await dialog.getByLabel("Image").fill(` ${IMAGE} `);
  await dialog.getByRole("button", { name: "Confirm" }).click();
  await expect(page).toHaveURL(/container=debug-2/);
  await run(page, "cat /proc/1/root/bin/only-in-main");
  await expect(screen(page)).toContainText("marker");
  const added = (await ns.get("pod/box")).spec.ephemeralContainers;
  expect(added).toContainEqual(expect.objectContaining({ name: "debug-2", image: IMAGE, targetContainerName: "main" }));
});

test("heartbeats keep a quiet terminal and log live behind a proxy that drops idle connections", async ({
  ns, page, context, kubridge, startFrontProxy,
}) => {
  const [box, proxy, logs] = await Promise.all([BusyboxPod.start(ns), startFrontProxy(kubridge, 9000), context.newPage()]);
  const sockets = [page, logs].map(async (one) => {
    const socket = await one.waitForEvent("websocket");
    const heard = { beats: 0, socket };
    socket.on("framereceived", ({ payload }) => (heard.beats += Number(payload === "{}")));
    return heard;
  });
  await Promise.all([proxy.open(page, box.page("terminal")), proxy.open(logs, box.page("logs"))]);
  const heard = await Promise.all(sockets);
  // The first comes at once, so four span more than the proxy's patience.
  await expect.poll(() => Math.min(...heard.map(({ beats }) => beats))).toBeGreaterThanOrEqual(4);
  await run(page, "echo alive >/proc/1/fd/1");
  await expect(logs.getByRole("log")).toHaveText("alive");
  expect(heard.map(({ socket }) => socket.isClosed())).toEqual([false, false]);

  proxy.listener.cut();
  await expect(status(page)).toContainText("Disconnected");
  await page.getByRole("button", { name: "Reconnect" }).click();
  await run(page, "echo back >/proc/1/fd/1");
  await expect(logs.locator(".log-text")).toHaveText(["alive", "back"]);
});
