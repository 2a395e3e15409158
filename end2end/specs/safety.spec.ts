// Safe by default: the launch token, the Host and Origin checks, the CSP and framing.

import { readFileSync, readdirSync } from "node:fs";
import { createServer, request as send } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, idleDaemonSet, test } from "../harness";
import { action } from "../harness/operations";

/** A bare request, with headers that a browser or Playwright would not let us choose. */
function status(url: string, method: string, headers: Record<string, string> = {}): Promise<number> {
  return new Promise((resolve, reject) => {
    const request = send(url, { method, headers: { "content-type": "application/json", ...headers }, agent: false });
    for (const event of ["response", "upgrade"] as const) {
      request.on(event, (reply: { statusCode: number }) => {
        resolve(reply.statusCode);
        request.destroy();
      });
    }
    request.on("error", reject).end(method === "POST" ? "{}" : undefined);
  });
}

/** Every server function and every `/api` route in the source but the public description, so that a new one cannot be forgotten here. */
function dataRoutes(): [method: string, path: string][] {
  const matches = (folder: string, pattern: RegExp) => {
    const root = join(import.meta.dirname, "../..", folder);
    const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".rs"));
    return files.flatMap((file) => [...readFileSync(join(root, file), "utf8").matchAll(pattern)]);
  };
  const functions = matches("app/api/src", /endpoint = "([^"]+)"/g).map(([, name]) => ["POST", `/api/${name}`]);
  const routes = matches("server/src", /"(\/api\/[^"{]+)",\s*(get|post|put|delete)\(/g);
  const all = [...functions, ...routes.map(([, path, method]) => [method.toUpperCase(), path])] as [string, string][];
  return all.filter(([, path]) => path !== "/api/cd.kuboard.cn/v4/openapi.json");
}

async function cookieOf(signInUrl: string): Promise<string> {
  return (await fetch(signInUrl, { redirect: "manual" })).headers.getSetCookie()[0].split(";")[0];
}

const WEBSOCKET = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

test.describe("over HTTP", () => {
  test("each launch prints one line, with a token of its own", async ({ startKubridge }) => {
    const [one, other] = await Promise.all([startKubridge(), startKubridge()]);
    expect(one.output).toMatch(/^[^\n]*http:\/\/127\.0\.0\.1:\d+\/ops\/k8s\/\?token=\w{32,}\n$/);

    const crossed = await fetch(one.url(`/${new URL(other.signInUrl).search}`), { redirect: "manual" });
    expect(crossed.headers.getSetCookie()).toEqual([]);
    const [name] = (await cookieOf(one.signInUrl)).split("=");
    const foreign = (await cookieOf(other.signInUrl)).replace(/^[^=]+/, name);
    expect(await status(one.url("/api/console"), "POST", { cookie: foreign })).toBe(401);
  });

  test("every data route refuses a caller who is not signed in, or comes from another origin", async ({ kubridge }) => {
    const cookie = await cookieOf(kubridge.signInUrl);
    expect(dataRoutes()).toEqual(expect.arrayContaining([["POST", "/api/run-action"], ["GET", "/api/stream"]]));
    for (const [method, path] of dataRoutes()) {
      const url = kubridge.url(path);
      expect(await status(url, method), path).toBe(401);
      expect(await status(url, method, { cookie: `${cookie}0` }), path).toBe(401);
      expect(await status(url, method, { cookie, origin: "http://127.0.0.1:1" }), path).toBe(403);
      expect(await status(url, method, { cookie, origin: "null" }), path).toBe(403);
      expect(await status(url, method, { cookie, "sec-fetch-site": "same-site" }), path).toBe(403);
      if (method !== "GET") continue;
      expect(await status(url, method, WEBSOCKET), path).toBe(401);
      expect(await status(url, method, { ...WEBSOCKET, cookie, origin: "http://other.test" }), path).toBe(403);
    }
    expect(await status(kubridge.url("/api/console"), "POST", { cookie, origin: kubridge.origin })).toBe(200);
  });

  test("a host name that is not the console's is refused", async ({ kubridge }) => {
    const cookie = await cookieOf(kubridge.signInUrl);
    const { port } = new URL(kubridge.origin);
    const from = (name: string) => ({ cookie, host: `${name}:${port}`, origin: `http://${name}:${port}` });
    expect(await status(kubridge.url("/api/console"), "POST", from("localhost"))).toBe(200);
    expect(await status(kubridge.url("/api/console"), "POST", from("other.test"))).toBe(403);
    expect(await status(kubridge.signInUrl, "GET", from("other.test"))).toBe(403);
  });

  test("the probes answer without a sign-in, and name no cluster", async ({ kubridge, bare }) => {
    for (const url of ["/healthz", "/readyz", "/metrics"].flatMap((path) => [kubridge.origin + path, kubridge.url(path)])) {
      const reply = await fetch(url);
      expect(reply.status, url).toBe(200);
      expect(await reply.text()).not.toContain(bare.id);
    }
  });

  test("--read-only refuses writes that are sent straight to the server", async ({ startKubridge, bareNs: ns, request }) => {
    await ns.apply(idleDaemonSet("agent"));
    const { uid } = (await ns.get("daemonset/agent")).metadata;
    const kubridge = await startKubridge({ env: { KUBRIDGE_READ_ONLY: "true" } });
    await request.get(kubridge.signInUrl);
    const target = { object: { cluster: ns.cluster.id, resource: "daemonsets.apps", namespace: ns.name, name: "agent" }, uid };

    for (const [name, choice] of Object.entries({ Restart: null, Delete: "Background" })) {
      const reply = await request.post(kubridge.url("/api/run-action"), { data: action(target, { [name]: choice }) });
      expect((await reply.json()).kind, name).toBe("ReadOnly");
    }
    expect((await ns.get("daemonset/agent")).metadata).toMatchObject({ uid, generation: 1 });
  });
});

