// Containers to open logs, terminals and files in, and ways to read those pages.

import { readFileSync } from "node:fs";
import type { Json } from "./cluster";
import type { Kubridge } from "./kubridge";
import { IMAGE, type Overrides, pod } from "./manifests";
import type { Namespace } from "./namespace";

/** A running pod named `box`. */
export class BusyboxPod {
  private constructor(private readonly ns: Namespace) {}

  static async start(ns: Namespace, overrides: Overrides = {}): Promise<BusyboxPod> {
    await ns.apply(pod("box", overrides));
    await ns.ready("pod/box");
    return new BusyboxPod(ns);
  }

  /** What a script prints in the pod's first container, as kubectl sees it. */
  sh(script: string, ...words: string[]): Promise<string> {
    return this.ns.kubectl(["exec", "box", "--", "sh", "-c", script, "sh", ...words]);
  }

  /** Adds to the container's log whatever the script prints. */
  async log(script: string): Promise<void> {
    await this.sh(`{ ${script}; } >/proc/1/fd/1`);
  }

  page(name: "logs" | "terminal" | "files", parameters: Record<string, string> = {}): string {
    return `${this.ns.detailPath("pods", "box")}/${name}?${new URLSearchParams(parameters)}`;
  }

  /** The path of a route that takes the container `main`. */
  api(route: string, parameters: Record<string, string> = {}): string {
    const container = { cluster: this.ns.cluster.id, namespace: this.ns.name, pod: "box", container: "main" };
    return `/api/${route}?${new URLSearchParams({ ...container, ...parameters })}`;
  }
}

/** A container whose /bin holds only `sleep` and what `fill` copies to /out. */
export function withOnly(fill: string): Overrides {
  const mount = (mountPath: string): Json => [{ name: "bin", mountPath }];
  const command = ["sh", "-c", `cp /bin/busybox /out/sleep; ${fill}`];
  return {
    container: { command: ["/bin/sleep", "1d"], volumeMounts: mount("/bin") },
    pod: {
      volumes: [{ name: "bin", emptyDir: {} }],
      initContainers: [{ name: "fill", image: IMAGE, command, volumeMounts: mount("/out") }],
    },
  };
}

/** The most memory that a console has held so far, in MiB. */
export function peakMemory(kubridge: Kubridge): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${kubridge.pid}/status`, "utf8"))![1]) / 1024;
}
