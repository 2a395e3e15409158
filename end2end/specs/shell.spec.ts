// The frame around every page: navigation, language, theme, and what the first page costs.

import { expect, idleDaemonSet, test } from "../harness";
import { DAEMON_SETS, button, connection, parameter, rowNames } from "../harness/page";

const FIRST_PAGE_BUDGET = 450_000;

test("the printed URL opens the console, with or without a base path", async ({ bareNs: ns, page, startKubridge }) => {
  await ns.apply(idleDaemonSet("agent"));
  for (const basePath of ["/ops/k8s", ""]) {
    const kubridge = await startKubridge({ basePath, contexts: [ns.cluster.admin] });
    await page.goto(`${kubridge.signInUrl}&namespace=${ns.name}`);
    const navigation = page.getByRole("navigation", { name: "Main" });
    await navigation.getByRole("link", { name: "DaemonSets" }).click();
    await expect(connection(page)).toHaveText("Connected");
    await rowNames(page).click();
    await expect(page).toHaveURL(kubridge.url(ns.detailPath(DAEMON_SETS, "agent")));
    await expect(page).toHaveTitle(/^agent · /);

    await navigation.getByRole("link", { name: "Pods", exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Pods");
    expect(parameter(page, "namespace"), "the scope follows from list to list").toEqual([ns.name]);
  }
});

test("language and theme come from the browser, and a switch is remembered", async ({ bareNs: ns, kubridge, newBrowser }) => {
  const page = await newBrowser({ locale: "zh-CN", colorScheme: "dark" });
  const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("守护进程集");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  expect(await brightness()).toBeLessThan(64);

  await button(page, "深色主题").click();
  await button(page, "English").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("DaemonSets");
  await page.reload();
  await expect(page.getByText("No DaemonSets here")).toBeVisible();
  expect(await brightness()).toBeGreaterThan(192);
});

test("a page whose WASM does not arrive says so", async ({ open, page, pageErrors }) => {
  pageErrors.allow(/Failed to fetch/);
  await page.route("**/*.wasm", (route) => route.abort());
  await open("/");
  await expect(page.getByRole("alert")).toContainText("Kubridge did not start");
});

test("a page whose script or style sheet does not arrive says so, until a reload brings it", async ({ open, page }) => {
  const notice = page.getByText("Kubridge did not load");
  await page.route("**/kubridge.js", (route) => route.abort(), { times: 1 });
  await open("/");
  await expect(notice).toBeVisible();

  await page.route("**/kubridge.css", (route) => route.abort(), { times: 1 });
  await page.reload();
  await expect(connection(page)).toHaveText("Connected");
  await expect(notice).toBeVisible();

  await page.reload();
  await expect(connection(page)).toHaveText("Connected");
  await expect(notice).toBeHidden();
});

test("an asset is cached for ever, and another build's is not found", async ({ kubridge, request }) => {
  const html = await (await request.get(kubridge.url("/"))).text();
  const script = kubridge.origin + /<script src="(.*?)"/.exec(html)![1];
  const [plain, packed] = await Promise.all(["identity", "gzip"].map((coding) => request.get(script, { headers: { "accept-encoding": coding } })));
  expect(plain.headers()).toMatchObject({ "cache-control": expect.stringContaining("immutable") });
  expect(await packed.text()).toBe(await plain.text());
  expect((await request.get(script.replace("/assets/", "/assets/0"))).status()).toBe(404);
});

test("the first page's assets stay under 450 kB compressed", { tag: "@release" }, async ({ bareNs: ns, kubridge, page }) => {
  await ns.apply(idleDaemonSet("agent"));
  const assets: Promise<[string, number]>[] = [];
  page.on("request", (request) => {
    const { pathname } = new URL(request.url());
    if (pathname.includes("/api/")) return;
    assets.push(request.sizes().then((sizes) => [pathname.split("/").at(-1)!, sizes.responseBodySize]));
  });
  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await expect(rowNames(page)).toHaveText(["agent"]);

  const sizes = await Promise.all(assets);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  console.log(`The first page loads ${total} bytes: ${sizes.map((entry) => entry.join(" ")).join(", ")}`);
  expect(Object.fromEntries(sizes)["kubridge.wasm"]).toBeGreaterThan(0);
  expect(total).toBeLessThan(FIRST_PAGE_BUDGET);
});

test("Ctrl-K keeps what is typed while its code is on the way", { tag: "@release" }, async ({ open, page }) => {
  let deliver!: () => void;
  const delivered = new Promise<void>((resolve) => (deliver = resolve));
  await page.route("**/split_*.wasm", (route) => delivered.then(() => route.continue()));
  await open("/");
  await expect(button(page, "Jump to…")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("statefulsetsx");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  deliver();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("StatefulSets");
});

test("a page whose code does not arrive says so, and can try again", { tag: "@release" }, async ({ open, page, pageErrors }) => {
  pageErrors.allow(/Failed to fetch|ERR_FAILED/);
  await page.route("**/split_*.wasm", (route) => route.abort(), { times: 1 });
  await open("/resources");
  await expect(page.getByRole("alert")).toContainText("did not load");
  await button(page, "Try again").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("All resources");
});
