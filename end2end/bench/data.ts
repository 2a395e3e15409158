// The benchmark's objects. One of each is made through the API server, which adds its defaults and managed fields.
// The rest are copies written straight into etcd, which is many times faster.

import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import type { Json } from "../harness/cluster";
import type { Api } from "./api";

const NAMESPACES = 50;
const SINCE = "2026-01-01T00:00:00Z";
/** One pod in so many is crash-looping. */
export const BROKEN_EVERY = 997;
export const GPUS_A_NODE = 8;
/** etcd's limit for one transaction. */
const BATCH = 128;

const app = (pod: number): string => `app-${String(pod >> 1).padStart(6, "0")}`;
const namespace = (pod: number): string => `team-${String((pod >> 1) % NAMESPACES).padStart(2, "0")}`;
export const podName = (pod: number): string => `${app(pod)}-${pod % 2}`;
export const podPath = (pod: number): string => `/api/v1/namespaces/${namespace(pod)}/pods/${podName(pod)}`;

/** In the models, this stands wherever a copy has its own app's name. */
const MODEL = "app-model0";
const labels = { app: MODEL, tier: "web" };
const image = `registry.example.test:5000/shop/${MODEL}:1.4.2`;
const container = {
  name: "main",
  image,
  ports: [{ name: "http", containerPort: 8080 }],
  env: [0, 1, 2, 3, 4, 5].map((index) => ({ name: `SETTING_${index}`, value: `value-${index}` })),
  resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "256Mi" } },
  readinessProbe: { httpGet: { path: "/ready", port: "http" } },
};
const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [container] } } };

function podStatus(pod: number): Json {
  const ready = pod % BROKEN_EVERY !== BROKEN_EVERY - 1;
  const state = ready ? { running: { startedAt: SINCE } } : { waiting: { reason: "CrashLoopBackOff" } };
  const conditions = Object.entries({ PodScheduled: true, Initialized: true, ContainersReady: ready, Ready: ready });
  return {
    phase: "Running",
    startTime: SINCE,
    podIP: `10.${pod >> 16}.${(pod >> 8) & 255}.${pod & 255}`,
    conditions: conditions.map(([type, holds]) => ({ type, status: holds ? "True" : "False", lastTransitionTime: SINCE })),
    containerStatuses: [{ name: "main", image, imageID: `${image}@sha256:${"0".repeat(64)}`, state, ready, started: ready, restartCount: ready ? 0 : 7 }],
  };
}

const uid = (series: number, number: number): string => `0000000${series}-0000-4000-8000-${String(number).padStart(12, "0")}`;
const owner = (kind: string, name: string, uid: string): Json[] => [{ apiVersion: "apps/v1", kind, name, uid, controller: true }];

export class Data {
  pods = 0;
  private restarts = 0;

  private constructor(
    private readonly api: Api,
    private readonly models: { pod: string; deployment: string },
  ) {}

