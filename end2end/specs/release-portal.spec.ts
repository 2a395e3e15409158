// A portal that was written for release 4da344d: its example page, the messages, and the links in the More menu.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Json, test as base, expect, idleDaemonSet } from "../harness";
import { button } from "../harness/page";
import { releaseFile } from "../release/stored-data";

const test = base.extend<{ portal: string }>({
  portal: async ({}, use) => {
    const html = readFileSync(releaseFile("4da344d", "deploy/portal.html"));
    const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.close().closeAllConnections();
  },
});

test("the release's example portal shows, follows, fits and steers a frame", async ({ bareNs: ns, page, portal, startKubridge }) => {
  const [kubridge] = await Promise.all([startKubridge({ flags: ["--frame-ancestors", portal] }), ns.apply(idleDaemonSet("agent"))]);
  await kubridge.signIn(page);
  await page.addInitScript("window.heard = []; addEventListener('message', (event) => heard.push(event.data))");
  const path = ns.listPath("daemonsets.apps");
  await page.goto(`${portal}/?${new URLSearchParams({ console: kubridge.url(""), page: path, lang: "zh", theme: "dark" })}`);
  const inside = page.locator("iframe").contentFrame();
  await expect(inside.locator("a.name")).toHaveText(["agent"]);
  await expect(page.locator("output")).toHaveText(path);

  await button(page, "Deployments").click();
  await expect(page.locator("output")).toHaveText("/resources/deployments.apps");
  await expect(inside.getByRole("heading", { level: 1 })).toHaveText("部署");
  expect(Object.fromEntries(new URL(page.frames()[1].url()).searchParams)).toEqual({ embed: "1", lang: "zh", theme: "dark" });
  await expect(page.locator("iframe")).toHaveAttribute("style", /^height: \d+px/);
  const messages: Json[] = [
    { type: "kubridge:ready", version: 1, path },
    { type: "kubridge:navigated", path: "/resources/deployments.apps" },
    { type: "kubridge:resized", height: expect.any(Number) },
  ];
  expect(await page.evaluate("heard")).toEqual(expect.arrayContaining(messages.map((message) => expect.objectContaining(message))));
});

test("an extension takes each form of its label and kinds, and every placeholder", async ({ bareNs: ns, page, startKubridge }, testInfo) => {
  const extensions = [
    { label: { en: "Dashboard", zh: "监控面板" }, kinds: ["daemonsets.apps"], url: "https://{cluster}.example.test/{namespace}/{name}?{resource}" },
    { label: "Catalogue", kinds: ["DaemonSet"], url: "http://example.test/{kind}/{uid}/{label:app.kubernetes.io/name}%7B" },
  ];
  const config = testInfo.outputPath("config.yaml");
  writeFileSync(config, JSON.stringify({ extensions }));
  await ns.apply(idleDaemonSet("agent", { labels: { "app.kubernetes.io/name": "shop" } }));
  const { uid } = (await ns.get("daemonset/agent")).metadata;
  const kubridge = await startKubridge({ contexts: [{ ...ns.cluster.admin, id: "prod" }], flags: ["--config", config] });
  await kubridge.open(page, `/resources/daemonsets.apps/prod/${ns.name}/agent`);
  await button(page, "More").click();
  await expect(page.getByRole("link", { name: "Dashboard" })).toHaveAttribute("href", `https://prod.example.test/${ns.name}/agent?daemonsets.apps`);
  await expect(page.getByRole("link", { name: "Catalogue" })).toHaveAttribute("href", `http://example.test/DaemonSet/${uid}/shop%7B`);
});
