// The benchmark's objects. One of each kind is made through the API server, which adds its defaults and managed fields.
// The rest are copies written straight into etcd, which is many times faster.

import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import type { Json } from "../harness/cluster";
import type { Api } from "./api";
import { NAMESPACES, app, digest, namespace, networkAnnotations, podName, podPath, podStatus, replicaSet, templateHash, time, uid } from "./pods";
import { CONFIG_MAPS, MODEL, SECRETS, WORKLOADS } from "./templates";

const SINCE = time(0);
const NODES = 1000;
export const GPUS_A_NODE = 8;
/** etcd takes 1.5 MB in one transaction. */
const BATCH = 48;

const owner = (kind: string, name: string, uid: string): Json[] => [{ apiVersion: "apps/v1", kind, name, uid, controller: true, blockOwnerDeletion: true }];

/** One kind of application, as the API server's JSON. */
type Models = Record<"pod" | "deployment", string>;

async function makeModels(api: Api, workload: Json): Promise<Models> {
  const [pods, deployments] = ["/api/v1/namespaces/default/pods", "/apis/apps/v1/namespaces/default/deployments"];
  const { metadata, spec } = workload.template;
  const own = { name: MODEL, generateName: `${MODEL}-`, labels: { ...metadata.labels, "pod-template-hash": templateHash(0) }, ownerReferences: owner("ReplicaSet", MODEL, uid(MODEL)) };
  const made = await api.send("POST", `${pods}?fieldManager=kube-controller-manager`, { metadata: { ...metadata, ...own }, spec: { ...spec, nodeName: "node-0" } });
  await api.send("PATCH", `${pods}/${MODEL}?fieldManager=cni`, { metadata: { annotations: networkAnnotations(0) } });
  const pod = await api.send("PATCH", `${pods}/${MODEL}/status?fieldManager=kubelet`, { status: podStatus(0, 0, JSON.parse(made).spec) });
  await api.send("POST", `${deployments}?fieldManager=helm`, { metadata: { name: MODEL, labels: metadata.labels }, spec: { replicas: 2, ...workload } });
  const status = { observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
  const deployment = await api.send("PATCH", `${deployments}/${MODEL}/status?fieldManager=kube-controller-manager`, { status });
  await api.send("DELETE", `${pods}/${MODEL}?gracePeriodSeconds=0`);
  await api.send("DELETE", `${deployments}/${MODEL}`);
  return { pod, deployment };
}

export class Data {
  pods = 0;
  private restarts = 0;

  private constructor(
    private readonly api: Api,
    private readonly models: Models[],
  ) {}

  static async start(api: Api): Promise<Data> {
    const teams = Array.from({ length: NAMESPACES }, (_, index) => namespace(2 * index));
    for (const name of teams) await api.send("POST", "/api/v1/namespaces", { metadata: { name } });
    for (const name of ["default", ...teams]) await api.send("POST", `/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: "default" } });
    const models: Models[] = [];
    for (const workload of WORKLOADS) models.push(await makeModels(api, workload));
    const data = new Data(api, models);
    for (const [kind, names] of Object.entries({ ConfigMap: CONFIG_MAPS, Secret: SECRETS })) {
      const metadata = teams.flatMap((namespace) => names.map((name) => ({ name, namespace, uid: randomUUID(), creationTimestamp: SINCE })));
      await data.store(`${kind.toLowerCase()}s`, metadata.length, (index) => ({ apiVersion: "v1", kind, metadata: metadata[index], data: { user: "c2hvcA==", password: "bm9uZQ==" } }));
    }
    // One team has changed a password since its pods started, which gives hints to the applications that read it.
    const secrets = `/api/v1/namespaces/${teams[1]}/secrets`;
    await api.send("DELETE", `${secrets}/database`);
    await api.send("POST", secrets, { metadata: { name: "database" }, stringData: { user: "shop", password: "changed" } });
    return data;
  }

  /** Of each kind of application's pod, as JSON. */
  get podBytes(): number[] {
    return this.models.map(({ pod }) => pod.length);
  }

  /** Grows the cluster to so many pods, and a Deployment for every two. */
  async grow(pods: number): Promise<void> {
    const first = this.pods;
    await this.store("deployments", (pods - first) / 2, (index) => this.deployment(first + 2 * index));
    await this.store("pods", pods - first, (index) => this.numbered(first + index));
    this.pods = pods;
    await this.cached(podPath(pods - 1));
  }

  /** Gives each Deployment a ReplicaSet, a Service, and a warning about its first pod. */
  async surround(): Promise<void> {
    const each = (resource: string, make: (pod: number, name: string) => Json): Promise<void> =>
      this.store(resource, this.pods / 2, (index) => {
        const object = make(2 * index, app(2 * index));
        return { ...object, metadata: { name: app(2 * index), namespace: namespace(2 * index), uid: randomUUID(), creationTimestamp: time(2 * index), ...object.metadata } };
      });
    await each("replicasets", (pod, name) => {
      const { metadata: { managedFields }, spec: { selector, template } } = this.deployment(pod);
      const metadata = { name: replicaSet(pod), uid: uid(replicaSet(pod)), labels: { ...template.metadata.labels, "pod-template-hash": templateHash(pod) }, managedFields };
      const ties = { annotations: { "deployment.kubernetes.io/revision": "1" }, ownerReferences: owner("Deployment", name, uid(name)) };
      return { apiVersion: "apps/v1", kind: "ReplicaSet", metadata: { ...metadata, ...ties }, spec: { replicas: 2, selector, template }, status: { replicas: 2, readyReplicas: 2 } };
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
    const metadata = { name: app(pod), namespace: namespace(pod), uid: uid(`event ${pod}`), creationTimestamp: SINCE };
    const involvedObject = { apiVersion: "v1", kind: "Pod", namespace: namespace(pod), name: podName(pod), uid: uid(podName(pod)) };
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
    const { uid } = JSON.parse(await this.api.send("POST", path, { metadata: { name: "agent" }, spec: WORKLOADS[1] })).metadata;
    const counts = ["currentNumberScheduled", "desiredNumberScheduled", "updatedNumberScheduled", "numberReady", "numberAvailable"];
    await this.api.send("PATCH", `${path}/agent/status`, { status: { observedGeneration: 1, ...Object.fromEntries(counts.map((name) => [name, nodes])) } });
    const node = JSON.stringify({ apiVersion: "v1", kind: "Node", metadata: { creationTimestamp: SINCE }, status: { conditions: [{ type: "Ready", status: "True" }] } });
    // The name of nodes in etcd.
    await this.store("minions", nodes, (index) => copy(node, "", { name: `node-${index}` }));
    const ownerReferences = owner("DaemonSet", "agent", uid);
    await this.store("pods", nodes, (index) => podFrom(this.models[1].pod, MODEL, index, index, { name: `agent-${index}`, namespace: "default", ownerReferences }));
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
        const attributes = { model: { string: model }, index: { int: gpu }, uuid: { string: uid(`gpu ${index} ${gpu}`) }, firmware: { version: "2.4.1" } };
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

  private modelsOf(pod: number): Models {
    return this.models[(pod >> 1) % this.models.length];
  }

  private deployment(pod: number): Json {
    return copy(this.modelsOf(pod).deployment, app(pod), { name: app(pod), namespace: namespace(pod), uid: uid(app(pod)), creationTimestamp: time(pod) });
  }

  private numbered(pod: number): Json {
    const ownerReferences = owner("ReplicaSet", replicaSet(pod), uid(replicaSet(pod)));
    const model = this.modelsOf(pod).pod.replace(templateHash(0), templateHash(pod)).replaceAll(uid(MODEL), uid(replicaSet(pod)));
    return podFrom(model, app(pod), pod, pod % NODES, { name: podName(pod), namespace: namespace(pod), uid: uid(podName(pod)), ownerReferences });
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

function podFrom(model: string, name: string, number: number, node: number, own: Json): Json {
  const token = `kube-api-access-${digest(`token ${number}`).slice(0, 5)}`;
  const { metadata, spec, ...rest } = copy(model.replace(/kube-api-access-\w{5}/g, token), name, { ...own, creationTimestamp: time(number) });
  Object.assign(metadata.annotations, networkAnnotations(number));
  return { ...rest, metadata, spec: { ...spec, nodeName: `node-${node}` }, status: podStatus(number, node, spec) };
}
