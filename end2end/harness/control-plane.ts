// A control plane of one test's own, which it may kill, or whose nodes it may drain.

import { execFile } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Cluster } from "./cluster";

const run = (words: string[], env = {}) =>
  promisify(execFile)(join(import.meta.dirname, "../cluster/cluster"), words, { env: { ...process.env, ...env } });

export class ControlPlane extends Cluster {
  override hasControllers = false;

  /** With no controllers and no nodes. `settings` are the `CLUSTER_*` variables of cluster/cluster. */
  static start(settings: Record<string, string>): Promise<ControlPlane> {
    return ControlPlane.up(0, { CLUSTER_CONTROLLERS: "0", ...settings });
  }

  static async withNodes(nodes: number): Promise<ControlPlane> {
    return Object.assign(await ControlPlane.up(nodes, {}), { hasControllers: true });
  }

  private static async up(nodes: number, settings: Record<string, string>): Promise<ControlPlane> {
    const folder = mkdtempSync(join(tmpdir(), "plane-"));
    await run(["up", folder, String(nodes)], { CLUSTER_OWNER: String(process.pid), ...settings });
    return new ControlPlane("own", "", folder);
  }

  async do(command: "kill-api" | "start-api" | "compact" | "snapshot" | "restore" | "down"): Promise<void> {
    await run([command, this.folder]);
  }
}