test.describe("in the browser", () => {
  test("the token becomes an HttpOnly cookie and leaves the address bar", async ({ kubridge, page, bareNs: ns }) => {
    await ns.apply(idleDaemonSet("agent"));
    const list = kubridge.url(ns.listPath("daemonsets.apps"));
    await page.goto(list);
    await expect(page.getByText("Open the link that kubridge printed")).toBeVisible();

    await page.goto(`${list}&${new URL(kubridge.signInUrl).searchParams.toString()}`);
    await expect(page.getByRole("link", { name: "agent" })).toBeVisible();
    expect(page.url()).toBe(list);
    expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict", path: "/ops/k8s" }]);
  });

  test("a sign-in outlives a restart, and ends for good with --sign-out", async ({ page, startKubridge }) => {
    const flags: string[] = [];
    const kubridge = await startKubridge({ flags });
    await kubridge.signIn(page);
    for (const [given, status] of [[[], 200], [["--sign-out"], 401], [[], 401]] as const) {
      flags.splice(0, 1, ...given);
      await kubridge.stop();
      await kubridge.start();
      const reply = await page.request.post(kubridge.url("/api/console"), { data: {}, headers: { connection: "close" } });
      expect(reply.status(), given.join()).toBe(status);
    }
  });

  test("the page runs no inline script and loads nothing from another host", async ({ kubridge, page, pageErrors }) => {
    const origins = new Set<string>();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    await kubridge.open(page, "/resources/daemonsets.apps");
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    expect([...origins]).toEqual([kubridge.origin]);
    expect(pageErrors.unexpected()).toEqual([]);

    await page.evaluate(() => {
      document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    });
    await expect.poll(() => pageErrors.unexpected()).toEqual([expect.stringContaining("Content Security Policy")]);
    await expect(page).not.toHaveTitle("ran");
    pageErrors.allow(/Content Security Policy/);
  });

  test("only a portal that --frame-ancestors names can frame the console", async ({ kubridge, startKubridge, page, pageErrors }) => {
    let framed = kubridge.signInUrl;
    const portal = createServer((_, response) => {
      response.setHeader("content-type", "text/html").end(`<iframe width="1200" height="700" src="${framed}"></iframe>`);
    });
    await new Promise<void>((resolve) => portal.listen(0, "127.0.0.1", resolve));
    const origin = `http://127.0.0.1:${(portal.address() as AddressInfo).port}`;
    try {
      await page.goto(origin);
      await expect.poll(() => pageErrors.unexpected()).toEqual([expect.stringContaining("frame-ancestors 'none'")]);
      pageErrors.allow(/frame-ancestors 'none'/);

      framed = (await startKubridge({ flags: ["--frame-ancestors", origin] })).signInUrl;
      await page.goto(origin);
      await expect(page.frameLocator("iframe").getByRole("link", { name: "DaemonSets" }).first()).toBeVisible();
    } finally {
      portal.close().closeAllConnections();
    }
  });
});
