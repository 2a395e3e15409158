import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { IMAGE, cronJob, deployment, expect, pod, script, test } from "../harness";
import { BusyboxPod, peakMemory } from "../harness/containers";
import { downloaded } from "../harness/page";

const lines = (page: Page) => page.getByRole("log").locator(".log-text");
const status = (page: Page) => page.locator(".stream-status");
const numbers = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => `${from + index}`);

test("a log stays text, whatever its bytes, and downloads as kubectl prints it", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns);
  await open(box.page("logs"));
  await expect(status(page)).toContainText("Following");
  await box.log(String.raw`printf '启\345\212'`);
  await box.log(String.raw`printf '\250完成\nbad \377\376 bytes\n\033[31mred\033[0m <b>bold</b>\n'`);
  await box.log(`echo '{"level":"error","msg":"no route","id":9007199254740993}'`);
  // The runtime cuts a line into records of 16 KiB, here inside a character.
  await box.log(String.raw`head -c 16383 /dev/zero | tr '\0' .; echo 启动完成`);

  const json = "ERROR no route id=9007199254740993";
  await expect(lines(page)).toHaveText(["启动完成", "bad �� bytes", "red <b>bold</b>", json, /^\.{16383}启动完成$/]);
  await expect(page.getByRole("log").locator("b")).toHaveCount(0);
  const colour = await page.getByText("red", { exact: true }).evaluate((red) => getComputedStyle(red).color);
  const [red, green, blue] = colour.match(/\d+/g)!.map(Number);
  expect(red).toBeGreaterThan(2 * Math.max(green, blue));

  await page.getByRole("searchbox").fill('"level":"error"');
  await expect(page.getByRole("log").locator("mark"), "a line is searched as it was logged").toHaveText('"level":"error"');
  await page.getByRole("searchbox").fill("error no");
  await expect(page.getByRole("log").locator("mark")).toHaveText(["ERROR", " no"]);

  const overflows = () => page.getByRole("log").evaluate((log) => log.scrollWidth > log.clientWidth);
  expect(await overflows()).toBe(false);
  await page.getByLabel("Wrap").uncheck();
  await expect.poll(overflows).toBe(true);
  await page.getByLabel("Readable JSON").uncheck();
  await expect(lines(page).nth(3)).toHaveText('{"level":"error","msg":"no route","id":9007199254740993}');

  const file = await downloaded(page.getByRole("button", { name: "Download" }));
  expect(file.name).toBe("box_main.log");
  expect(readFileSync(file.path).equals(await ns.cluster.kubectlBytes(["-n", ns.name, "logs", "box"]))).toBe(true);
});

test("tail, since, pause, timestamps and search work, and live in the URL", async ({ ns, open, page }) => {
  const box = await BusyboxPod.start(ns, { container: script("seq 1500; sleep 1d") });
  await open(box.page("logs"));
  await expect(status(page)).toContainText("1000 lines");
  await expect(lines(page).last()).toHaveText("1500");
  expect(await lines(page).count()).toBeLessThan(200);

  await page.getByRole("button", { name: "Pause" }).click();
  await box.log("echo 'While (paused)'");
  await expect.poll(() => ns.kubectl("logs box --tail=1")).toContain("paused");
  await page.getByLabel("Timestamps").check();
  await expect(page.locator(".log-line").last()).toHaveText(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} 1500$/);
  await page.getByRole("button", { name: "Follow" }).click();
  await expect(lines(page).last()).toHaveText("While (paused)");

  await page.getByRole("searchbox").fill("77");
  await page.getByRole("searchbox").press("Enter");
  await expect(page.locator(".log-line.current .log-text")).toHaveText("577");
  await expect(page.locator(".log-line.current mark")).toBeInViewport();
  await expect(page.getByText("1 of 19")).toBeVisible();
  await page.getByRole("searchbox").fill("while (");
  await page.getByLabel("Only matching lines").check();
  await expect(page).toHaveURL(/only=true/);
  await page.reload();
  await expect(lines(page)).toHaveText(["While (paused)"]);
  await expect(page.getByRole("log").locator("mark")).toHaveText("While (");

  await open(box.page("logs", { tail: "3" }));
  await expect(lines(page)).toHaveText(["1499", "1500", "While (paused)"]);
  // Kubernetes starts a log at a whole second, so `since` reaches up to a second further back.
  await expect.poll(() => ns.kubectl("logs box --since=2s")).toBe("");
  await open(box.page("logs", { since: "1s" }));
  await expect(status(page)).toContainText("Following");
  await box.log("echo fresh");
  await expect(lines(page)).toHaveText(["fresh"]);
  await open(box.page("logs", { since: "soon" }));
  await expect(page.getByRole("alert")).toContainText("“since=soon” is not a length of time");
});

