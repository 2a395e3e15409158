// What each release stored, as write-data.ts keeps it, and how a console is started on a copy of it.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../harness/cluster";
import type { Launch } from "../harness/kubridge";
import type { Postgres } from "../harness/postgres";
import type { Visitor } from "./visitor";

/** Each is a folder here, named after its commit. */
export const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^[0-9a-f]{7}$/.test(name));

export const releaseFile = (release: string, ...path: string[]): string => join(import.meta.dirname, release, ...path);

/** The release wrote with its clock set to this day, so that no key, sign-in or audit record lapses before then. */
export const WRITTEN_ON = "2100-01-15";
export const PASSWORD = "a throw-away phrase";
/** The kubeconfig's context that has marks. */
export const CONTEXT = "staging";
export const PROXY = { addresses: ["127.0.0.1"], "user-header": "X-User", "groups-header": "X-Groups" };
export const OIDC_PERSON = { subject: "person-1", claims: { email: "grace@example.test", groups: ["platform"] } };

/** `facts.json`: what the release handed out, and what it showed just before it stopped. */
export interface Facts {
  /** The `Cookie` headers of the administrator's sign-in, and of one that was ended. */
  cookies: { admin: string; signedOut: string };
  oneTimePassword: string;
  /** By name. */
  keys: Record<string, string>;
  shown: Shown;
}

export type Shown = Record<"users" | "keys" | "clusters" | "menu" | "audit", Json>;

/** All that an administrator's settings pages read. */
export async function shownTo(admin: Visitor): Promise<Shown> {
  const auditPage = (page: number) => admin.call("audit", { search: { words: "", page } });
  const [users, keys, clusters, menu] = await Promise.all(["users", "access-keys", "clusters", "menu"].map((name) => admin.call(name)));
  const audit = await auditPage(0);
  for (let page = 1; audit.records.length < audit.total; page++) audit.records.push(...(await auditPage(page)).records);
  // A context's address is the kubeconfig's, and is not stored.
  return { users, keys, clusters: clusters.map(({ info, server }: Json) => (info.imported ? { info, server } : { info })), menu, audit };
}

export interface StoredData {
  facts: Facts;
  launch: Partial<Launch>;
}

const facts = (release: string, database: string): Facts => JSON.parse(readFileSync(releaseFile(release, database, "facts.json"), "utf8"));

export function restoreSqlite(release: string, dataDir: string): StoredData {
  mkdirSync(dataDir, { recursive: true });
  execFileSync("tar", ["-xzf", releaseFile(release, "sqlite/data.tar.gz"), "-C", dataDir]);
  return { facts: facts(release, "sqlite"), launch: { dataDir } };
}

export async function restorePostgres(release: string, postgres: Postgres): Promise<StoredData> {
  await postgres.restore(releaseFile(release, "postgres/dump.sql"));
  const flags = ["--database-url", postgres.url, "--key-file", releaseFile(release, "postgres/secret.key")];
  return { facts: facts(release, "postgres"), launch: { flags } };
}
