// What differs from one pod to the next: names, ids, addresses and times, as controllers and kubelets give them.

import { createHash } from "node:crypto";
import type { Json } from "../harness/cluster";

export const NAMESPACES = 50;
/** One pod in so many is crash-looping. */
export const BROKEN_EVERY = 997;
const WORDS = ["checkout", "catalog", "search", "billing", "ledger", "gateway", "notifier", "inventory", "reports", "identity", "shipping"];
const ROLES = ["api", "worker", "web"];
const FIRST_START = Date.parse("2026-01-01T00:00:00Z");

/** Looks random, and so compresses as badly as real ids do, but is the same in every run. */
export const digest = (seed: string): string => createHash("sha256").update(seed).digest("hex");
export const uid = (seed: string): string => digest(seed).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");

/** An application has two pods. */
export const app = (pod: number): string => `${WORDS[(pod >> 1) % WORDS.length]}-${ROLES[(pod >> 1) % ROLES.length]}-${pod >> 1}`;
export const namespace = (pod: number): string => `team-${String((pod >> 1) % NAMESPACES).padStart(2, "0")}`;
export const templateHash = (pod: number): string => digest(app(pod)).slice(0, 10);
export const replicaSet = (pod: number): string => `${app(pod)}-${templateHash(pod)}`;
export const podName = (pod: number): string => `${replicaSet(pod)}-${digest(`name ${pod}`).slice(0, 4)}${pod % 2}`;
export const podPath = (pod: number): string => `/api/v1/namespaces/${namespace(pod)}/pods/${podName(pod)}`;
export const podIp = (pod: number): string => `10.${pod >> 16}.${(pod >> 8) & 255}.${pod & 255}`;
export const time = (pod: number, seconds: number = 0): string => new Date(FIRST_START + (((pod * 7919) % 2_000_003) + seconds) * 1000).toISOString().replace(".000", "");

export function networkAnnotations(pod: number): Json {
  return { "cni.example.test/containerID": digest(`sandbox ${pod}`), "cni.example.test/podIP": `${podIp(pod)}/32` };
}

export function podStatus(pod: number, node: number, spec: Json): Json {
  const isBroken = pod % BROKEN_EVERY === BROKEN_EVERY - 1;
  const common = ({ name, image, resources, volumeMounts }: Json): Json => ({
    name,
    image,
    imageID: `${image.replace(/:[^:]*$/, "")}@sha256:${digest(image)}`,
    containerID: `containerd://${digest(`${name} ${pod}`)}`,
    resources,
    allocatedResources: resources.requests,
    user: { linux: { uid: 1000, gid: 1000, supplementalGroups: [1000] } },
    volumeMounts: volumeMounts?.map(({ name, mountPath }: Json) => ({ name, mountPath })),
  });
  const finished = (container: Json): Json => ({ ...common(container), ready: true, restartCount: 0, state: { terminated: { exitCode: 0, reason: "Completed", startedAt: time(pod, 2), finishedAt: time(pod, 4) } } });
  const running = (container: Json, index: number): Json => {
    const ready = !isBroken || index > 0;
    const state = ready ? { running: { startedAt: time(pod, 6 + index) } } : { waiting: { reason: "CrashLoopBackOff" } };
    return { ...common(container), state, ready, started: ready, restartCount: ready ? 0 : 7 };
  };
  const conditions = Object.entries({ PodScheduled: true, PodReadyToStartContainers: true, Initialized: true, ContainersReady: !isBroken, Ready: !isBroken });
  const hostIP = `172.16.${node >> 8}.${node & 255}`;
  return {
    phase: "Running",
    qosClass: "Burstable",
    startTime: time(pod),
    hostIP,
    hostIPs: [{ ip: hostIP }],
    podIP: podIp(pod),
    podIPs: [{ ip: podIp(pod) }],
    conditions: conditions.map(([type, holds], index) => ({ type, status: holds ? "True" : "False", lastTransitionTime: time(pod, 3 * index) })),
    initContainerStatuses: spec.initContainers?.map(finished),
    containerStatuses: spec.containers.map(running),
  };
}
