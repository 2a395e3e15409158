// Every flag, variable and configuration key in the manual of release 4da344d has the effect that it had then. A row
// changes only together with an upgrade step in docs/changelog.md.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Json, type Kubridge, kubeconfig } from "../harness";
import { certificate, http2 } from "../harness/certificate";
import { freePort } from "../harness/daemon";
import { expect, test } from "../harness/hosting";
import { SITE } from "../harness/identity-provider";
import { BINARY, type Launch } from "../harness/kubridge";
import { IdentityProvider, Team } from "../harness/team";
import { Visitor } from "../release/visitor";

type Values = Record<string, string | number | true | string[]>;
/** A setting's value, and the check of its effect on a console that a visitor is signed in to. */
type Setting = [value: Values[string], check: (kubridge: Kubridge, visitor: Visitor) => unknown];

function write(folder: string, name: string, content: string): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const WAYS: Record<string, (values: Values, folder: string) => Partial<Launch>> = {
  flag: (values) => ({
    flags: Object.entries(values).flatMap(([name, value]) => (value === true ? `--${name}` : [value].flat().flatMap((one) => [`--${name}`, `${one}`]))),
  }),
  variable: (values) => ({
    env: Object.fromEntries(Object.entries(values).map(([name, value]) => [`KUBRIDGE_${name.toUpperCase().replaceAll("-", "_")}`, String(value)])),
  }),
  "key of the file": (values, folder) => ({ env: { KUBRIDGE_CONFIG: write(folder, "config.yaml", JSON.stringify(values)) } }),
};

const info = (visitor: Visitor): Promise<Json> => visitor.call("console");