test("a log goes on through a restart, and the previous run can be read alone", async ({ ns, open, page }) => {
  const run = "echo run $(ls /runs | wc -l); mktemp -p /runs >/dev/null; trap 'echo dying; exit 1' USR1; sleep 1d & wait";
  const box = await BusyboxPod.start(ns, {
    container: { ...script(run.replace("$(", "$$(")), volumeMounts: [{ name: "runs", mountPath: "/runs" }] },
    pod: { volumes: [{ name: "runs", emptyDir: {} }] },
  });
  await open(box.page("logs", { previous: "true" }));
  await expect(page.getByText("has no previous log")).toBeVisible();
  await page.getByLabel("Previous container").uncheck();
  await expect(lines(page)).toHaveText(["run 0"]);
  await box.sh("kill -USR1 1").catch(() => "the container took the command along");
  await expect(page.locator(".log-line")).toHaveText(["run 0", "dying", "The container restarted", "run 1"]);
  await page.getByLabel("Previous container").check();
  await expect(lines(page)).toHaveText(["run 0", "dying"]);
});

test("no line is lost or repeated when either connection breaks", async ({
  ns, main, page, startApiProxy, startKubridge,
}) => {
  const [box, proxy] = await Promise.all([BusyboxPod.start(ns), startApiProxy(main)]);
  const kubridge = await startKubridge({ contexts: [proxy.context] });
  await box.log("seq 1 8");
  await kubridge.open(page, box.page("logs", { tail: "3" }));
  await expect(lines(page)).toHaveText(numbers(6, 8));

  proxy.down();
  await expect(page.getByText("cannot be reached").first()).toBeVisible();
  await box.log("seq 9 16");
  proxy.up();
  await expect(lines(page)).toHaveText(numbers(6, 16));

  await kubridge.stop();
  await expect(status(page)).toContainText("Reconnecting");
  await box.log("seq 17 24");
  await kubridge.start();
  await expect(lines(page)).toHaveText(numbers(6, 24));
});

test("a log goes on when it is resumed inside a long line", async ({ ns, main, page, startApiProxy, startKubridge }) => {
  // The runtime stamps each 16 KiB by itself, and a log is resumed at most 2 s before its last line.
  const container = script("printf %030000d 0; sleep 3; echo END; echo next; sleep 1d");
  const [box, proxy] = await Promise.all([BusyboxPod.start(ns, { container }), startApiProxy(main)]);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, box.page("logs"));
  await expect(lines(page)).toHaveText([/^0{30000}END$/, "next"]);
  proxy.cut();
  await box.log("echo later");
  await expect(page.locator(".log-line")).toHaveText([/^0{30000}END$/, "next", "later"]);
  await expect(status(page)).toContainText("Following");
});