  static async start(api: Api): Promise<Data> {
    for (let index = 0; index < NAMESPACES; index++) await api.send("POST", "/api/v1/namespaces", { metadata: { name: namespace(2 * index) } });
    await api.send("POST", "/api/v1/namespaces/default/serviceaccounts", { metadata: { name: "default" } });
    const [pods, deployments] = ["/api/v1/namespaces/default/pods", "/apis/apps/v1/namespaces/default/deployments"];
    await api.send("POST", pods, { metadata: { name: MODEL, labels }, spec: { containers: [container], nodeName: "node-0" } });
    const pod = await api.send("PATCH", `${pods}/${MODEL}/status`, { status: podStatus(0) });
    await api.send("POST", deployments, { metadata: { name: MODEL }, spec: { replicas: 2, ...workload } });
    const status = { observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
    const deployment = await api.send("PATCH", `${deployments}/${MODEL}/status`, { status });
    await api.send("DELETE", `${pods}/${MODEL}?gracePeriodSeconds=0`);
    await api.send("DELETE", `${deployments}/${MODEL}`);
    return new Data(api, { pod, deployment });
  }

  /** Grows the cluster to so many pods, and a Deployment for every two. */
  async grow(pods: number): Promise<void> {
    const first = this.pods;
    await this.store("deployments", (pods - first) / 2, (index) => {
      const pod = first + 2 * index;
      return copy(this.models.deployment, app(pod), { name: app(pod), namespace: namespace(pod), uid: uid(2, pod >> 1) });
    });
    await this.store("pods", pods - first, (index) => this.numbered(first + index));
    this.pods = pods;
    await this.cached(podPath(pods - 1));
  }

  /** Gives each Deployment a ReplicaSet, a Service, and a warning about its first pod. */
  async surround(): Promise<void> {
    const each = (resource: string, make: (pod: number, name: string) => Json): Promise<void> =>
      this.store(resource, this.pods / 2, (index) => {
        const object = make(2 * index, app(2 * index));
        return { ...object, metadata: { name: app(2 * index), namespace: namespace(2 * index), uid: randomUUID(), creationTimestamp: SINCE, ...object.metadata } };
      });
    await each("replicasets", (pod, name) => {
      const metadata = { uid: uid(0, pod >> 1), annotations: { "deployment.kubernetes.io/revision": "1" }, ownerReferences: owner("Deployment", name, uid(2, pod >> 1)) };
      const { selector, template } = copy(this.models.deployment, name, {}).spec;
      return { apiVersion: "apps/v1", kind: "ReplicaSet", metadata, spec: { replicas: 2, selector, template }, status: { replicas: 2, readyReplicas: 2 } };
    });
    // The name of Services in etcd.
    await each("services/specs", (pod, name) => {
      const spec = { selector: { app: name }, clusterIP: `10.96.${pod >> 9}.${(pod >> 1) & 255}`, ports: [{ port: 80, targetPort: "http" }] };
      return { apiVersion: "v1", kind: "Service", spec };
    });
    await each("events", (pod) => this.warning(pod));
    await this.cached(`/api/v1/namespaces/${namespace(this.pods - 1)}/services/${app(this.pods - 1)}`);
  }

  /** Has the warnings about these pods happen again. */
  async warn(pods: number[]): Promise<void> {
    await this.store("events", pods.length, (index) => this.warning(pods[index] & ~1));
  }

  private warning(pod: number): Json {
    const metadata = { name: app(pod), namespace: namespace(pod), uid: uid(3, pod), creationTimestamp: SINCE };
    const involvedObject = { apiVersion: "v1", kind: "Pod", namespace: namespace(pod), name: podName(pod), uid: uid(1, pod) };
    const lastTimestamp = `${new Date().toISOString().slice(0, 19)}Z`;
    return { apiVersion: "v1", kind: "Event", metadata, involvedObject, type: "Warning", reason: "Unhealthy", message: "Readiness probe failed: timeout", count: ++this.restarts, lastTimestamp };
  }

  /** Gives each of these pods another count of restarts. */
  async restart(pods: number[]): Promise<void> {
    await this.store("pods", pods.length, (index) => {
      const pod = this.numbered(pods[index]);
      pod.status.containerStatuses[0].restartCount = ++this.restarts;
      return pod;
    });
  }

  /** The DaemonSet `default/agent`, with a pod on each of so many nodes. */
  async addDaemonSet(nodes: number): Promise<void> {
    const path = "/apis/apps/v1/namespaces/default/daemonsets";
    const { uid } = JSON.parse(await this.api.send("POST", path, { metadata: { name: "agent" }, spec: workload })).metadata;
    const counts = ["currentNumberScheduled", "desiredNumberScheduled", "updatedNumberScheduled", "numberReady", "numberAvailable"];
    await this.api.send("PATCH", `${path}/agent/status`, { status: { observedGeneration: 1, ...Object.fromEntries(counts.map((name) => [name, nodes])) } });
    const node = JSON.stringify({ apiVersion: "v1", kind: "Node", metadata: { creationTimestamp: SINCE }, status: { conditions: [{ type: "Ready", status: "True" }] } });
    // The name of nodes in etcd.
    await this.store("minions", nodes, (index) => copy(node, "", { name: `node-${index}` }));
    const ownerReferences = owner("DaemonSet", "agent", uid);
    await this.store("pods", nodes, (index) => this.pod(index, MODEL, `node-${index}`, { name: `agent-${index}`, namespace: "default", ownerReferences }));
    await this.cached(`/api/v1/namespaces/default/pods/agent-${nodes - 1}`);
  }

  /** A slice of eight GPUs for each of so many nodes, four classes, and a claim that holds half of each node's. */
  async addDevices(nodes: number): Promise<void> {
    const [group, driver] = ["resource.k8s.io/v1", "gpu.example.test"];
    const own = `device.driver == "${driver}"`;
    const narrower = [`device.attributes["${driver}"].model == "large"`, `device.capacity["${driver}"].memory.isGreaterThan(quantity("40Gi"))`, `device.attributes["${driver}"].uuid.matches("0$")`];
    for (const [index, expressions] of [[own], ...narrower.map((one) => [own, one])].entries()) {
      const selectors = expressions.map((expression) => ({ cel: { expression } }));
      await this.api.send("POST", `/apis/${group}/deviceclasses`, { metadata: { name: `class-${index}` }, spec: { selectors } });
    }
    const metadata = (index: number): Json => ({ name: `gpus-${index}`, uid: randomUUID(), creationTimestamp: SINCE });
    await this.store("resourceslices", nodes, (index) => {
      const [model, value] = index % 2 ? ["large", "80Gi"] : ["small", "24Gi"];
      const devices = Array.from({ length: GPUS_A_NODE }, (_, gpu) => {
        const attributes = { model: { string: model }, index: { int: gpu }, uuid: { string: uid(4, index * GPUS_A_NODE + gpu) }, firmware: { version: "2.4.1" } };
        return { name: `gpu-${gpu}`, attributes, capacity: { memory: { value } } };
      });
      const spec = { driver, nodeName: `node-${index}`, pool: { name: `node-${index}`, generation: 1, resourceSliceCount: 1 }, devices };
      return { apiVersion: group, kind: "ResourceSlice", metadata: metadata(index), spec };
    });
    await this.store("resourceclaims", nodes, (index) => {
      const results = Array.from({ length: GPUS_A_NODE / 2 }, (_, gpu) => ({ request: "gpus", driver, pool: `node-${index}`, device: `gpu-${gpu}` }));
      const spec = { devices: { requests: [{ name: "gpus", exactly: { deviceClassName: "class-0", count: results.length } }] } };
      return { apiVersion: group, kind: "ResourceClaim", metadata: { ...metadata(index), namespace: namespace(2 * index) }, spec, status: { allocation: { devices: { results } } } };
    });
    await this.cached(`/apis/${group}/namespaces/${namespace(2 * (nodes - 1))}/resourceclaims/gpus-${nodes - 1}`);
  }

  private numbered(pod: number): Json {
    const ownerReferences = owner("ReplicaSet", app(pod), uid(0, pod >> 1));
    return this.pod(pod, app(pod), `node-${pod % 1000}`, { name: podName(pod), namespace: namespace(pod), uid: uid(1, pod), ownerReferences });
  }

  private pod(number: number, name: string, nodeName: string, metadata: Json): Json {
    const pod = copy(this.models.pod, name, metadata);
    return { ...pod, spec: { ...pod.spec, nodeName }, status: podStatus(number) };
  }

  private async store(resource: string, count: number, make: (index: number) => Json): Promise<void> {
    // `cluster/cluster` puts etcd on the port after the API server's.
    const etcd = `http://127.0.0.1:${Number(new URL(this.api.cluster.admin.server).port) + 1}/v3/kv/txn`;
    const base64 = (text: string): string => Buffer.from(text).toString("base64");
    for (let first = 0; first < count; first += BATCH) {
      const success = Array.from({ length: Math.min(BATCH, count - first) }, (_, index) => {
        const object = make(first + index);
        const key = ["/registry", resource, object.metadata.namespace, object.metadata.name].filter(Boolean).join("/");
        return { requestPut: { key: base64(key), value: base64(JSON.stringify(object)) } };
      });
      const reply = await fetch(etcd, { method: "POST", body: JSON.stringify({ success }) });
      const said = await reply.text();
      if (!reply.ok) throw new Error(`etcd refused: ${said}`);
    }
  }

  /** Waits until the API server's own cache has an object. */
  private async cached(path: string): Promise<void> {
    await expect(() => this.api.send("GET", `${path}?resourceVersion=0`)).toPass({ timeout: 600_000 });
  }
}

function copy(model: string, name: string, metadata: Json): Json {
  const object = JSON.parse(model.replaceAll(MODEL, name));
  return { ...object, metadata: { ...object.metadata, uid: randomUUID(), ...metadata, resourceVersion: undefined } };
}
