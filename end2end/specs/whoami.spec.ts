// A kubeconfig means what it means to kubectl: the same user, the same proxy and the same compression.

import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer, request as forward } from "node:https";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { type Cluster, type Json, type Kubridge, expect, test as base, warning } from "../harness";
import { certificate } from "../harness/certificate";
import { ForwardProxy } from "../harness/forward-proxy";
import { Listener } from "../harness/relay";
import { importingFile } from "../harness/settings";
import { newCookie, streamUrl } from "../harness/usage";
import { TcpProxy } from "../harness/tcp-proxy";

type Env = Record<string, string>;
/** A context's name, and what its entries hold beyond a server that is trusted and the viewer's token. */
type Entries = Record<string, { cluster?: Json; user?: Json }>;

const REFUSED = "refused";
const EXEC = "client.authentication.k8s.io/v1";

const test = base.extend<{ closeLater: (open: { close(): void }) => void }>({
  closeLater: async ({}, use) => {
    const all: { close(): void }[] = [];
    await use((open) => all.push(open));
    for (const open of all) open.close();
  },
});

function save(name: string, content: string | Buffer): string {
  const file = test.info().outputPath(name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode: 0o700 });
  return file;
}

const pki = (cluster: Cluster, name: string) => join(cluster.folder, "pki", name);
const tokenOf = (cluster: Cluster, user: string) => new RegExp(`^(\\w+),${user},`, "m").exec(readFileSync(pki(cluster, "tokens.csv"), "utf8"))![1];

function config(cluster: Cluster, entries: Entries): Json {
  const trusted = { server: cluster.admin.server, "certificate-authority-data": readFileSync(cluster.admin.authority, "base64") };
  const all = Object.entries(entries);
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: all.map(([name, entry]) => ({ name, cluster: { ...trusted, ...entry.cluster } })),
    users: all.map(([name, { user }]) => ({ name, user: user ?? { token: tokenOf(cluster, "viewer") } })),
    contexts: all.map(([name]) => ({ name, context: { cluster: name, user: name } })),
  };
}

/** With the environment that a test's console has. It gives `REFUSED` for any failure. */
function kubectl(words: string[], env: Env, wrapper: string[] = []): Promise<string> {
  const [program, ...rest] = [...wrapper, "kubectl", ...words];
  const options = { env: { PATH: process.env.PATH, HOME: test.info().outputDir, ...env }, maxBuffer: 1 << 28 };
  return new Promise((resolve) => execFile(program, rest, options, (error, output) => resolve(error ? REFUSED : output)).stdin!.end());
}

const whoami = (context: string, env: Env, wrapper?: string[]) =>
  kubectl(["--context", context, "auth", "whoami", "-o", "jsonpath={.status.userInfo.username}"], env, wrapper);

/** What a server function gives, which may be an error. */
async function post(kubridge: Kubridge, name: string, data: Json): Promise<Json> {
  const headers = { cookie: await newCookie(kubridge), "content-type": "application/json" };
  return (await fetch(kubridge.url(`/api/${name}`), { method: "POST", headers, body: JSON.stringify(data) })).json();
}

const identity = async (kubridge: Kubridge, id: string) => (await post(kubridge, "check-cluster", { id })).identity ?? REFUSED;
const refusal = async (kubridge: Kubridge, id: string) => JSON.stringify(await post(kubridge, "check-cluster", { id }));
const importedIdentity = async (kubridge: Kubridge, text: string, context: string) =>
  (await post(kubridge, "check-credential", { id: "", offer: { Kubeconfig: { text, context } } })).identity ?? REFUSED;

/** Opens a live list, and gives the function that waits until it has so many rows. */
async function follow(kubridge: Kubridge, query: Json): Promise<(total: number) => Promise<void>> {
  const reply = await fetch(streamUrl(kubridge, [{ List: query }]), { headers: { cookie: await newCookie(kubridge) } });
  const reader = reply.body!.pipeThrough(new TextDecoderStream()).getReader();
  let heard = "";
  return async (total) => {
    while (!new RegExp(`"total":${total}\\D`).test(heard)) {
      const { done, value } = await reader.read();
      if (done) throw new Error(`the list ended before it had ${total} rows: ${heard}`);
      heard += value;
    }
  };
}

