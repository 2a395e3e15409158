// Small objects that really run on the test nodes, and end at once when deleted.

import type { Json } from "./cluster";

/** Also `:2`, `:3`, and `local.test:5000/team/box:1` and `:2`: busybox and bash. Any other image fails to pull. */
export const IMAGE = "local.test/box:1";

export interface Overrides {
  /** On the object, its selector and its pods. The default is `app: NAME`. */
  labels?: Record<string, string>;
  /** Fields of the one container, `main`. By default it sleeps. */
  container?: Json;
  /** Fields of the pod's spec. */
  pod?: Json;
  /** Fields of the workload's spec. */
  spec?: Json;
}

/** A container's fields that make it run a script: `container: script("echo hello; sleep 1d")`. */
export function script(text: string): Json {
  return { command: ["sh", "-c", text] };
}

function template(name: string, { labels = { app: name }, container, pod }: Overrides): Json {
  const containers = [{ name: "main", image: IMAGE, ...container }];
  return {
    metadata: { labels },
    spec: { terminationGracePeriodSeconds: 1, automountServiceAccountToken: false, containers, ...pod },
  };
}

export function pod(name: string, overrides: Overrides = {}): Json {
  const { metadata, spec } = template(name, overrides);
  return { apiVersion: "v1", kind: "Pod", metadata: { name, ...metadata }, spec };
}

function workload(kind: string, name: string, overrides: Overrides): Json {
  const pods = template(name, overrides);
  const { labels } = pods.metadata;
  const spec = { selector: { matchLabels: labels }, template: pods, ...overrides.spec };
  return { apiVersion: "apps/v1", kind, metadata: { name, labels }, spec };
}

export const daemonSet = (name: string, overrides: Overrides = {}) => workload("DaemonSet", name, overrides);
export const deployment = (name: string, overrides: Overrides = {}) => workload("Deployment", name, overrides);
export const statefulSet = (name: string, overrides: Overrides = {}) => workload("StatefulSet", name, overrides);

/** A DaemonSet that no node matches, for tests that need no pods. */
export const idleDaemonSet = (name: string, overrides: Overrides = {}) =>
  daemonSet(name, { ...overrides, pod: { nodeSelector: { "example.test/pool": "none" }, ...overrides.pod } });

function jobSpec(name: string, overrides: Overrides): Json {
  const container = { command: ["true"], ...overrides.container };
  return { template: template(name, { ...overrides, container, pod: { restartPolicy: "Never", ...overrides.pod } }) };
}

export function job(name: string, overrides: Overrides = {}): Json {
  return { apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec: { ...jobSpec(name, overrides), ...overrides.spec } };
}

/** Due once in four years, unless `spec.schedule` says otherwise. */
export function cronJob(name: string, overrides: Overrides = {}): Json {
  const spec = { schedule: "0 0 29 2 *", jobTemplate: { spec: jobSpec(name, overrides) }, ...overrides.spec };
  return { apiVersion: "batch/v1", kind: "CronJob", metadata: { name }, spec };
}

/** An event about an object, last seen so many minutes ago. */
export function warning(name: string, involvedObject: Json, minutesAgo: number): Json {
  const lastTimestamp = new Date(Date.now() - minutesAgo * 60_000).toISOString();
  return { apiVersion: "v1", kind: "Event", metadata: { name }, type: "Warning", reason: "Trial", involvedObject, lastTimestamp };
}
