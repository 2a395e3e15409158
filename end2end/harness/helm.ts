// Real Helm, on the chart in end2end/chart.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Namespace } from "./namespace";

/** Runs `helm VERB shop CHART FLAGS…` in a namespace. */
export async function shop(ns: Namespace, verb: "install" | "upgrade", ...flags: string[]): Promise<void> {
  const env = { ...process.env, KUBECONFIG: join(ns.cluster.folder, "admin.kubeconfig"), HELM_NAMESPACE: ns.name };
  await promisify(execFile)("helm", [verb, "shop", join(import.meta.dirname, "../chart"), ...flags], { env });
}