/** The same question about each name, one at a time. */
async function answers(names: string[], ask: (name: string) => string | Promise<string>): Promise<Record<string, string>> {
  const all: Record<string, string> = {};
  for (const name of names) all[name] = await ask(name);
  return all;
}

/** A command's wrapper, under which `file` is mounted at `place` and cannot be written. */
const mounting = (file: string, place: string) => ["unshare", "--mount", "sh", "-c", 'mount --bind -o ro "$0" "$1" && shift && exec "$@"', file, place];

/** openssl 3.2 and later write version 3 unless they are told otherwise, and earlier ones do not know that flag. */
function versionOneCertificate(cluster: Cluster, name: string): Json {
  const [key, cert] = [save(`${name}.key`, ""), save(`${name}.crt`, "")];
  const openssl = (...words: string[]) => execFileSync("openssl", words, { stdio: "pipe", encoding: "utf8" });
  const old = /^OpenSSL 3\.[01]\./.test(openssl("version"));
  const signer = ["-CA", pki(cluster, "ca.crt"), "-CAkey", pki(cluster, "ca.key"), "-config", save("empty.cnf", "")];
  openssl("req", old ? "-x509" : "-x509v1", "-newkey", "rsa:2048", "-nodes", "-subj", `/CN=${name}`, "-keyout", key, "-out", cert, ...signer);
  expect(openssl("x509", "-text", "-in", cert)).toContain("Version: 1 ");
  return { "client-certificate-data": readFileSync(cert, "base64"), "client-key-data": readFileSync(key, "base64") };
}

