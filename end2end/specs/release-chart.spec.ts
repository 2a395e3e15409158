// Every chart value of release 4da344d has the effect that it had then. A row changes only together with an upgrade
// step in docs/changelog.md.

import { execFile } from "node:child_process";
import { copyFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Cluster, type Json, expect, test } from "../harness";
import { DEPLOY } from "../harness/chart";
import { releaseFile } from "../release/stored-data";

const CHART = join(DEPLOY, "chart");
const DEFAULTS = releaseFile("4da344d", "deploy/values.yaml");

/** By kind. `CicdRole` is the second ClusterRole, and `null` stands for a kind that is not rendered. */
type Rendered = Record<string, Json>;
type Effect = [values: Json, rendered: Rendered];

const including = (...items: Json[]): Json => expect.arrayContaining(items.map((item) => expect.objectContaining(item)));
const podTemplate = (template: Json): Rendered => ({ Deployment: { spec: { template } } });
const podSpec = (spec: Json): Rendered => podTemplate({ spec });
const container = (fields: Json): Rendered => podSpec({ containers: [fields] });
const secretVolume = (secret: Json): Rendered => podSpec({ volumes: including({ secret: expect.objectContaining(secret) }) });
const unclaimed = (volume: Json): Rendered => ({ ...podSpec({ volumes: including(volume) }), PersistentVolumeClaim: null });
const rules = (...some: Json[]): Rendered => ({ ClusterRole: { rules: including(...some) } });
const config = (pattern: RegExp): Rendered => ({ ConfigMap: { data: { "config.yaml": expect.stringMatching(pattern) } } });
/** A value that goes into the pod as it is. */
const passed = (name: string, value: Json, place = podSpec): Effect => [
  { [name]: value },
  place({ [name]: Array.isArray(value) ? including(...value) : value }),
];

const annotations = { "example.test/note": "kept" };
const matchLabels = { "app.kubernetes.io/name": "kubridge", "app.kubernetes.io/instance": "kubridge" };
const image = { repository: "example.test/kubridge" };

