// Testing and forwarding ports, on real kubelets.

import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import type { Page } from "@playwright/test";
import { type Json, deployment, expect, pod, script, test } from "../harness";
import { Axe } from "../harness/axe";
import { freePort } from "../harness/daemon";
import { button, region } from "../harness/page";
import { hints } from "../harness/rollout";
import { Team, grant } from "../harness/team";

const PAGE = "<script>document.title='taken'</script><b>hello</b>";
const COOKIES = String.raw`printf '%s\n' '#!/bin/sh' 'printf "Content-Type: text/plain\n\n%s" "$HTTP_COOKIE"' >/w/cgi-bin/cookies; chmod +x /w/cgi-bin/cookies`;
/** It serves `PAGE`, its own name and a request's cookies on 8080 and 9090, echoes on 7000, and declares 8081 in vain. */
const container = {
  ...script(`mkdir -p /w/cgi-bin; ${COOKIES}; echo "${PAGE}" >/w/index.html; hostname >/w/name; httpd -p 9090 -h /w; nc -ll -p 7000 -e cat & exec httpd -f -p 8080 -h /w`),
  ports: [{ name: "http", containerPort: 8080 }, { name: "echo", containerPort: 7000 }, { name: "closed", containerPort: 8081 }, { name: "dns", containerPort: 53, protocol: "UDP" }],
  readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
};
const service = (targetPort: Json): Json => ({ apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { selector: { app: "web" }, ports: [{ name: "http", port: 80, targetPort }] } });
const port = (page: Page, name: string) => region(page, "Ports").getByRole("row", { name: new RegExp(`^${name} `) });
const result = (page: Page) => page.getByRole("dialog").getByRole("status", { name: "Result" });
const close = (page: Page) => button(page.getByRole("dialog").locator("footer"), "Close").click();

async function forward(page: Page, name: string): Promise<number> {
  const local = await freePort();
  await button(port(page, name), "Forward").click();
  await page.getByLabel("Local port").fill(String(local));
  await button(page.getByRole("dialog"), "Confirm").dblclick();
  await expect(page.getByRole("list", { name: "Open forwards" }).getByRole("listitem").filter({ hasText: `:${local}` })).toHaveCount(1);
  return local;
}

test("a test tells open from refused, shows a pod's answer as text, and settles a hint", async ({ ns, kubridge, open, page }) => {
  await ns.apply(pod("web", { container }), service(9090));
  await ns.ready("pod/web");
  await open(ns.detailPath("pods", "web"));
  await expect(port(page, "dns")).toContainText("Only TCP can be reached");
  await new Axe(page).dialog(button(port(page, "http"), "Test"), { awaited: "pre" });
  await new Axe(page).dialog(button(port(page, "http"), "Forward"));
  await button(port(page, "http"), "Test").click();
  await expect(result(page)).toContainText(/Open.*HTTP 200 OK\s*\d+ ms.*content-type: text\/html/s);
  await expect(result(page).getByRole("group", { name: "Body" })).toHaveText(PAGE);
  await page.getByLabel("Path").fill("absent");
  await page.getByLabel("Path").press("Enter");
  await expect(result(page)).toContainText("HTTP 404 Not Found");
  await close(page);
  for (const [name, words] of [["closed", /Refused.*Nothing listens on localhost:8081/], ["echo", /Open.*not HTTP/]] as const) {
    await button(port(page, name), "Test").click();
    await expect(result(page)).toContainText(words);
    await close(page);
  }

  await page.goto(kubridge.url(ns.detailPath("services", "web")));
  await button(hints(page), "Test the port").click();
  await expect(result(page)).toContainText("A program listens on 9090, although no container declares it.");
  await ns.apply(service(9091));
  await button(page.getByRole("dialog"), "Test").click();
  await expect(result(page)).toContainText("Nothing listens on target port 9091, and no container declares it.");
  await page.goto(kubridge.url(`/settings/audit?q=${ns.name}`));
  await expect(page.getByRole("row", { name: "Test a port" }).first()).toContainText(/services\/web.*port=80/);
});

test("a forward carries 100 MB both ways at once, and stops when it is told to", async ({ ns, kubridge, open, page }) => {
  await ns.apply(pod("web", { container }));
  await ns.ready("pod/web");
  await open(ns.detailPath("pods", "web"));
  const [local, sent, echoed] = [await forward(page, "echo"), randomBytes(100_000_000), createHash("sha256")];
  const socket = connect(local, "127.0.0.1");
  socket.write(sent);
  let length = 0;
  for await (const chunk of socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    echoed.update(chunk);
    if ((length += chunk.length) >= sent.length) break;
  }
  expect([length, echoed.digest("hex")]).toEqual([sent.length, createHash("sha256").update(sent).digest("hex")]);

  await page.goto(kubridge.url("/settings/forwards"));
  const item = page.getByRole("listitem").filter({ hasText: `:${local}` });
  await expect(item).toContainText("Connections: 1");
  await new Axe(page).check("the open forwards", "main");
  await Promise.all([once(socket.resume(), "close"), button(item, "Stop").click()]);
  await expect(item).toBeHidden();
  await expect(once(connect(local, "127.0.0.1"), "connect")).rejects.toThrow("ECONNREFUSED");
});