test("a flood leaves the page usable and both sides bounded, and says what was dropped", async ({
  ns, page, startKubridge,
}) => {
  const [box, kubridge] = await Promise.all([BusyboxPod.start(ns), startKubridge()]);
  await kubridge.open(page, box.page("logs"));
  await expect(status(page)).toContainText("Following");
  // 20,000 lines a second, and few enough bytes that the kubelet does not rotate the file.
  const flood = (from: number) => box.log(`for i in 0 1 2; do seq $((${from} + i * 20000)) $((${from + 19_999} + i * 20000)); sleep 1; done`);
  const first = flood(1);
  await expect(status(page)).toContainText("20000 lines");
  await page.getByRole("searchbox").fill("999");
  await expect(page.getByText(/^[1-9]\d* matching/)).toBeVisible();
  await first;
  await expect(lines(page).last()).toHaveText("60000");

  const before = peakMemory(kubridge);
  await page.getByRole("button", { name: "Pause" }).click();
  await flood(60_001);
  await page.getByRole("button", { name: "Follow" }).click();
  await expect(lines(page).last()).toHaveText("120000");
  await expect(status(page)).toContainText("20000 lines");
  await expect(status(page)).toContainText("100000 earlier lines were dropped");
  expect(peakMemory(kubridge) - before).toBeLessThan(30);

  await page.getByRole("log").press("Home");
  await expect(lines(page).first()).toHaveText("100001");
  expect(await lines(page).count()).toBeLessThan(300);
  await page.getByRole("button", { name: "Jump to the end" }).click();
  await expect(lines(page).last()).toHaveText("120000");
});

test("a workload's own pods are merged by time, and new ones join during a rollout", async ({ ns, open, page }) => {
  const overrides = { labels: { app: "web" }, container: script("echo hello from $HOSTNAME; sleep 1d") };
  await ns.apply(deployment("web", { ...overrides, spec: { replicas: 2 } }), pod("stranger", overrides));
  await Promise.all([ns.ready("deployment/web"), ns.ready("pod/stranger")]);
  const pods = (await ns.names("pods")).filter((name) => name !== "stranger");
  for (const turn of [0, 1, 2, 3]) {
    await ns.kubectl(["exec", pods[turn % 2], "--", "sh", "-c", `echo turn ${turn} >/proc/1/fd/1`]);
  }
  await open(`${ns.detailPath("deployments.apps", "web")}/logs`);
  await expect(lines(page)).toHaveText([/hello from web/, /hello from web/, "turn 0", "turn 1", "turn 2", "turn 3"]);
  const node = (await ns.get(`pod/${pods[1]}`)).spec.nodeName;
  await expect(page.locator(".log-line").last()).toHaveText(`${pods[1]} · ${node} turn 3`);

  await ns.kubectl("set image deployment/web main=local.test/box:2");
  await ns.ready("deployment/web");
  await expect(lines(page)).toHaveCount(8);
  const joined = (await ns.names("pods")).filter((name) => name !== "stranger" && !pods.includes(name));
  expect((await lines(page).allTextContents()).slice(6).sort()).toEqual(joined.map((name) => `hello from ${name}`));
});

test("a CronJob's logs come through its Jobs, from every container if asked", async ({ ns, open, page }) => {
  const initContainers = [{ name: "prepare", image: IMAGE, ...script("echo prepared") }];
  await ns.apply(cronJob("report", { container: script("printf reported"), pod: { initContainers } }));
  await open(`${ns.detailPath("cronjobs.batch", "report")}/logs`);
  await expect(page.getByText("There are no pods")).toBeVisible();
  await ns.kubectl("create job once --from=cronjob/report");
  await expect(lines(page)).toHaveText(["reported"]);
  await page.getByLabel("Container", { exact: true }).selectOption("All containers");
  await expect(lines(page)).toHaveText(["prepared", "reported"]);
  await expect(page.locator(".log-source").first()).toContainText("prepare");
});

test("past 20 pods the page says so and lets the user choose", async ({ bareNs, open, page }) => {
  await bareNs.apply(deployment("many", { pod: { schedulingGates: [{ name: "example.test/never" }] }, spec: { replicas: 22 } }));
  await open(`${bareNs.detailPath("deployments.apps", "many")}/logs`);
  await expect(page.getByText("Only 20 of the 22 pods are followed")).toBeVisible();
  const names = await bareNs.names("pods");
  await page.getByRole("button", { name: "20 of 22 pods" }).click();
  await page.getByRole("dialog").getByLabel(names[21]).check();
  await page.getByRole("dialog").getByRole("button", { name: "Follow" }).click();
  await expect(page).toHaveURL(new RegExp(`pod=${names[21]}`));
  await expect(page.getByRole("button", { name: "1 of 22 pods" })).toBeVisible();
  await expect(page.getByText("Only 20 of")).toBeHidden();
  await expect(page.getByText("has not started")).toBeVisible();
});
