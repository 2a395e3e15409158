// A test's own namespace: its objects, its users and its pages in the console.

import { randomBytes } from "node:crypto";
import type { Cluster, Context, Json } from "./cluster";

/** `[resources, verbs]`, each split at spaces, resources spelt as kubectl does: `["daemonsets.apps pods/log", "get"]`. */
export type Rule = [resources: string, verbs: string];

export function uniqueName(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString("hex")}`;
}

export class Namespace {
  readonly name = uniqueName("t");

  private constructor(readonly cluster: Cluster) {}

  static async create(cluster: Cluster): Promise<Namespace> {
    const namespace = new Namespace(cluster);
    await namespace.kubectl(["create", "namespace", namespace.name]);
    // Pods are refused until the controller has made this account.
    if (cluster.hasControllers) await namespace.kubectl("wait --for=create serviceaccount/default --timeout=60s");
    return namespace;
  }

  async remove(): Promise<void> {
    await this.kubectl(["delete", "namespace", this.name, "--wait=false", "--ignore-not-found"]);
  }

  /** `Cluster.kubectl`, in this namespace. */
  kubectl(command: string | string[], input?: string | Buffer): Promise<string> {
    const words = typeof command === "string" ? command.split(" ") : command;
    return this.cluster.kubectl([`--namespace=${this.name}`, ...words], input);
  }

  /** Creates or updates objects, and leaves no `last-applied-configuration` on them. */
  async apply(...items: Json[]): Promise<void> {
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
    await this.kubectl("apply --server-side --force-conflicts --validate=false -f -", list);
  }

  /** `get("daemonset/agent")` gives the object and `get("pods -l app=agent")` a list with `items`. */
  async get(what: string): Promise<Json> {
    return JSON.parse(await this.kubectl(`get ${what} -o json`));
  }

  /** The names of what `kubectl get` finds, sorted. */
  async names(what: string): Promise<string[]> {
    const lines = await this.kubectl(`get ${what} -o name --ignore-not-found`);
    return lines.split("\n").filter(Boolean).map((line) => line.slice(line.indexOf("/") + 1)).sort();
  }

  /** Without those being deleted, which can still be listed after a rollout has finished. */
  async livingPods(): Promise<Json[]> {
    return (await this.get("pods")).items.filter((pod: Json) => !pod.metadata.deletionTimestamp);
  }

  /** Waits until a workload has rolled out, or a pod is ready: `ready("daemonset/agent")`. */
  async ready(what: string): Promise<void> {
    await this.kubectl(`${what.startsWith("pod") ? "wait --for=condition=Ready" : "rollout status"} ${what} --timeout=150s`);
  }

  /** A new user with these rights here and none elsewhere, as a context whose namespace is this one. */
  async user(...rules: Rule[]): Promise<Context> {
    const metadata = { name: uniqueName("user") };
    const rbac = "rbac.authorization.k8s.io";
    const policy = rules.flatMap(([resources, verbs]) =>
      resources.split(" ").map((spelling) => {
        const [, plural, group = "", subresource = ""] = /^([^./]+)(?:\.([^/]+))?(\/.+)?$/.exec(spelling)!;
        return { apiGroups: [group], resources: [plural + subresource], verbs: verbs.split(" ") };
      }),
    );
    await this.apply(
      { apiVersion: "v1", kind: "ServiceAccount", metadata },
      { apiVersion: `${rbac}/v1`, kind: "Role", metadata, rules: policy },
      {
        apiVersion: `${rbac}/v1`,
        kind: "RoleBinding",
        metadata,
        roleRef: { apiGroup: rbac, kind: "Role", name: metadata.name },
        subjects: [{ kind: "ServiceAccount", name: metadata.name, namespace: this.name }],
      },
    );
    const token = (await this.kubectl(["create", "token", metadata.name])).trim();
    return { ...this.cluster.admin, user: { token }, namespace: this.name };
  }

  /** The path of a list of this namespace, with more parameters if given. */
  listPath(resource: string, parameters: Record<string, string> = {}): string {
    return `/resources/${resource}?${this.query(parameters)}`;
  }

  createPath(resource: string, parameters: Record<string, string> = {}): string {
    return `/resources/${resource}/new?${this.query(parameters)}`;
  }

  /** The path of an object's page. Append `/edit`, `/logs` and so on. */
  detailPath(resource: string, name: string): string {
    return `/resources/${[resource, this.cluster.id, this.name, name].map(encodeURIComponent).join("/")}`;
  }

  private query(parameters: Record<string, string>): string {
    return new URLSearchParams({ cluster: this.cluster.id, namespace: this.name, ...parameters }).toString();
  }
}
