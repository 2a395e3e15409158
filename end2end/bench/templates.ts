// The kinds of application in the benchmark, as Helm charts, a service mesh and a network plugin leave them.

import type { Json } from "../harness/cluster";

/** In a template, this stands wherever a copy has its own application's name. */
export const MODEL = "app-model0";
/** Each namespace has these. */
export const CONFIG_MAPS = ["settings", "logging", "mesh-root-cert", "kube-root-ca.crt"];
export const SECRETS = ["database", "registry", "tls"];

const SETTINGS = ["LOG_LEVEL", "POOL_SIZE", "CACHE_TTL", "RETRY_LIMIT", "FEATURE_FLAGS", "REGION", "TRACE_RATIO", "BATCH_SIZE", "LOCALE", "TIMEOUT_MS"];
const settings = (count: number): Json[] =>
  Array.from({ length: count }, (_, index) => ({ name: `${["APP", "HTTP", "QUEUE", "STORE"][Math.floor(index / 10)]}_${SETTINGS[index % 10]}`, value: index % 3 ? String(37 * index) : `${MODEL}-${index}` }));
const fromFields = Object.entries({ POD_NAME: "metadata.name", POD_NAMESPACE: "metadata.namespace", POD_IP: "status.podIP" }).map(([name, fieldPath]) => ({ name, valueFrom: { fieldRef: { fieldPath } } }));
const fromSecret = ["user", "password"].map((key) => ({ name: `DATABASE_${key.toUpperCase()}`, valueFrom: { secretKeyRef: { name: "database", key } } }));
const resources = (cpu: string, memory: string): Json => ({ requests: { cpu, memory }, limits: { memory } });
const probe = (path: string, port: string | number): Json => ({ httpGet: { path, port }, initialDelaySeconds: 5 });
const confined = { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, runAsNonRoot: true, capabilities: { drop: ["ALL"] } };
const mounts = (paths: Record<string, string>): Json[] => Object.entries(paths).map(([name, mountPath]) => ({ name, mountPath }));

const plain = {
  name: "main",
  image: `registry.example.test:5000/shop/${MODEL}:1.4.2`,
  ports: [{ name: "http", containerPort: 8080 }],
  env: settings(6),
  resources: resources("100m", "128Mi"),
  readinessProbe: probe("/ready", "http"),
};
const configured = (variables: number): Json => ({
  ...plain,
  args: ["--config=/etc/app/config.yaml", `--service-name=${MODEL}`],
  ports: [...plain.ports, { name: "metrics", containerPort: 9090 }],
  env: [...fromFields, ...fromSecret, { name: "PUBLIC_URL", value: `http://${MODEL}:80` }, ...settings(variables)],
  envFrom: [{ configMapRef: { name: "settings" } }, { configMapRef: { name: `${MODEL}-overrides`, optional: true } }],
  livenessProbe: probe("/healthz", "http"),
  securityContext: confined,
  volumeMounts: mounts({ config: "/etc/app", tls: "/etc/tls", tmp: "/tmp" }),
});
const shipper = { name: "logs", image: "registry.example.test:5000/platform/log-shipper:3.1.9", resources: resources("20m", "64Mi"), volumeMounts: mounts({ logging: "/etc/shipper", tmp: "/logs" }) };
const migration = { name: "migrate", image: plain.image, command: ["/app", "migrate", "--wait"], env: fromSecret, resources: resources("50m", "64Mi") };
const meshImage = "registry.example.test:5000/mesh/proxy:1.24.2";
const meshInit = { name: "mesh-init", image: meshImage, args: "iptables -p 15001 -z 15006 -u 1337 -m REDIRECT -i * -b * -d 15090,15021".split(" "), securityContext: { capabilities: { add: ["NET_ADMIN", "NET_RAW"] } } };
const meshProxy = {
  name: "mesh-proxy",
  image: meshImage,
  args: ["proxy", "sidecar", "--domain", "$(POD_NAMESPACE).svc.cluster.local", "--proxyLogLevel=warning"],
  ports: [{ name: "proxy-metrics", containerPort: 15090 }],
  env: [...fromFields, { name: "MESH_WORKLOAD", value: MODEL }, { name: "MESH_PORTS", value: JSON.stringify(plain.ports) }, ...settings(12)],
  resources: resources("100m", "128Mi"),
  readinessProbe: probe("/healthz/ready", 15021),
  securityContext: confined,
  volumeMounts: mounts({ "mesh-cert": "/var/run/secrets/mesh", "mesh-data": "/var/lib/mesh" }),
};

const selector = { matchLabels: { app: MODEL } };
const charted = {
  imagePullSecrets: [{ name: "registry" }],
  securityContext: { runAsUser: 1000, fsGroup: 1000, seccompProfile: { type: "RuntimeDefault" } },
  topologySpreadConstraints: [{ maxSkew: 1, topologyKey: "topology.kubernetes.io/zone", whenUnsatisfiable: "ScheduleAnyway", labelSelector: selector }],
  volumes: [{ name: "config", configMap: { name: "settings" } }, { name: "tls", secret: { secretName: "tls" } }, { name: "tmp", emptyDir: {} }],
};
const chartLabels = { "app.kubernetes.io/name": MODEL, "app.kubernetes.io/instance": MODEL, "app.kubernetes.io/version": "1.4.2", "app.kubernetes.io/managed-by": "Helm", "helm.sh/chart": "service-2.7.0" };
const scraped = { "prometheus.io/scrape": "true", "prometheus.io/port": "9090" };

function workload(labels: Json, annotations: Json, spec: Json): Json {
  return { selector, template: { metadata: { labels: { app: MODEL, tier: "web", ...labels }, annotations }, spec } };
}

/** A selector and a pod template each, from the smallest to the largest. Applications take them in turn. */
export const WORKLOADS = [
  workload({}, {}, { containers: [plain] }),
  workload(chartLabels, scraped, { ...charted, containers: [configured(10)] }),
  workload(chartLabels, scraped, {
    ...charted,
    initContainers: [migration],
    containers: [configured(30), shipper],
    volumes: [...charted.volumes, { name: "logging", configMap: { name: "logging" } }],
    affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: { labelSelector: selector, topologyKey: "kubernetes.io/hostname" } }] } },
  }),
  workload({ ...chartLabels, "mesh.example.test/service": MODEL, "mesh.example.test/tls": "mutual" }, { ...scraped, "kubectl.kubernetes.io/default-container": "main" }, {
    ...charted,
    initContainers: [meshInit],
    containers: [configured(10), meshProxy],
    volumes: [...charted.volumes, { name: "mesh-cert", configMap: { name: "mesh-root-cert" } }, { name: "mesh-data", emptyDir: { medium: "Memory" } }],
  }),
];