test("each context acts as the user that kubectl acts as, found or imported", async ({ bare, closeLater, startKubridge }) => {
  const [admin, viewer, editor] = ["admin", "viewer", "editor"].map((user) => tokenOf(bare, user));
  const ran = test.info().outputPath("ran");
  const reply = (status: Json) => JSON.stringify({ apiVersion: EXEC, kind: "ExecCredential", status });
  const plugin = (script: string) => ({ apiVersion: EXEC, interactiveMode: "Never", command: "sh", args: ["-c", script] });
  const exec = plugin(`touch '${ran}'; echo '${reply({ token: admin })}'`);
  const provider = { name: "oidc", config: { "idp-issuer-url": bare.admin.server, "client-id": "none" } };
  save("first/viewer", `${viewer}\n`);
  save("first/blank", "\n");
  save("first/bin/login", `#!/bin/sh\necho '${reply({ token: editor })}'`);
  const authority = { cert: pki(bare, "ca.crt"), key: pki(bare, "ca.key") };
  const issued = certificate(test.info().outputPath("first"), "certified", authority);
  const [chain, key] = [issued.cert, issued.key].map((file) => readFileSync(file, "utf8"));
  const certified = { "client-certificate-data": btoa(chain), "client-key-data": btoa(key) };
  // Like `kubectl proxy`, it gives the editor's token to a request that has none.
  const plain = new Listener(createServer((request, response) => {
    const headers = { authorization: `Bearer ${editor}`, ...request.headers };
    request.pipe(forward(bare.admin.server + request.url, { method: request.method, headers, ca: readFileSync(authority.cert) }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
    }));
  }));
  closeLater(plain);
  await plain.listen();

  // An import refuses plugins, files, disguises and plain HTTP, so `inline` marks the rows that it must agree on.
  const rows: Record<string, Entries[string] & { is: string; inline?: true }> = {
    "token": { is: "viewer", inline: true },
    "token and exec": { user: { token: viewer, exec }, is: "viewer" },
    "token and tokenFile": { user: { token: admin, tokenFile: "viewer" }, is: "viewer" },
    "token and a missing tokenFile": { user: { token: viewer, tokenFile: "missing" }, is: "viewer" },
    "token and a blank tokenFile": { user: { token: viewer, tokenFile: "blank" }, is: "viewer" },
    "token and oidc": { user: { token: viewer, "auth-provider": provider }, is: "viewer" },
    "token and password": { user: { token: admin, username: "viewer", password: "secret" }, is: REFUSED, inline: true },
    "token and certificate": { user: { token: admin, ...certified }, is: "certified", inline: true },
    "token and a key alone": { user: { token: viewer, "client-key": "certified.key" }, is: "viewer" },
    "tokenFile with a newline": { user: { tokenFile: "viewer" }, is: "viewer" },
    "tokenFile and exec": { user: { tokenFile: "viewer", exec }, is: "viewer" },
    "a missing tokenFile and exec": { user: { tokenFile: "missing", exec }, is: REFUSED },
    "password and exec": { user: { username: "viewer", password: "secret", exec }, is: REFUSED },
    "certificate and exec": { user: { ...certified, exec }, is: "certified" },
    "certificate in files": { user: { "client-certificate": "certified.crt", "client-key": "certified.key" }, is: "certified" },
    "certificate twice": { user: { ...certified, "client-certificate": "certified.crt" }, is: REFUSED },
    "certificate in folded base64": { user: { ...certified, "client-key-data": btoa(key).replace(/.{64}/g, "$&\n") }, is: "certified", inline: true },
    "certificate of version 1": { user: versionOneCertificate(bare, "microk8s"), is: "microk8s", inline: true },
    "exec beside the file": { user: { token: "", exec: { ...exec, command: "./bin/login", args: null, env: null } }, is: "editor" },
    "exec with a variable": { user: { exec: { ...plugin('echo "$REPLY"'), env: [{ name: "REPLY", value: reply({ token: editor }) }] } }, is: "editor" },
    "exec with a certificate": { user: { exec: plugin(`cat '${save("reply", reply({ clientCertificateData: chain, clientKeyData: key }))}'`) }, is: "certified" },
    "exec and oidc": { user: { exec, "auth-provider": provider }, is: REFUSED },
    "a provider that kubectl dropped": { user: { "auth-provider": { name: "gcp", config: { "id-token": admin } } }, is: REFUSED },
    "a provider with a null config": { user: { "auth-provider": { name: "oidc", config: null } }, is: REFUSED },
    "empty fields": {
      cluster: { "certificate-authority": "", "proxy-url": "", "tls-server-name": "", extensions: null },
      user: { token: viewer, tokenFile: "", username: "", password: "", as: "", "as-user-extra": {}, "client-certificate-data": "", exec: null },
      is: "viewer",
      inline: true,
    },
    "as": { user: { token: admin, as: "someone", "as-groups": ["some"] }, is: "someone" },
    "as-groups alone": { user: { token: admin, "as-groups": ["some"] }, is: REFUSED },
    "insecure": { cluster: { "insecure-skip-tls-verify": true, "certificate-authority-data": null }, is: "viewer", inline: true },
    "insecure with an authority": { cluster: { "insecure-skip-tls-verify": true }, is: REFUSED, inline: true },
    "plain HTTP": { cluster: { server: `http://127.0.0.1:${plain.port}` }, user: { token: admin }, is: "editor" },
    "no scheme": { cluster: { server: `127.0.0.1:${plain.port}`, "certificate-authority-data": null }, user: { token: admin }, is: "editor" },
    "a user in two files": { user: { token: viewer }, is: "viewer", inline: true },
    "a user in a later document and in the second file": { is: "viewer" },
    "a user in the second file": { user: { tokenFile: "viewer" }, is: "editor" },
  };
  const first = config(bare, rows);
  const later = { users: [{ name: first.users.at(-2).name, user: { token: admin } }] };
  const second = { users: [...first.users.splice(-2), { name: "a user in two files", user: { tokenFile: save("admin", admin) } }] };
  save("second/viewer", editor);
  first.contexts.push({ name: "no cluster", context: { user: "token" } }, { name: "nothing", context: null });
  const joined = [first, later].map((document) => JSON.stringify(document)).join("\n---\n");
  const env = { KUBECONFIG: [save("first/config", `---\n${joined}`), save("second/config", JSON.stringify(second))].join(delimiter) };
  const kubridge = await startKubridge({ contexts: [], env });

  const names = Object.keys(rows);
  const byKubectl = await answers(names, (name) => whoami(name, env));
  expect(byKubectl).toEqual(await answers(names, (name) => rows[name].is));
  expect(await answers(names, (name) => identity(kubridge, name))).toEqual(byKubectl);
  expect(await answers(names, (name) => importedIdentity(kubridge, JSON.stringify(first), name))).toEqual(
    await answers(names, (name) => (rows[name].inline ? byKubectl[name] : REFUSED)),
  );
  expect(existsSync(ran), "a plugin that loses is not run").toBe(false);
  expect(await refusal(kubridge, "no cluster")).toContain("names no cluster");
  expect(await refusal(kubridge, "a missing tokenFile and exec")).toContain("missing cannot be read");

  const rotated = "token and tokenFile";
  save("first/viewer", ` ${editor}\r\n`);
  expect([await whoami(rotated, env), await identity(kubridge, rotated)]).toEqual(["editor", "editor"]);
  rmSync(test.info().outputPath("first/viewer"));
  expect(await identity(kubridge, rotated), "the last token holds while its file is being replaced").toBe("editor");
  expect(kubridge.output).not.toMatch(new RegExp([admin, viewer, editor].join("|")));
});

