// A personal console's server functions, and what its clusters and audit pages show.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Context, type Json, kubeconfig } from "./cluster";
import type { Kubridge } from "./kubridge";

/** Calls a server function with the page's sign-in, and gives its answer. It throws a refusal. */
export async function call(page: Page, kubridge: Kubridge, name: string, data: Json = {}): Promise<Json> {
  const reply = await page.request.post(kubridge.url(`/api/${name}`), { data });
  if (!reply.ok()) throw new Error(`${name}: ${await reply.text()}`);
  return reply.json();
}

/** A kubeconfig as `kubectl config view --flatten` writes it. */
export function flattened(contexts: Context[]): string {
  const file = JSON.parse(kubeconfig(contexts));
  for (const [index, { server, authority }] of contexts.entries()) {
    file.clusters[index].cluster = { server, "certificate-authority-data": readFileSync(authority, "base64") };
  }
  return JSON.stringify(file, null, 2);
}

const UNMARKED = { label: "", read_only: false, production: false };

/** The arguments of `import-cluster`. */
export function importing(id: string, { server, authority, user }: Context, marks: Json = {}): Json {
  const offer = { Token: { server, token: user.token, authority: readFileSync(authority, "utf8") } };
  return { id, offer, marks: { ...UNMARKED, ...marks } };
}

/** The same, for a kubeconfig's current context. */
export function importingFile(id: string, text: string): Json {
  return { id, offer: { Kubeconfig: { text, context: "" } }, marks: UNMARKED };
}

/** All that a console has written to its data folder and its output. */
export function traces({ folder, output }: Kubridge): string {
  const data = join(folder, "data");
  return output + readdirSync(data).map((file) => readFileSync(join(data, file), "latin1")).join();
}

export const tableRows = (page: Page) => page.locator("main tbody tr");

/** The arguments of `mark-cluster`, for a cluster that has none of these marks yet. */
export function marking(id: string, marks: Json): Json {
  return { id, marks: { before: UNMARKED, after: { ...UNMARKED, ...marks } } };
}

/** The arguments of `save-menu` that hide one entry. */
export function hiding(path: string): Json {
  return { menu: { before: { shown: {} }, after: { shown: { [path]: false } } } };
}