test("each setting works as a flag, as a variable and as a key of the file", async ({ bare, startKubridge, startPostgres }, testInfo) => {
  const postgres = await startPostgres();
  for (const [index, [way, give]] of Object.entries(WAYS).entries()) {
    const folder = testInfo.outputPath(`${index}`);
    mkdirSync(folder);
    await postgres.rows("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    const [{ cert, key }, port] = [certificate(folder, "console"), await freePort()];
    const start = (values: Values, basePath = "") => startKubridge({ onlyFlags: true, basePath, ...give(values, folder) });
    const status = async (kubridge: Kubridge, path: string, headers = {}) => (await http2(kubridge.origin + path, headers)).status;

    const settings: Record<string, Setting> = {
      kubeconfig: [
        write(folder, "kubeconfig", kubeconfig([{ ...bare.admin, id: "mine" }])),
        async (_, visitor) => expect((await info(visitor)).default_cluster).toBe("mine"),
      ],
      listen: [`127.0.0.1:${port}`, ({ origin }) => expect(origin).toBe(`https://127.0.0.1:${port}`)],
      "data-dir": [join(folder, "data"), () => expect(existsSync(join(folder, "data/secret.key"))).toBe(true)],
      "database-url": [postgres.url, async () => expect(await postgres.rows("SELECT name FROM settings")).toContain("key-check")],
      "show-devices": [true, async (_, visitor) => expect((await visitor.call("menu")).shown["/devices"]).toBe(true)],
      "base-path": ["/k8s", ({ signInUrl }) => expect(new URL(signInUrl).pathname).toBe("/k8s/")],
      "frame-ancestors": [
        ["https://portal.example.test", "https://*.example.test"],
        async (kubridge, { client }) => {
          const policy = (await client.get(kubridge.url("/"))).headers()["content-security-policy"];
          expect(/frame-ancestors[^;]*/.exec(policy)![0]).toContain("https://portal.example.test https://*.example.test");
        },
      ],
      "allowed-hosts": [
        ["a.example.test", "b.example.test"],
        async (kubridge) => {
          const replies = ["a", "b", "c"].map((host) => status(kubridge, "/k8s/", { ":authority": `${host}.example.test` }));
          expect(await Promise.all(replies)).toEqual([200, 200, 403]);
        },
      ],
      "read-only": [true, async (_, visitor) => expect((await info(visitor)).read_only).toBe(true)],
      "tls-cert": [cert, async ({ origin }) => expect((await http2(`${origin}/healthz`)).shown).toBe("console")],
      "tls-key": [key, async (kubridge) => expect(await status(kubridge, "/healthz")).toBe(200)],
      "log-format": ["json", (kubridge) => expect.poll(() => kubridge.output).toMatch(/^{"timestamp":"[^"]+","level":"INFO"/m)],
      "log-requests": [
        true,
        async (kubridge) => {
          const line = /^.*"\/k8s\/api\/console".*\n/m;
          await expect.poll(() => kubridge.output).toMatch(line);
          const fields = { message: "request", method: "POST", status: 200, ms: expect.any(Number), version: "HTTP/1.1", peer: "127.0.0.1", target: "kubridge::request" };
          expect(JSON.parse(line.exec(kubridge.output)![0])).toMatchObject(fields);
        },
      ],
      // The last row, as it ends the console.
      "shutdown-delay": [
        600,
        async (kubridge) => {
          process.kill(kubridge.pid, "SIGTERM");
          await expect.poll(() => status(kubridge, "/readyz")).toBe(503);
          expect(await status(kubridge, "/healthz")).toBe(200);
          expect(await kubridge.stop("SIGTERM")).toBe(0);
        },
      ],
    };
    const values = Object.fromEntries(Object.entries(settings).map(([name, [value]]) => [name, value]));
    const kubridge = await start({ ...values, "shutdown-timeout": 0 }, "/k8s");
    const visitor = await Visitor.of(kubridge);
    await visitor.client.get(kubridge.signInUrl);
    for (const [name, [, check]] of Object.entries(settings)) await test.step(`${name} as a ${way}`, () => check(kubridge, visitor));

    // These two show that they are read by refusing a wrong value.
    await expect(start({ ...values, "key-file": write(folder, "other.key", "k".repeat(32)) }), way).rejects.toThrow(/another key than .*other\.key/);
    await expect(start({ ...values, "shutdown-timeout": "soon" }), way).rejects.toThrow(/soon|shutdown-timeout/);
  }
});

test("a switch in the file takes each of its words, and the data folder has its default", async ({ startKubridge }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  for (const [word, on] of Object.entries({ true: true, false: false, yes: true, no: false, on: true, off: false })) {
    const config = write(outputDir, "config.yaml", `read-only: ${word}\nlisten: 0\n`);
    const kubridge = await startKubridge({ onlyFlags: true, basePath: "", flags: ["--config", config] });
    const visitor = await Visitor.of(kubridge);
    await visitor.client.get(kubridge.signInUrl);
    expect((await info(visitor)).read_only, word).toBe(on);
    expect(existsSync(join(kubridge.folder, ".local/share/kubridge/kubridge.db")), "the default data folder").toBe(true);
  }
});

test("the flags that have no variable do their one thing", async ({ startKubridge }, testInfo) => {
  const run = (...words: string[]): string => execFileSync(BINARY, words, { env: {}, encoding: "utf8", stdio: "pipe" });
  for (const shell of ["bash", "zsh", "fish", "powershell"]) expect(run("--completions", shell)).toContain("read-only");

  const dataDir = testInfo.outputPath("data");
  const flags: string[] = [];
  const personal = await startKubridge({ dataDir, flags });
  const owner = await Visitor.of(personal);
  await owner.client.get(personal.signInUrl);
  for (const [more, status] of [[[], 200], [["--sign-out"], 401]] as const) {
    await personal.stop();
    flags.push(...more);
    await personal.start();
    expect((await owner.client.post(personal.url("/api/console"), { data: {} })).status()).toBe(status);
  }

  const { kubridge } = await Team.start(startKubridge, undefined, { dataDir });
  const printed = run("--config", write(dataDir, "team.yaml", "sign-in:\n  local:\n"), "--data-dir", dataDir, "--reset-password", "admin");
  const password = /one-time password (\w+)/.exec(printed)?.[1];
  expect(await (await Visitor.of(kubridge)).post("/sign-in/password", { name: "admin", password })).toBe("NeedsNewPassword");
});

test("each key of sign-in has its effect", async ({ startKubridge }, testInfo) => {
  const folder = testInfo.outputPath("files");
  mkdirSync(folder);
  const authority = certificate(folder, "authority");
  const provider = await IdentityProvider.start({ tls: certificate(folder, "provider", authority, SITE) });
  try {
    const port = await freePort();
    const [address, redirect] = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
    const signIn = {
      local: { prefix: "own:" },
      oidc: {
        ...provider.config,
        prefix: "",
        "client-secret-file": write(folder, "secret", provider.env.KUBRIDGE_OIDC_CLIENT_SECRET),
        "username-claim": "nickname",
        "groups-claim": "realm_access.roles",
        scopes: ["email"],
        "redirect-url": `${redirect}/sign-in/oidc/callback`,
        "ca-file": authority.cert,
      },
      proxy: { prefix: "gate:", addresses: ["127.0.0.0/8"], "user-header": "X-User", "groups-header": "X-Groups", "sign-out-url": "/oauth2/sign_out" },
      administrators: { users: ["gate:ada"], groups: ["platform"] },
      lifetime: "90m",
      "groups-lifetime": "1s",
      "trusted-proxies": ["127.0.0.1"],
    };
    const config = write(folder, "config.yaml", JSON.stringify({ listen: port, "sign-in": signIn }));
    const kubridge = await startKubridge({ onlyFlags: true, basePath: "", flags: ["--config", config] });
    provider.allow(redirect);
    const ada = await Visitor.of(kubridge, { "X-User": "ada", "X-Groups": "ops, qa", "X-Forwarded-For": "192.0.2.7" });
    expect(await ada.user()).toMatchObject({ name: "gate:ada", groups: ["gate:ops", "gate:qa"], administrator: true });
    const limits = { clusters: [], namespaces: [], actions: ["restart-workload"] };
    const pipeline = await Visitor.of(kubridge, { "Kb-Access-Key": await ada.call("create-access-key", { key: { name: "ci", days: 1, limits } }) });
    const [record] = (await ada.call("account")).account.sign_ins;
    expect([record.address, Date.parse(record.expires) - Date.parse(record.created)]).toEqual(["192.0.2.7", 90 * 60_000]);
    expect(await ada.call("sign-out")).toBe("/oauth2/sign_out");

    const { client } = await Visitor.of(kubridge);
    expect(await (await client.post(`${address}/sign-in/methods`, { data: {} })).json()).toMatchObject({ local: "own:", oidc: "Test ID" });
    const asked = new URL((await client.get(`${address}/sign-in/oidc`, { maxRedirects: 0 })).headers().location).searchParams;
    expect(Object.fromEntries(asked)).toMatchObject({ client_id: "kubridge", scope: "openid email", redirect_uri: signIn.oidc["redirect-url"] });
    provider.idTokenClaims = { nickname: "grace", realm_access: { roles: ["platform"] } };
    await client.post((await client.get(`${redirect}/sign-in/oidc`)).url(), { form: { login: "person-1" } });
    const { user } = await (await client.post(`${redirect}/api/console`, { data: {} })).json();
    expect(user).toMatchObject({ name: "grace", groups: ["platform"], administrator: true });

    await expect.poll(async () => (await pipeline.post("/api/cd.kuboard.cn/v4/restart-workload")).code, "a key whose owner's groups are too old").toBe(401);
  } finally {
    provider.close();
  }
});