test("each server is reached through the proxy that kubectl takes, found or imported", async ({ bare, closeLater, startKubridge }) => {
  const proxies = {
    http: await ForwardProxy.start(bare, "http"),
    guarded: await ForwardProxy.start(bare, "http", "me:p@ss"),
    https: await ForwardProxy.start(bare, "https"),
    socks: await ForwardProxy.start(bare, "socks5", "me:p@ss"),
  };
  for (const proxy of Object.values(proxies)) closeLater(proxy.listener);
  const { http, guarded, https, socks } = proxies;
  const { port } = new URL(bare.admin.server);
  // To Go this is no loopback address, and to Linux it is this machine.
  const ADDRESS = "0.0.0.0";
  const hosts = save("hosts", "127.0.0.1 localhost corp.test api.corp.test othercorp.test named.corp.test\n");
  const wrapper = mounting(hosts, "/etc/hosts");

  /** The variables, and for each host the way that it takes. `proxy-url` is set for the hosts of the third part. */
  const table: [Env, Record<string, keyof typeof proxies | "direct" | typeof REFUSED>, Env?][] = [
    [{ HTTPS_PROXY: http.url }, { "127.0.0.1": "direct", localhost: "direct", "corp.test": "http", [ADDRESS]: "http" }],
    [{ HTTPS_PROXY: http.address, NO_PROXY: "corp.test," }, { "corp.test": "direct", "api.corp.test": "direct", "othercorp.test": "http" }],
    [{ https_proxy: guarded.url, no_proxy: " .CORP.test , 0.0.0.0/8" }, { "corp.test": "guarded", "api.corp.test": "direct", [ADDRESS]: "direct" }],
    [
      { HTTPS_PROXY: https.url, NO_PROXY: `*.corp.test:${port},othercorp.test:1,${ADDRESS}:1,127.0.0.0/8` },
      { "corp.test": "https", "api.corp.test": "direct", "othercorp.test": "https", [ADDRESS]: "https" },
    ],
    [{ HTTPS_PROXY: socks.url, https_proxy: http.url, NO_PROXY: ADDRESS, no_proxy: "corp.test" }, { "corp.test": "socks", [ADDRESS]: "direct" }],
    [{ HTTP_PROXY: http.url, ALL_PROXY: http.url, HTTPS_PROXY: "" }, { "corp.test": "direct" }],
    [
      { HTTPS_PROXY: http.url, NO_PROXY: "a.test,*" },
      { "corp.test": "direct", "named.corp.test": "guarded", "127.0.0.1": "https", "api.corp.test": "socks", "othercorp.test": REFUSED },
      { "named.corp.test": guarded.url, "127.0.0.1": https.url, "api.corp.test": socks.url, "othercorp.test": http.address },
    ],
  ];
  for (const [variables, expected, named = {}] of table) {
    const names = Object.keys(expected);
    const cluster = (host: string) => ({ server: `https://${host}:${port}`, "tls-server-name": "localhost", "proxy-url": named[host] });
    const file = JSON.stringify(config(bare, Object.fromEntries(names.map((host) => [host, { cluster: cluster(host) }]))));
    const env = { ...variables, KUBECONFIG: save("config", file) };
    /** Whoever asks is gone afterwards, so that no late connection counts for the next. */
    const ways = async (ask: (host: string) => Promise<string>, asker?: Kubridge) => {
      for (const proxy of Object.values(proxies)) proxy.hosts.clear();
      const users = await answers(names, ask);
      await asker?.stop();
      for (const proxy of Object.values(proxies)) proxy.listener.cut();
      const used = (host: string) => Object.entries(proxies).flatMap(([name, proxy]) => (proxy.hosts.has(host) ? [name] : []));
      return answers(names, (host) => (users[host] === "viewer" ? used(host).join() || "direct" : users[host]));
    };
    const about = JSON.stringify(variables);
    expect(await ways((host) => whoami(host, env, wrapper)), `kubectl with ${about}`).toEqual(expected);
    const kubridge = await startKubridge({ contexts: [], env, wrapper });
    expect(await ways((host) => identity(kubridge, host), kubridge), `found with ${about}`).toEqual(expected);
    await kubridge.start();
    expect(await ways((host) => importedIdentity(kubridge, file, host), kubridge), `imported with ${about}`).toEqual(expected);
  }
});

