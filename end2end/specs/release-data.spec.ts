// What a release stored opens, whole, in this version. end2end/release/write-data.ts made the data with that release's binary.

import { readFileSync } from "node:fs";
import { type Json, deployment } from "../harness";
import { test as base, expect } from "../harness/hosting";
import { rowNames } from "../harness/page";
import { tableRows } from "../harness/settings";
import { IdentityProvider, Team, firstPassword } from "../harness/team";
import { grantCicd } from "../release/cicd-rights";
import { CREDENTIALS, FixedCluster } from "../release/fixed-cluster";
import { CONTEXT, OIDC_PERSON, PASSWORD, PROXY, RELEASES, releaseFile, restorePostgres, restoreSqlite, shownTo } from "../release/stored-data";
import { Visitor } from "../release/visitor";

const test = base.extend<{ fixedCluster: FixedCluster; provider: IdentityProvider }>({
  fixedCluster: async ({ bare }, use) => {
    const cluster = await FixedCluster.start(bare);
    await use(cluster);
    cluster.close();
  },
  provider: async ({}, use) => {
    const provider = await IdentityProvider.start();
    await use(provider);
    provider.close();
  },
});

const refusal = (code: number, words: string): Json => ({ code, message: expect.stringContaining(words) });

for (const release of RELEASES) {
  for (const database of ["SQLite", "PostgreSQL"]) {
    test(`all that ${release} stored in ${database} is there and works`, async ({
      bareNs: ns, fixedCluster, page, provider, startKubridge, startPostgres,
    }, testInfo) => {
      const [{ facts, launch }] = await Promise.all([
        database === "SQLite" ? restoreSqlite(release, testInfo.outputPath("data")) : startPostgres().then((postgres) => restorePostgres(release, postgres)),
        grantCicd(ns, readFileSync(releaseFile(release, "deploy/cicd-role.yaml"), "utf8"), "local:ops"),
        ns.apply(deployment("web", { spec: { replicas: 0 } })),
      ]);
      const contexts = [{ ...ns.cluster.admin, id: CONTEXT }];
      const team = await Team.start(startKubridge, { local: {}, oidc: provider.config, proxy: PROXY }, { ...launch, contexts, env: provider.env });
      let { kubridge } = team;
      expect(firstPassword(kubridge.output), "a new first administrator").toBeUndefined();
      const admin = await Visitor.of(kubridge, { cookie: facts.cookies.admin });
      const signIn = async (name: string, password = PASSWORD): Promise<Json> => (await Visitor.of(kubridge)).post("/sign-in/password", { name, password });
      const send = async (key: string, call: string, more: Json = {}): Promise<Json> => {
        const body = { cluster: "prod", kind: "deployments", namespace: ns.name, name: "web", ...more };
        return (await Visitor.of(kubridge, { "Kb-Access-Key": facts.keys[key] })).post(`/api/cd.kuboard.cn/v4/${call}`, body);
      };

      await test.step("the stored sign-in is shown the users, keys, clusters, menu and audit log that the release showed", async () => {
        expect(await shownTo(admin)).toMatchObject(facts.shown);
        expect(await (await Visitor.of(kubridge, { cookie: facts.cookies.signedOut })).user()).toBeUndefined();
      });

      await test.step("the audit log finds and shows the earlier records", async () => {
        await team.open(page, "/settings/audit?q=PATCH+local%3Aada&result=done", { name: "admin", user: "local:admin", password: PASSWORD });
        await expect(tableRows(page)).toHaveText([/local:ada.*deployments\.apps\/web.*local\.test\/box:2.*Done/]);
        await expect(page.getByText("Days kept: 400")).toBeVisible();
      });

      await test.step("the menu hides the same entries, and a hidden group stays hidden though it has gained some", async () => {
        const navigation = page.getByRole("navigation", { name: "Main" });
        const entries = (words: RegExp) => navigation.getByText(words);
        await expect(entries(/^(CronJobs|Config and storage|Device inventory)$/)).toHaveCount(3);
        await expect(entries(/^(Jobs|Network|Access control|DeviceClasses)$/)).toHaveCount(0);
      });

      await test.step("passwords, and the bars to signing in", async () => {
        expect(await signIn("ada")).toBe("SignedIn");
        expect(await signIn("newcomer", facts.oneTimePassword)).toBe("NeedsNewPassword");
        expect((await signIn("leaver")).message.en).toContain("disabled");
        expect((await signIn("locked")).message.en).toContain("Too many");
      });

      await test.step("an OIDC name stays with its person", async () => {
        provider.allow(kubridge.url(""));
        const visitor = await Visitor.of(kubridge);
        await visitor.signInAt(provider, "person-2", OIDC_PERSON.claims);
        expect(await visitor.user()).toBeUndefined();
        const owner = await Visitor.of(kubridge);
        await owner.signInAt(provider, OIDC_PERSON.subject, OIDC_PERSON.claims);
        expect(await owner.user()).toMatchObject({ name: `oidc:${OIDC_PERSON.claims.email}` });
      });

      for (const [id, { arrives }] of Object.entries(CREDENTIALS)) {
        await test.step(`the credential of ${id} reaches its cluster whole`, async () => {
          expect(await admin.call("check-cluster", { id })).toMatchObject({ ready: true, verifies_server: id !== "测试" });
          expect(fixedCluster.arrivals).toContainEqual(arrives);
        });
      }

      await test.step("a key releases with its user's groups, and the other keys and the marks refuse as before", async () => {
        const update = { images: { "local.test/box": "local.test/box:3" } };
        expect(await send("release", "update-image-tag", update)).toMatchObject({ code: 200 });
        expect((await ns.get("deployment/web")).spec.template.spec.containers[0].image).toBe("local.test/box:3");
        for (const [key, call, more, expected] of [
          ["release", "restart-workload", { cluster: CONTEXT }, refusal(403, "read-only")],
          ["release", "restart-workload", { cluster: "arn:test:cluster/edge" }, refusal(403, "read-only")],
          ["limited", "update-image-tag", update, refusal(403, "may not call")],
          ["limited", "restart-workload", { cluster: "测试" }, refusal(403, "not for cluster")],
          ["limited", "restart-workload", {}, refusal(403, "not for namespace")],
          ["disabled", "restart-workload", {}, refusal(401, "disabled")],
          ["revoked", "restart-workload", {}, refusal(401, "revoked")],
          ["leaver", "restart-workload", {}, refusal(401, "disabled")],
          ["personal", "restart-workload", {}, refusal(401, "personal mode")],
        ]) {
          expect(await send(key, call, more), key).toEqual(expected);
        }
        const ada = await Visitor.of(kubridge);
        await ada.post("/sign-in/password", { name: "ada", password: PASSWORD });
        await expect(ada.call("disable-access-key", { id: facts.keys.disabled.split(".")[0], disabled: false })).rejects.toThrow("administrator");
      });

      await test.step("a second start, as a personal console, takes its own key and lists through an import", async () => {
        await page.goto("about:blank");
        expect(await kubridge.stop("SIGTERM")).toBe(0);
        kubridge = await startKubridge({ ...launch, contexts });
        expect(await send("personal", "restart-workload")).toMatchObject({ code: 200 });
        await kubridge.open(page, `/resources/deployments.apps?cluster=prod&namespace=${ns.name}`);
        await expect(rowNames(page)).toHaveText(["web"]);
        await expect(page.getByRole("banner")).toContainText("生产 EU");
      });
    });
  }
}
