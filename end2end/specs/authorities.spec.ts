// The console as a TLS client of an identity provider and of PostgreSQL, both signed by a private authority.

import { mkdirSync } from "node:fs";
import { certificate } from "../harness/certificate";
import { expect, test } from "../harness/hosting";
import { IdentityProvider, SITE } from "../harness/identity-provider";
import { button } from "../harness/page";
import { Team } from "../harness/team";

test("a public client signs in at an HTTPS provider, but only at one that ca-file vouches for", async ({ page, startKubridge }) => {
  const folder = test.info().outputPath("certificates");
  mkdirSync(folder);
  const [authority, stranger] = ["authority", "stranger"].map((name) => certificate(folder, name));
  const provider = await IdentityProvider.start({ tls: certificate(folder, "provider", authority, SITE), publicClient: true });
  try {
    const begin = async (trust: object) => {
      const { kubridge } = await Team.start(startKubridge, { oidc: { ...provider.config, ...trust } }, { contexts: [] });
      provider.allow(kubridge.url(""));
      await page.goto(kubridge.url("/"));
      await page.getByRole("link", { name: "Sign in with Test ID" }).click();
    };
    for (const trust of [{}, { "ca-file": stranger.cert }]) {
      await begin(trust);
      await expect(page.getByRole("alert")).toContainText("UnknownIssuer");
    }
    const person = provider.person();
    await begin({ "ca-file": authority.cert });
    await provider.signIn(page, person);
    await expect(button(page, `User: ${person.user}`)).toBeVisible();
  } finally {
    provider.close();
  }
});

test("PostgreSQL is reached over TLS, and refused if its certificate cannot be verified", async ({ startPostgres, startKubridge }) => {
  const postgres = await startPostgres();
  const authority = certificate(postgres.folder, "authority");
  await postgres.demandTls(certificate(postgres.folder, "database", authority));
  const start = (query: string) =>
    Team.start(startKubridge, undefined, { contexts: [], env: { KUBRIDGE_DATABASE_URL: `${postgres.url}?${query}` } });

  const refusal = await start("sslmode=verify-full").catch((error: Error) => error.message);
  expect(refusal).toContain("UnknownIssuer");
  expect(refusal).not.toContain(postgres.password);
  await start(`sslmode=verify-full&sslrootcert=${authority.cert}`);
  expect(await postgres.rows("SELECT name FROM users")).toEqual(["local:admin"]);
});
