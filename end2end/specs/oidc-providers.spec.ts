// ID tokens as the large providers write them.

import { type Json, expect, test } from "../harness";
import { IdentityProvider, Team } from "../harness/team";

test("tokens in the shape of Auth0's and ZITADEL's sign in, and groups that are left out are not lost", async ({ playwright, startKubridge }) => {
  const provider = await IdentityProvider.start();
  try {
    const team = await Team.start(startKubridge, { local: {}, oidc: provider.config }, { contexts: [], env: provider.env });
    const { kubridge } = team;
    provider.allow(kubridge.url(""));
    const person = provider.person(["ops"]);
    /** Gives the user, or what the sign-in page would say. */
    const signIn = async (claims: Json): Promise<string> => {
      provider.idTokenClaims = claims;
      const browser = await playwright.request.newContext();
      try {
        const form = await browser.get(kubridge.url("/sign-in/oidc"));
        await browser.post(form.url(), { form: { login: person.login } });
        const ask = async (path: string) => (await browser.post(kubridge.url(path), { data: {} })).json();
        const { failure } = await ask("/sign-in/methods");
        const { user } = await ask("/api/console");
        return user ? `${user.name} in ${user.groups}` : `${failure.message.en} ${failure.detail}`;
      } finally {
        await browser.dispose();
      }
    };

    const admitted = `${person.user} in oidc:ops`;
    expect(await signIn({ updated_at: "2024-05-06T07:08:09.123Z" })).toBe(admitted);
    expect(await signIn({ aud: ["project", "kubridge"], azp: "kubridge" })).toBe(admitted);
    expect(await signIn({ aud: ["project", "kubridge"], azp: "project" })).toContain("azp claim is not this client");
    expect(await signIn({ aud: ["project", "kubridge"] })).toContain("azp claim is not this client");
    expect(await signIn({ aud: ["project", "other"], azp: "kubridge" })).toContain("must contain `kubridge`");

    provider.change(person, { groups: undefined });
    const overage = { _claim_names: { groups: "src1" }, _claim_sources: { src1: { endpoint: `${provider.issuer}/groups` } } };
    expect(await signIn(overage)).toContain("more than 200 groups");
    expect((await team.call("users")).accounts).toContainEqual(expect.objectContaining({ name: person.user, groups: ["oidc:ops"] }));
  } finally {
    provider.close();
  }
});
