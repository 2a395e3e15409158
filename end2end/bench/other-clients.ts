// kubectl and k9s, on the same cluster.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import type { Cluster } from "../harness/cluster";
import { peakMemory, quiet, timed } from "./measure";

const K9S_LIMIT_MS_PER_POD = 5;

function environment({ folder }: Cluster): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: folder, KUBECONFIG: join(folder, "admin.kubeconfig"), TERM: "xterm-256color" };
}

export function startKubectl(cluster: Cluster, command: string, output: "pipe" | "ignore"): ChildProcess {
  return spawn("kubectl", command.split(" "), { env: environment(cluster), stdio: ["ignore", output, "inherit"] });
}

/** In milliseconds, with the output thrown away. */
export async function timeKubectl(cluster: Cluster, command: string): Promise<number> {
  await quiet();
  return timed(async () => {
    const [status] = await once(startKubectl(cluster, command, "ignore"), "exit");
    if (status !== 0) throw new Error(`kubectl ${command} ended with status ${status}`);
  });
}

/** Until its pod list's title shows the full count, in a terminal that tmux provides. */
export async function timeK9s(cluster: Cluster, pods: number): Promise<{ k9s: number; k9sMemory: number }> {
  const folder = join(cluster.folder, "k9s");
  mkdirSync(folder, { recursive: true });
  // It would otherwise ask GitHub for its latest version.
  writeFileSync(join(folder, "config.yaml"), "k9s:\n  skipLatestRevCheck: true\n");
  const env = { ...environment(cluster), K9S_CONFIG_DIR: folder };
  const tmux = async (command: string): Promise<string> => (await promisify(execFile)("tmux", ["-S", "socket", ...command.split(" ")], { cwd: folder, env })).stdout;
  await quiet();
  const began = performance.now();
  const pid = Number(await tmux("new-session -d -x 200 -y 50 -P -F #{pane_pid} k9s --all-namespaces --command pods --splashless --logFile log"));
  try {
    const title = async (): Promise<string> => (await tmux("capture-pane -p")).replaceAll(",", "");
    await expect.poll(title, { intervals: [200], timeout: 10_000 + K9S_LIMIT_MS_PER_POD * pods }).toContain(`[${pods}]`);
    return { k9s: performance.now() - began, k9sMemory: peakMemory(pid) };
  } finally {
    process.kill(pid, "SIGKILL");
  }
}