test("a failure through a proxy names the proxy, and not its password", async ({ bare, closeLater, page, startKubridge }) => {
  const [guarded, down] = [await ForwardProxy.start(bare, "http", "me:right"), await ForwardProxy.start(bare, "http")];
  for (const proxy of [guarded, down]) closeLater(proxy.listener);
  down.listener.refusing = true;
  const file = config(bare, {
    down: { cluster: { "proxy-url": down.url } },
    guarded: { cluster: { "proxy-url": `http://me:hunter2@${guarded.address}` } },
    untrusted: { cluster: { "proxy-url": guarded.url, "tls-server-name": "other.test" } },
  });
  const kubridge = await startKubridge({ contexts: [], env: { KUBECONFIG: save("config", JSON.stringify(file)) } });
  await kubridge.open(page, "/resources/pods?cluster=down");
  await expect(page.getByRole("alert")).toContainText(`goes through the proxy ${down.url}.`);
  const [turnedAway, untrusted] = [await refusal(kubridge, "guarded"), await refusal(kubridge, "untrusted")];
  expect(turnedAway).toContain(`proxy authorization required, through the proxy http://${guarded.address}`);
  expect(untrusted).toContain(`set tls-server-name. The connection goes through the proxy http://${guarded.address}.`);
  expect(turnedAway + kubridge.output).not.toContain("hunter2");
});

test("kubectl's OIDC login survives the console's, though a refresh token works only once", async ({ bareNs: ns, closeLater, startKubridge }) => {
  const { cluster } = ns;
  // The API server takes a ServiceAccount's token, which is a JWT, where it would take the provider's.
  const { user } = await ns.user(["pods", "list"]);
  const name = JSON.parse(Buffer.from(user.token.split(".")[1], "base64url").toString()).sub;
  const expired = `e30.${Buffer.from('{"exp":1}').toString("base64url")}.expired`;
  let refreshes = 0;
  const tls = { cert: readFileSync(pki(cluster, "api.crt")), key: readFileSync(pki(cluster, "api.key")) };
  const provider = new Listener(createSecureServer(tls, (request, response) => {
    const send = (code: number, body: Json) => response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.method === "GET") return void send(200, { token_endpoint: `${issuer}/token` });
    void text(request).then((body) => {
      const form = new URLSearchParams(body);
      if (form.get("client_id") !== "cli") send(401, { error: "invalid_client" });
      else if (form.get("refresh_token") !== `once-${refreshes}`) send(400, { error: "invalid_grant" });
      else send(200, { access_token: "unused", id_token: user.token, refresh_token: `once-${++refreshes}` });
    });
  }));
  closeLater(provider);
  await provider.listen();
  const issuer = `https://127.0.0.1:${provider.port}`;

  const login = (refresh: string) => `# Two clusters, one login
users:
- name: me
  user:
    auth-provider:
      name: oidc
      config:
        client-id: cli
        idp-issuer-url: ${issuer}/
        idp-certificate-authority: ${cluster.admin.authority}
        id-token: ${expired}
        refresh-token: ${refresh}
`;
  const contexts = ["a", "b"].map((name) => ({ name, context: { cluster: "it", user: "me" } }));
  const file = save("login", login("once-0"));
  const env = { KUBECONFIG: [save("config", JSON.stringify({ ...config(cluster, { it: {} }), contexts })), file].join(delimiter) };
  const expire = () => writeFileSync(file, readFileSync(file, "utf8").replace(user.token, expired));
  const both = async (wrapper?: string[]) => {
    const kubridge = await startKubridge({ contexts: [], env, wrapper });
    expect(await Promise.all(contexts.map(({ name }) => identity(kubridge, name)))).toEqual([name, name]);
    expect(kubridge.output).not.toMatch(/once-\d/);
  };

  await both();
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual([login("once-1").replace(expired, user.token), 0o700]);
  expire();
  expect([await whoami("a", env), refreshes], "kubectl renews what the console left").toEqual([name, 2]);
  expire();
  await both();
  expect(refreshes, "the console renews what kubectl left").toBe(3);
  expire();
  await both(mounting(file, file));
  expect(refreshes, "a file that cannot be written costs no second refresh").toBe(4);

  const spent = await refusal(await startKubridge({ contexts: [], env }), "a");
  expect(spent).toMatch(/could not be renewed.*invalid_grant/);
});

