// The parts of a workload's page, and pods that become ready only when a test says so.

import { type Page, expect } from "@playwright/test";
import type { Json } from "./cluster";
import type { Namespace } from "./namespace";

export const rolloutState = (page: Page) => page.getByRole("status", { name: "Rollout state" });
export const statusLine = (page: Page) => page.getByLabel("kubectl's status line");
export const problems = (page: Page) => page.getByRole("list", { name: "Problems" }).getByRole("listitem");
export const hints = (page: Page) => page.getByRole("list", { name: "Hints" }).getByRole("listitem");

const GATE = "example.test/released";

/** Fields of a pod's spec that keep it unready until `release`. */
export const GATED = { readinessGates: [{ conditionType: GATE }] };

/** Waits until there are exactly `count` pods that are held back, and lets them become ready. */
export async function release(ns: Namespace, count = 1): Promise<void> {
  const isHeld = (pod: Json) =>
    pod.spec.readinessGates && !pod.status.conditions?.some(({ type }: Json) => type === GATE);
  let held: Json[] = [];
  await expect.poll(async () => (held = (await ns.get("pods")).items.filter(isHeld)).length).toBe(count);
  const patch = JSON.stringify({ status: { conditions: [{ type: GATE, status: "True" }] } });
  for (const { metadata } of held) await ns.kubectl(["patch", "pod", metadata.name, "--subresource=status", "-p", patch]);
}
