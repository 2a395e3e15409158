import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { IMAGE, daemonSet, expect, script, test } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { downloaded, windowOf } from "../harness/page";

const action = (scope: Page | Locator) => scope.getByRole("button", { name: "Logs / Terminal" }).first();

test("a workload's row leads to a pod's logs, terminal and files, each in its own window", async ({ ns, open, page }) => {
  const initContainers = [{ name: "prepare", image: IMAGE, ...script("echo prepared") }];
  await ns.apply(daemonSet("agent", { container: script("echo I am $HOSTNAME; sleep 1d"), pod: { initContainers } }));
  await ns.ready("daemonset/agent");
  const [name] = await ns.names("pods --field-selector=spec.nodeName=node-2");
  await open(ns.listPath("daemonsets.apps"));
  await action(page.getByRole("row", { name: "agent" })).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("radio")).toHaveCount(3);
  await dialog.getByRole("radio", { name: "node-2" }).check();
  await expect(dialog.getByRole("group", { name: "prepare" }).getByRole("button", { name: "Terminal" })).toBeDisabled();

  const main = dialog.getByRole("group", { name: "main" });
  const log = await downloaded(main.getByRole("button", { name: "Download logs" }));
  expect(readFileSync(log.path, "utf8")).toBe(`I am ${name}\n`);
  const logs = await windowOf(main.getByRole("link", { name: "Follow logs" }));
  await expect(logs.getByRole("log")).toHaveText(`I am ${name}`);
  expect(logs.url()).toContain(`${ns.detailPath("pods", name)}/logs?container=main`);
  await expect(logs.getByRole("navigation")).toHaveCount(0);
  const terminal = await windowOf(main.getByRole("link", { name: "sh", exact: true }));
  await expect(terminal.getByText("Connected to sh")).toBeVisible();
  const files = await windowOf(main.getByRole("link", { name: "Files" }));
  await expect(files.getByRole("link", { name: "etc" })).toBeVisible();
  const merged = await windowOf(dialog.getByRole("link", { name: "Follow the logs of all pods" }));
  await expect(merged.locator(".log-line")).toHaveCount(3);

  await open(ns.detailPath("daemonsets.apps", "agent"));
  // The workload's own, and one on each pod's card.
  await expect(page.getByRole("button", { name: "Logs / Terminal" })).toHaveCount(4);
});

test("each choice is offered only with the right that it uses", async ({ ns, page, startKubridge }) => {
  const box = await BusyboxPod.start(ns, { container: script("echo hello; sleep 1d") });
  const openAs = async (granted: string) => {
    const kubridge = await startKubridge({ contexts: [await ns.user([`pods ${granted}`, "get"])] });
    await kubridge.open(page, ns.detailPath("pods", "box"));
    await expect(action(page)).not.toHaveAttribute("aria-busy");
    return kubridge;
  };
  const offered = () => page.getByRole("dialog").getByRole("link");

  await openAs("configmaps");
  await expect(action(page)).toBeDisabled();

  const reader = await openAs("pods/log");
  await action(page).click();
  await expect(offered()).toHaveText(["Follow logs"]);
  await reader.open(page, box.page("logs"));
  await expect(page.getByRole("log")).toHaveText("hello");
  await reader.open(page, box.page("terminal"));
  await expect(page.getByRole("alert")).toContainText("lack the right to get pods/exec");

  // Before Kubernetes 1.35, `get` is all that an exec over a WebSocket needs.
  const operator = await openAs("pods/exec");
  await action(page).click();
  await expect(offered()).toHaveText(["Files", "Terminal", "bash", "sh", "powershell", "cmd"]);
  await operator.open(page, box.page("terminal"));
  await expect(page.getByText("Connected to bash")).toBeVisible();
  await operator.open(page, box.page("logs"));
  await expect(page.getByText("lack the right to get pods/log")).toBeVisible();
});

test("--read-only refuses terminals, debug containers and file changes on the server", async ({
  ns, page, startKubridge,
}) => {
  const [box, kubridge] = await Promise.all([BusyboxPod.start(ns), startKubridge({ flags: ["--read-only"] })]);
  await box.sh("echo old >/tmp/file");
  await kubridge.open(page, ns.detailPath("pods", "box"));
  await action(page).click();
  await expect(page.getByRole("dialog").getByRole("link")).toHaveText(["Follow logs", "Files"]);
  await kubridge.open(page, box.page("terminal"));
  await expect(page.getByRole("alert")).toContainText("--read-only");
  await kubridge.open(page, box.page("files", { path: "/tmp" }));
  for (const name of ["Upload", "New folder", "Rename", "Change mode", "Delete"]) {
    await expect(page.getByRole("button", { name, exact: true })).toBeDisabled();
  }
  expect(await (await page.request.get(kubridge.url(box.api("file", { path: "/tmp/file" })))).text()).toBe("old\n");

  const container = { pod: { cluster: "main", resource: "pods", namespace: ns.name, name: "box" }, container: "main" };
  const call = (name: string, data: object) => page.request.post(kubridge.url(`/api/${name}`), { data });
  const put = (path: string, overwrite: string) =>
    page.request.put(kubridge.url(box.api("file", { path, overwrite, size: "3" })), { data: "new" });
  const replies = await Promise.all([
    put("/tmp/file", "atomically"),
    put("/tmp/other", ""),
    call("change-file", { container, path: "/tmp/file", change: "Delete" }),
    call("debug-container", { target: container, image: IMAGE }),
  ]);
  for (const reply of replies) expect((await reply.json()).kind).toBe("ReadOnly");
  expect(await box.sh("ls -A /tmp; cat /tmp/file")).toBe("file\nold\n");
  expect((await ns.get("pod/box")).spec.ephemeralContainers).toBeUndefined();
});