test("the cookie that a pod is sent under the console's host name opens nothing", async ({ ns, startKubridge, page }) => {
  const kubridge = await startKubridge({ basePath: "" });
  await ns.apply(pod("web", { container }));
  await ns.ready("pod/web");
  await page.goto(kubridge.signInUrl);
  await page.goto(kubridge.url(ns.detailPath("pods", "web")));
  const [local, [own]] = [await forward(page, "http"), await page.context().cookies()];
  const key = await page.evaluate(() => localStorage.getItem("kubridge.origin-key")!);
  await page.goto(`http://${own.domain}:${local}/cgi-bin/cookies`);
  const cookie = (await page.locator("body").innerText()).trim();
  expect([cookie, await page.evaluate(() => localStorage.length)]).toEqual([`${own.name}=${own.value}`, 0]);
  const status = async (given: Record<string, string>) => (await fetch(kubridge.url("/api/console"), { method: "POST", body: "{}", headers: { cookie, "content-type": "application/json", ...given } })).status;
  expect([await status({}), await status({ "x-kubridge-origin-key": "0".repeat(32) }), await status({ "x-kubridge-origin-key": key })]).toEqual([401, 401, 200]);
});

test("a Service's forward goes on to a new pod after a rollout", async ({ ns, startKubridge, page }) => {
  const kubridge = await startKubridge();
  await ns.apply(deployment("web", { container }), service("http"));
  await ns.ready("deployment/web");
  await kubridge.open(page, ns.detailPath("services", "web"));
  const local = await forward(page, "http");
  const reached = async () => (await (await fetch(`http://127.0.0.1:${local}/name`)).text()).trim();
  const before = await reached();
  expect(await ns.names("pods")).toEqual([before]);
  await ns.kubectl("rollout restart deployment/web");
  await ns.ready("deployment/web");
  const after = (await ns.livingPods())[0].metadata.name;
  expect([await reached(), after === before]).toEqual([after, false]);
  await expect(page.getByRole("list", { name: "Open forwards" })).toContainText(`through ${after}`);

  await button(port(page, "http"), "Forward").click();
  await page.getByLabel("Local port").fill(new URL(kubridge.origin).port);
  await button(page.getByRole("dialog"), "Confirm").click();
  await expect(page.getByRole("dialog")).toContainText("is in use");
});

test("a shared console gives the command, and neither a viewer nor a read-only console reaches a port", async ({ ns, startKubridge, page }) => {
  await ns.apply(pod("web", { container }));
  await ns.ready("pod/web");
  const to = { object: { cluster: "main", resource: "pods", namespace: ns.name, name: "web" }, port: 8080 };
  const team = await Team.start(startKubridge);
  const [editor, viewer] = [await team.account(), await team.account()];
  await Promise.all([grant(ns, "edit", editor.user), grant(ns, "view", viewer.user)]);
  const refusal = async (url: string) => (await page.request.post(url, { data: { to, path: "/", local_port: null } })).json();

  await team.open(page, ns.detailPath("pods", "web"), editor);
  await button(port(page, "http"), "Forward").click();
  await expect(page.getByRole("textbox", { name: "Command" })).toHaveValue(`kubectl --context=main -n ${ns.name} port-forward pods/web 8080:8080`);
  expect(await refusal(team.kubridge.url("/api/start-forward"))).toMatchObject({ kind: "Forbidden" });
  await close(page);
  await button(port(page, "http"), "Test").click();
  await expect(result(page)).toContainText("HTTP 200 OK");

  await team.open(page, ns.detailPath("pods", "web"), viewer);
  await expect(button(port(page, "http"), "Test")).toBeDisabled();
  expect(await refusal(team.kubridge.url("/api/test-port"))).toMatchObject({ kind: "Forbidden" });

  const readOnly = await startKubridge({ flags: ["--read-only"] });
  await readOnly.open(page, ns.detailPath("pods", "web"));
  await expect(button(port(page, "http"), "Forward")).toBeDisabled();
  for (const call of ["test-port", "start-forward"]) expect(await refusal(readOnly.url(`/api/${call}`))).toMatchObject({ kind: "ReadOnly" });
});
