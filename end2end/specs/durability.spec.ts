// What the console has acknowledged outlives its sudden death, and a copy of its database.

import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Json, expect, test } from "../harness";
import { call, importing } from "../harness/settings";

const RESTART = "/api/cd.kuboard.cn/v4/restart-workload?dryRun=All";

test("killing the process mid-write loses no acknowledged setting, key or cluster", async ({ bare, page, startKubridge }) => {
  const kubridge = await startKubridge({ contexts: [] });
  await kubridge.signIn(page);
  const send = (name: string, data?: Json) => call(page, kubridge, name, data);
  const clusters: string[] = [];
  const keys: string[] = [];
  let [serial, days] = [0, 90];
  const writers = [
    async () => {
      const id = `cluster-${++serial}`;
      await send("import-cluster", importing(id, bare.admin));
      clusters.push(id);
    },
    async () => {
      await send("set-audit-retention", { days: { before: days, after: days + 1 } });
      days += 1;
    },
    async () => {
      const limits = { clusters: [], namespaces: [], actions: ["restart-workload"] };
      keys.push(await send("create-access-key", { key: { name: `key-${++serial}`, days: 1, limits } }));
    },
  ];

  // Each kind of write has its turn at being the last one acknowledged, with the others under way.
  for (const last of writers) {
    let killed: Promise<void> | undefined;
    const keepWriting = async (write: () => Promise<void>) => {
      for (let count = 1; !killed; count++) {
        await write().catch((error: Error) => killed ?? Promise.reject(error));
        if (write === last && count === 5) killed = kubridge.stop("SIGKILL");
      }
    };
    await Promise.all(writers.map(keepWriting));
    await killed;
    await kubridge.start();

    const kept = (await send("clusters")).map((cluster: Json) => cluster.info.id);
    expect(kept).toEqual(expect.arrayContaining(clusters));
    // One that was cut short is absent or whole.
    expect((await send("check-cluster", { id: kept.at(-1) })).identity).toBe("admin");
    const imports = await send("audit", { search: { words: "import-cluster", page: 0 } });
    expect(imports.total).toBeGreaterThanOrEqual(kept.length);
    expect([days, days + 1]).toContain(imports.retention_days);
    days = imports.retention_days;
    // A key that is accepted gets as far as looking for the workload.
    const data = { cluster: clusters[0], kind: "daemonsets", namespace: "default", name: "absent" };
    for (const key of keys) {
      const reply = await page.request.post(kubridge.url(RESTART), { data, headers: { "Kb-Access-Key": key } });
      expect(reply.status()).toBe(404);
    }
  }
});

test("two consoles start together on a new folder, and a clean stop leaves one complete file", async ({ bare, page, startKubridge }, testInfo) => {
  const [dataDir, copy] = ["data", "copy"].map((name) => testInfo.outputPath(name));
  const pair = await Promise.all([0, 1].map(() => startKubridge({ contexts: [], dataDir })));
  await pair[0].signIn(page);
  await call(page, pair[0], "import-cluster", importing("prod", bare.admin));
  expect(await Promise.all(pair.map((one) => one.stop("SIGTERM")))).toEqual([0, 0]);
  expect(readdirSync(dataDir).filter((file) => file.startsWith("kubridge.db"))).toEqual(["kubridge.db"]);

  mkdirSync(copy);
  for (const file of ["kubridge.db", "secret.key"]) copyFileSync(join(dataDir, file), join(copy, file));
  const restored = await startKubridge({ contexts: [], dataDir: copy });
  await restored.signIn(page);
  expect((await call(page, restored, "check-cluster", { id: "prod" })).identity).toBe("admin");
});