/** Values that fit together. Each list is rendered once. */
const INSTALLS: Record<string, Effect[]> = {
  "the defaults": [
    [
      { image },
      container({ imagePullPolicy: "IfNotPresent", ports: including({ name: "web", containerPort: 8642 }), resources: { requests: { cpu: "100m", memory: "128Mi" } } }),
    ],
    [{}, podSpec({ serviceAccountName: "kubridge", securityContext: { runAsUser: 65532, fsGroup: 65532 } })],
    [{}, podTemplate({ metadata: { annotations: { "prometheus.io/scrape": "true" } } })],
    // An upgrade can change no selector, and must find the same key and the same claim.
    [{}, { Deployment: { metadata: { name: "kubridge" }, spec: { replicas: 1, selector: { matchLabels } } } }],
    [{}, { Secret: { metadata: { name: "kubridge-key" }, data: { key: expect.any(String) } } }],
    [{}, { PersistentVolumeClaim: { metadata: { name: "kubridge" }, spec: { resources: { requests: { storage: "2Gi" } } } } }],
    [{}, { Service: { metadata: { name: "kubridge" }, spec: { type: "ClusterIP", ports: including({ port: 80, targetPort: "web" }) } }, Ingress: null }],
    [{}, config(/log-format: json\nlog-requests: true\nshutdown-delay: 5\nshutdown-timeout: 20\nsign-in:\n {2}local: {}/)],
    [{}, { ...rules({ resources: ["users"], verbs: ["impersonate"] }, { resources: ["*"], verbs: ["list", "watch"] }), CicdRole: {} }],
  ],
  "replicas behind an ingress": [
    [
      { image: { ...image, tag: "7", pullPolicy: "Always", pullSecrets: [{ name: "pull" }] } },
      podSpec({ imagePullSecrets: [{ name: "pull" }], containers: [{ image: `${image.repository}:7`, imagePullPolicy: "Always" }] }),
    ],
    [{ replicas: 2 }, { Deployment: { spec: { replicas: 2 } } }],
    [
      { database: { existingSecret: "db", secretKey: "dsn" } },
      { ...container({ env: including({ name: "KUBRIDGE_DATABASE_URL", valueFrom: { secretKeyRef: { name: "db", key: "dsn" } } }) }), PersistentVolumeClaim: null },
    ],
    [{ key: { existingSecret: "own-key", secretKey: "k" } }, { ...secretVolume({ secretName: "own-key", items: including({ key: "k" }) }), Secret: null }],
    [{ tls: { existingSecret: "own-tls" } }, { ...secretVolume({ secretName: "own-tls" }), Service: { spec: { ports: including({ port: 443 }) } } }],
    [
      { config: { "base-path": "/k8s", "sign-in": { local: null, oidc: { issuer: "https://id.example.test", "client-id": "kubridge" }, "trusted-proxies": ["10.0.8.0/24"] } } },
      config(/^base-path: \/k8s\n.*sign-in:\n {2}oidc:.*10\.0\.8\.0\/24/s),
    ],
    [
      { ingress: { enabled: true, className: "nginx", host: "ops.example.test", tlsSecret: "ops-tls", annotations } },
      {
        Ingress: {
          metadata: { annotations },
          spec: { ingressClassName: "nginx", tls: [{ secretName: "ops-tls" }], rules: [{ host: "ops.example.test", http: { paths: [{ path: "/k8s" }] } }] },
        },
      },
    ],
    [{ serviceAccount: { annotations } }, { ServiceAccount: { metadata: { annotations } } }],
    [
      { rbac: { impersonate: { users: ["oidc:ada"], groups: ["oidc:ops"] }, alsoWatch: [{ apiGroups: ["cert-manager.io"], resources: ["*"] }], cicdRole: false } },
      { ...rules({ resources: ["users"], resourceNames: ["oidc:ada"] }, { resources: ["groups"], resourceNames: ["oidc:ops"] }, { apiGroups: ["cert-manager.io"] }), CicdRole: null },
    ],
  ],
  "a pod of one's own": [
    [
      { image, port: 9000 },
      container({ ports: including({ name: "web", containerPort: 9000 }), env: including({ name: "KUBRIDGE_LISTEN", value: "*:9000" }) }),
    ],
    [
      { service: { type: "NodePort", port: 8080, annotations } },
      { Service: { metadata: { annotations }, spec: { type: "NodePort", ports: including({ port: 8080 }) } } },
    ],
    [
      { persistence: { storageClass: "fast", size: "5Gi" } },
      { PersistentVolumeClaim: { spec: { storageClassName: "fast", resources: { requests: { storage: "5Gi" } } } } },
    ],
    [{ serviceAccount: { existing: "own" } }, { ...podSpec({ serviceAccountName: "own" }), ServiceAccount: null }],
    [{ rbac: { create: false } }, { ClusterRole: null, ClusterRoleBinding: null }],
    [{ podSecurityContext: { runAsUser: 1000 } }, podSpec({ securityContext: { runAsUser: 1000 } })],
    [{ podAnnotations: annotations, podLabels: { team: "ops" } }, podTemplate({ metadata: { annotations, labels: { team: "ops" } } })],
    passed("resources", { limits: { memory: "1Gi" } }, container),
    passed("env", [{ name: "KUBRIDGE_READ_ONLY", value: "true" }], container),
    passed("volumeMounts", [{ name: "extra", mountPath: "/extra" }], container),
    passed("volumes", [{ name: "extra", emptyDir: {} }]),
    passed("nodeSelector", { pool: "ops" }),
    passed("tolerations", [{ key: "ops", operator: "Exists" }]),
    passed("affinity", { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "zone" }] } }),
    passed("hostNetwork", true),
  ],
  "a claim of one's own": [[{ image, persistence: { existingClaim: "own" } }, unclaimed({ persistentVolumeClaim: { claimName: "own" } })]],
  "no volume": [[{ image, persistence: { enabled: false } }, unclaimed({ name: "data", emptyDir: {} })]],
};

async function expectEffects(cluster: Cluster, chart: string, effects: Effect[], flags: string[] = []): Promise<void> {
  const file = test.info().outputPath("values.json");
  writeFileSync(file, JSON.stringify(Object.assign({}, ...effects.map(([values]) => values))));
  const env = { PATH: process.env.PATH, HOME: test.info().outputDir };
  const { stdout } = await promisify(execFile)("helm", ["template", "kubridge", chart, "--namespace=default", ...flags, "--values", file], { env });
  // kubectl prints one object after another.
  const printed = await cluster.kubectl("create --dry-run=client --validate=false -o json -f -", stdout);
  const items: Json[] = printed.split(/^(?={)/m).map((object) => JSON.parse(object));
  const kindOf = ({ kind, rules }: Json): string => (rules?.[0].apiGroups[0] === "cd.kuboard.cn" ? "CicdRole" : kind);
  for (const [values, rendered] of effects) {
    const found = Object.keys(rendered).map((kind) => [kind, items.find((item) => kindOf(item) === kind) ?? null]);
    expect(Object.fromEntries(found), JSON.stringify(values)).toMatchObject(rendered);
  }
}

for (const [name, effects] of Object.entries(INSTALLS)) {
  test(`the release's values have their effect: ${name}`, ({ bare }) => expectEffects(bare, CHART, effects));
}

test("the release's values.yaml works as a file of values, and as the defaults that --reuse-values keeps", async ({ bare }, testInfo) => {
  await expectEffects(bare, CHART, INSTALLS["the defaults"], ["--values", DEFAULTS]);
  const reused = testInfo.outputPath("chart");
  cpSync(CHART, reused, { recursive: true });
  copyFileSync(DEFAULTS, join(reused, "values.yaml"));
  await expectEffects(bare, reused, INSTALLS["the defaults"]);
});
