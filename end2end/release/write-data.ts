// Runs a release's binary on SQLite and on PostgreSQL, and keeps what it stored in a folder here. It needs faketime,
// GNU tar, kubectl and PostgreSQL on PATH, and the test cluster without kubelets:
//
//   KUBRIDGE_BINARY=FILE KUBRIDGE_TEST_BARE_CLUSTER=FOLDER end2end/node_modules/.bin/tsx end2end/release/write-data.ts COMMIT

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bareCluster } from "../harness/cluster";
import { Kubridge, type Launch } from "../harness/kubridge";
import { Namespace } from "../harness/namespace";
import { Postgres } from "../harness/postgres";
import { IdentityProvider } from "../harness/team";
import { grantCicd } from "./cicd-rights";
import { fillPersonal, fillShared } from "./fill";
import { FixedCluster } from "./fixed-cluster";
import { CONTEXT, PROXY, WRITTEN_ON, releaseFile } from "./stored-data";

const release = process.argv[2] ?? "";
if (!/^[0-9a-f]{7}$/.test(release) || !process.env.KUBRIDGE_BINARY) throw new Error("Set KUBRIDGE_BINARY, and give the first 7 digits of its commit.");
if (existsSync(releaseFile(release, "sqlite"))) throw new Error(`${release} has its data already, which must stay as it is.`);

/** A start whose clock is at this hour of `WRITTEN_ON`. */
function clockAt(hour: number): Record<string, string> {
  const library = execFileSync("faketime", ["-m", "-f", "+0", "printenv", "LD_PRELOAD"], { encoding: "utf8" }).trim();
  return { LD_PRELOAD: library, FAKETIME: `@${WRITTEN_ON} ${hour}:00:00`, FAKETIME_DONT_FAKE_MONOTONIC: "1", TZ: "UTC" };
}

const [bare, scratch] = [bareCluster(), mkdtempSync(join(tmpdir(), "kubridge-release-"))];
const [cluster, provider, postgres, ns] = await Promise.all([
  FixedCluster.start(bare),
  IdentityProvider.start(),
  new Postgres().start(),
  Namespace.create(bare),
]);

/** Starts a console, and stops it as the manual says to before a backup. */
async function using<Result>(launch: Partial<Launch>, work: (kubridge: Kubridge) => Promise<Result>): Promise<Result> {
  const kubridge = new Kubridge({ contexts: [{ ...bare.admin, id: CONTEXT }], ...launch });
  try {
    const result = await work(await kubridge.start());
    if ((await kubridge.stop("SIGTERM")) !== 0) throw new Error(`kubridge did not stop cleanly:\n${kubridge.output}`);
    return result;
  } finally {
    await kubridge.remove();
  }
}

/** Fills one database, as a personal console and then as a shared one. Gives the console's data folder. */
async function fill(database: string, flags: string[]): Promise<string> {
  const [dataDir, config] = [join(scratch, database), join(scratch, "config.yaml")];
  writeFileSync(config, JSON.stringify({ "sign-in": { local: {}, oidc: provider.config, proxy: PROXY } }));
  const personal = await using({ dataDir, flags: [...flags, "--sign-out"], env: clockAt(11) }, fillPersonal);
  const facts = await using({ dataDir, flags: [...flags, "--config", config], env: { ...clockAt(12), ...provider.env } }, (kubridge) => {
    provider.allow(kubridge.url(""));
    return fillShared(kubridge, provider, ns);
  });
  mkdirSync(releaseFile(release, database), { recursive: true });
  writeFileSync(releaseFile(release, database, "facts.json"), `${JSON.stringify({ ...facts, keys: { ...facts.keys, personal } }, null, 1)}\n`);
  return dataDir;
}

try {
  await grantCicd(ns, readFileSync(join(import.meta.dirname, "../../deploy/cicd-role.yaml"), "utf8"), "local:ops");
  const folder = await fill("sqlite", []);
  execFileSync("tar", ["-czf", releaseFile(release, "sqlite/data.tar.gz"), "--owner=0", "--group=0", "--numeric-owner", "-C", folder, ...readdirSync(folder)]);
  copyFileSync(join(await fill("postgres", ["--database-url", postgres.url]), "secret.key"), releaseFile(release, "postgres/secret.key"));
  writeFileSync(releaseFile(release, "postgres/dump.sql"), await postgres.dump());
} finally {
  cluster.close();
  provider.close();
  await Promise.all([postgres.remove(), ns.remove()]);
  rmSync(scratch, { recursive: true });
}
