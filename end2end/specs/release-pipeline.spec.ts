// The CI/CD calls in the manual of release 4da344d get the replies that they got then. A reply may gain fields. A row
// changes only together with an upgrade step in docs/changelog.md.

import { type Json, type Overrides, deployment, expect, idleDaemonSet, statefulSet, test } from "../harness";
import { call } from "../harness/settings";

const API = "/api/cd.kuboard.cn/v4";
const TEXT = expect.stringMatching(/\w/);

const running = (...images: string[]): Overrides => ({ pod: { containers: images.map((image, index) => ({ name: `c${index}`, image })) } });
const changed = (from: string, to: string): Json => ({ code: 200, data: { images: [{ container: "c0", from, to }] } });
const failure = (code: number): Json => ({ code, message: TEXT });
const rollout = (outcome: string): Json => ({ rollout: { outcome, status: TEXT, causes: expect.any(Array) } });

test("each call gets the status and the fields that it got from the release", async ({ bareNs: ns, page, request, startApiProxy, startKubridge }) => {
  const proxy = await startApiProxy(ns.cluster);
  proxy.down();
  const [kubridge] = await Promise.all([
    startKubridge({ contexts: [{ ...ns.cluster.admin, id: "prod" }, { ...proxy.context, id: "down" }] }),
    ns.apply(
      idleDaemonSet("web", running("nginx:1.26", "nginx-exporter:1")),
      ...Object.entries({ exporter: ["nginx-exporter:1"], shop: ["reg.example.com/shop/web:4"], twice: ["nginx:1.2", "nginx:1.25"] }).map(
        ([name, images]) => deployment(name, { ...running(...images), spec: { replicas: 0 } }),
      ),
      deployment("paused", { ...running("nginx:1.26"), spec: { paused: true } }),
      deployment("late", { spec: { progressDeadlineSeconds: 1 } }),
      statefulSet("db"),
      statefulSet("raced"),
    ),
  ]);
  await kubridge.signIn(page);
  const makeKey = (...actions: string[]): Promise<string> =>
    call(page, kubridge, "create-access-key", { key: { name: "ci", days: 1, limits: { clusters: [], namespaces: [], actions } } });
  const [key, restartOnly] = [await makeKey("update-image-tag", "restart-workload"), await makeKey("restart-workload")];
  const workload = { cluster: "prod", kind: "daemonsets", namespace: ns.name, name: "web" };

  /** As `curl -d` sends it, which calls the JSON a form. */
  async function send(path: string, body: Json, { method = "POST", headers = { "Kb-Access-Key": key } }: Json = {}): Promise<Json> {
    const data = Buffer.from(JSON.stringify({ ...workload, ...body }));
    const response = await request.fetch(kubridge.url(`${API}/${path}`), { method, data, headers: { "content-type": "application/x-www-form-urlencoded", ...headers } });
    const reply = await response.json();
    expect(reply.code).toBe(response.status());
    return reply;
  }

  const update = (name: string, images: Json): Json => ({ kind: "deployments", name, images });
  const images = { nginx: "nginx:1.27" };
  const calls: [path: string, body: Json, reply: Json, options?: Json][] = [
    ["update-image-tag?dryRun=All", { images }, { code: 200, data: { ...workload, dryRun: true } }],
    ["update-image-tag", { images }, { code: 200, data: { ...workload, ...changed("nginx:1.26", "nginx:1.27").data, dryRun: false, generation: 2 } }],
    ["update-image-tag", { images }, { code: 200, data: { generation: 2 } }, { headers: { Authorization: `Bearer ${key}` } }],
    ["restart-workload", {}, { code: 200, data: { ...workload, dryRun: false, generation: 3, images: [] } }],
    ["update-image-tag", update("exporter", images), failure(400)],
    ["update-image-tag", { images: { ngin: "nginx:1.27" } }, failure(400)],
    [
      "update-image-tag",
      update("shop", { "reg.example.com/shop/": "reg.example.com/shop/web:5" }),
      changed("reg.example.com/shop/web:4", "reg.example.com/shop/web:5"),
    ],
    ["update-image-tag", update("twice", { "nginx:1.2": "nginx:1.27" }), changed("nginx:1.2", "nginx:1.27")],
    ["update-image-tag", { images: { nginx: "nginx:" } }, failure(400)],
    ["update-image-tag?dryrun=All", { images }, failure(400)],
    ["restart-workload", { kind: "deployments", name: "paused" }, failure(400)],
    ["restart-workload", {}, failure(401), { headers: {} }],
    ["update-image-tag", { images }, failure(403), { headers: { "Kb-Access-Key": restartOnly } }],
    ["restart-workload", { cluster: "nowhere" }, failure(404)],
    ["restart-workload", { name: "nobody" }, failure(404)],
    ["restart-workload", {}, failure(405), { method: "PUT" }],
    ["restart-workload", { name: "a".repeat(65_536) }, failure(413)],
    ["restart-workload", { cluster: "down" }, failure(502)],
    ...["wait", "wait=true", "wait=300", "wait=5m", "wait=1h"].map((wait): [string, Json, Json] => [`restart-workload?${wait}`, {}, { code: 200, data: rollout("complete") }]),
    ["update-image-tag?wait", update("paused", images), { ...failure(424), data: { ...rollout("held"), warning: TEXT } }],
  ];
  for (const [path, body, reply, options] of calls) {
    expect(await send(path, body, options), `${path} ${JSON.stringify(body).slice(0, 100)}`).toMatchObject(reply);
  }

  await test.step("waits that end badly, as no pod starts on this cluster", async () => {
    const replies = Promise.all([
      send("restart-workload?wait=1", { kind: "statefulsets", name: "db" }),
      send("restart-workload?wait", { kind: "deployments", name: "late" }),
      send("restart-workload?wait", { kind: "statefulsets", name: "raced" }),
    ]);
    await ns.kubectl("wait statefulset/raced --for=jsonpath={.metadata.generation}=2 --timeout=60s");
    await ns.kubectl("set image statefulset/raced main=local.test/box:2");
    expect(await replies).toMatchObject([
      { ...failure(504), data: rollout("timed-out") },
      { ...failure(424), data: rollout("failed") },
      { ...failure(409), data: { rollout: { outcome: "superseded" } } },
    ]);
  });

  const operation = (operationId: string): Json => ({ post: { operationId } });
  expect(await (await request.get(kubridge.url(`${API}/openapi.json`))).json()).toMatchObject({
    openapi: expect.stringMatching(/^3\./),
    paths: { "/update-image-tag": operation("updateImageTag"), "/restart-workload": operation("restartWorkload") },
  });
});
