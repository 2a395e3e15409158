import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type Json, type Kubridge, expect, idleDaemonSet, test } from "../harness";
import { certificate, http2, openHttp2 } from "../harness/certificate";
import { BusyboxPod } from "../harness/containers";
import { DAEMON_SETS, rowNames } from "../harness/page";

test.use({ ignoreHTTPSErrors: true });
test.beforeEach(({}, { outputDir }) => void mkdirSync(outputDir, { recursive: true }));

/** Throws if a line of the log is not JSON. The printed URL is not part of the log. */
function logOf(kubridge: Kubridge): Json[] {
  const lines = kubridge.output.split("\n").slice(0, -1);
  return lines.filter((line) => !line.startsWith("Kubridge is ready")).map((line) => JSON.parse(line));
}

test("over HTTP/2, streams, terminals and the guards work, and a stop lets an upload finish", async ({
  ns, page, context, startKubridge,
}, { outputDir }) => {
  const { cert, key } = certificate(outputDir, "first");
  const flags = ["--tls-cert", cert, "--tls-key", key, "--log-format=json", "--log-requests"];
  const [kubridge, box] = await Promise.all([
    startKubridge({ flags: [...flags, "--shutdown-delay=600", "--shutdown-timeout=60"] }),
    BusyboxPod.start(ns),
  ]);
  const metrics = async () => (await http2(`${kubridge.origin}/metrics`)).body;

  await kubridge.open(page, ns.listPath(DAEMON_SETS));
  await ns.apply(idleDaemonSet("agent"));
  await expect(rowNames(page)).toHaveText(["agent"]);
  // More than the six connections that HTTP/1.1 would allow, none of them turned to polling.
  await page.evaluate((url) => void Object.assign(window, { held: [...Array(8).keys()].map(() => new EventSource(url)) }), kubridge.url("/api/stream"));
  await expect.poll(metrics).toContain("kubridge_live_streams 9\n");

  await page.goto(kubridge.url(box.page("terminal")));
  await expect(page.locator(".stream-status")).toContainText("Connected");
  await page.locator(".xterm-helper-textarea").pressSequentially("echo $((6 * 7)).\n");
  await expect(page.locator(".xterm-rows")).toContainText("42.");
  expect(logOf(kubridge)).toContainEqual(
    expect.objectContaining({ path: "/ops/k8s/api/terminal", method: "CONNECT", version: "HTTP/2.0", status: 200, peer: "127.0.0.1" }),
  );

  const [signIn] = await context.cookies();
  expect(signIn.secure).toBe(true);
  const cookie = `${signIn.name}=${signIn.value}`;
  const status = async (headers: Record<string, string>) => (await http2(kubridge.url(box.api("log")), headers)).status;
  expect(await status({ cookie, origin: kubridge.origin })).toBe(200);
  expect(await status({ cookie, origin: "https://127.0.0.1:1" })).toBe(403);
  expect(await status({ cookie, ":authority": "other.example.test" })).toBe(403);
  expect(await status({})).toBe(401);
  expect(await metrics()).toContain('kubridge_http_requests_total{class="container",code="403"} 2\n');
  expect(await metrics()).toContain('kubridge_http_request_duration_seconds_count{class="container"} 5\n');

  const upload = openHttp2(kubridge.url(box.api("file", { path: "/tmp/late", size: "10" })), { cookie, ":method": "PUT" });
  upload.stream.write("early");
  await expect.poll(() => box.sh("ls -A /tmp")).toContain(".kubridge.");
  process.kill(kubridge.pid, "SIGTERM");
  await expect.poll(() => http2(`${kubridge.origin}/readyz`)).toMatchObject({ status: 503, body: "shutting down\n" });
  expect(await status({ cookie })).toBe(200);
  // The second signal ends the delay.
  const stopped = kubridge.stop("SIGTERM");
  await expect.poll(() => status({ cookie }).catch((error: Error) => error.message)).toContain("ECONNREFUSED");
  upload.stream.end(" late");
  expect((await upload.reply).status).toBe(204);
  expect(await stopped).toBe(0);
  expect(await box.sh("cat /tmp/late")).toBe("early late");

  const log = JSON.stringify(logOf(kubridge));
  expect(log).not.toContain("gave up");
  for (const secret of [new URL(kubridge.signInUrl).searchParams.get("token")!, signIn.value]) expect(log).not.toContain(secret);
});

test("a renewed certificate is taken up, and one that cannot be used is named", async ({ startKubridge }, { outputDir }) => {
  const [{ cert, key }, renewed] = ["first", "renewed"].map((name) => certificate(outputDir, name));
  const start = (...flags: string[]) => startKubridge({ flags });
  await expect(start("--tls-cert", cert)).rejects.toThrow("--tls-cert and --tls-key go together");
  await expect(start("--tls-cert", key, "--tls-key", cert)).rejects.toThrow("first.key holds no certificate");

  const kubridge = await start("--tls-cert", cert, "--tls-key", key);
  const shown = async () => (await http2(`${kubridge.origin}/healthz`)).shown;
  writeFileSync(cert, `\ufeff${readFileSync(renewed.cert, "utf8").replaceAll("\n", "\r\n")}`);
  await expect.poll(() => kubridge.output).toContain("is not that of the first certificate");
  expect(await shown()).toBe("first");
  copyFileSync(renewed.key, key);
  await expect.poll(shown).toBe("renewed");
});
