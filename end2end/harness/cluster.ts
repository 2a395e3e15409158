// A running test cluster, kubectl as its administrator, and the kubeconfigs that consoles get.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

/** One context of a kubeconfig. Make a variant by spreading: `{ ...cluster.admin, id: "other" }`. */
export interface Context {
  /** The context's name, which is the cluster's id in the console. */
  id: string;
  server: string;
  authority: string;
  /** The `user` entry: a `token`, or an `exec` plugin. */
  user: Json;
  namespace?: string;
}

/** The first context is the current one. */
export function kubeconfig(contexts: Context[]): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": contexts[0]?.id,
    clusters: contexts.map(({ id, server, authority }) => ({
      name: id,
      cluster: { server, "certificate-authority": authority },
    })),
    users: contexts.map(({ id, user }) => ({ name: id, user })),
    contexts: contexts.map(({ id, namespace }) => ({ name: id, context: { cluster: id, user: id, namespace } })),
  });
}

export class Cluster {
  /** The state folder of `cluster/cluster`. */
  readonly folder: string;
  readonly admin: Context;
  readonly hasControllers: boolean = true;

  constructor(
    readonly id: string,
    variable: string,
    folder = process.env[variable],
  ) {
    if (!folder) throw new Error(`${variable} is not set. Run the tests with ./x test browser, which starts the clusters.`);
    this.folder = folder;
    const file = readFileSync(join(folder, "admin.kubeconfig"), "utf8");
    const field = (name: string) => new RegExp(`${name}: "(.*?)"`).exec(file)![1];
    this.admin = { id, server: field("server"), authority: field("certificate-authority"), user: { token: field("token") } };
  }

  /** What kubectl prints. A string is split at spaces. It throws kubectl's complaint when that fails. */
  async kubectl(command: string | string[], input?: string | Buffer): Promise<string> {
    return (await this.kubectlBytes(command, input)).toString();
  }

  kubectlBytes(command: string | string[], input?: string | Buffer): Promise<Buffer> {
    const words = typeof command === "string" ? command.split(" ") : command;
    const env = { ...process.env, KUBECONFIG: join(this.folder, "admin.kubeconfig"), KUBECACHEDIR: join(this.folder, "cache") };
    return new Promise((resolve, reject) => {
      const child = execFile("kubectl", words, { env, maxBuffer: 1 << 28, encoding: "buffer" }, (error, output, complaint) => {
        if (error) reject(new Error(`kubectl ${words.join(" ")}: ${complaint.toString() || error.message}`));
        else resolve(output);
      });
      // kubectl may end without reading, and its exit status tells why.
      child.stdin?.on("error", () => {}).end(input);
    });
  }
}

/** Three real nodes, node-1 to node-3, which all tests share: never taint, cordon or add one. */
export const mainCluster = () => new Cluster("main", "KUBRIDGE_TEST_CLUSTER");

/** Controllers and no kubelets, for made-up Nodes and whatever is cluster-wide. Its id must survive every URL. */
export const bareCluster = () => new Cluster("arn:test:cluster/bare", "KUBRIDGE_TEST_BARE_CLUSTER");