test("a list takes as few bytes as kubectl's, unless compression is disabled, and stays live", async ({ bareNs: ns, closeLater, startKubridge }) => {
  const tcpProxy = await TcpProxy.to(ns.cluster.admin.server);
  closeLater(tcpProxy);
  // No controller changes events, and a list of them starts no diagnosis, so nothing else travels while bytes are counted.
  const idle = (name: string) => {
    const made = warning(name, { apiVersion: "v1", kind: "ServiceAccount", name: "default", namespace: ns.name }, 1);
    const annotations = { random: randomBytes(4000).toString("base64"), repeated: "a setting\n".repeat(5000) };
    return { ...made, metadata: { ...made.metadata, annotations } };
  };
  await ns.apply(...Array.from({ length: 40 }, (_, index) => idle(`event-${index}`)));
  const entries = { gzip: { "disable-compression": false }, plain: { "disable-compression": true } };
  const file = (name: keyof typeof entries) => {
    const entry = { cluster: { server: tcpProxy.origin, ...entries[name] }, user: ns.cluster.admin.user };
    return JSON.stringify({ ...config(ns.cluster, { [name]: entry }), "current-context": name });
  };
  const counted = async (work: () => Promise<unknown>) => {
    const before = tcpProxy.received;
    await work();
    return tcpProxy.received - before;
  };

  const bytes = { gzip: 0, plain: 0 };
  for (const name of ["gzip", "plain"] as const) {
    const env = { KUBECONFIG: save(name, file(name)) };
    bytes[name] = await counted(() => kubectl(["get", "--raw", `/api/v1/namespaces/${ns.name}/events?resourceVersion=0`], env));
    const kubridge = await startKubridge({ contexts: [], env });
    await post(kubridge, "import-cluster", importingFile("imported", file(name)));
    const total = (await ns.names("events")).length;
    const lists: Awaited<ReturnType<typeof follow>>[] = [];
    for (const cluster of [name, "imported"]) {
      const query = { clusters: [cluster], namespaces: [ns.name] };
      // Discovery is no part of the list.
      await (await follow(kubridge, { ...query, resource: "podtemplates" }))(0);
      const own = await counted(async () => {
        lists.unshift(await follow(kubridge, { ...query, resource: "events" }));
        await lists[0](total);
      });
      expect(own / bytes[name], `${cluster}, against kubectl with ${name}`).toBeGreaterThan(0.9);
      expect(own / bytes[name], `${cluster}, against kubectl with ${name}`).toBeLessThan(1.2);
    }
    await ns.apply(idle(`after-${name}`));
    for (const reaches of lists) await reaches(total + 1);
    await kubridge.stop();
  }
  expect(bytes.plain).toBeGreaterThan(5 * bytes.gzip);
});
