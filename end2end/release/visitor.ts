// A client of a shared console that has cookies of its own and no page.

import { type APIRequestContext, request } from "@playwright/test";
import type { Json } from "../harness/cluster";
import type { Kubridge } from "../harness/kubridge";
import type { IdentityProvider } from "../harness/team";

export class Visitor {
  private constructor(
    private readonly kubridge: Kubridge,
    readonly client: APIRequestContext,
  ) {}

  static async of(kubridge: Kubridge, headers: Record<string, string> = {}): Promise<Visitor> {
    return new Visitor(kubridge, await request.newContext({ extraHTTPHeaders: headers, userAgent: "Firefox/1", ignoreHTTPSErrors: true }));
  }

  /** The reply's JSON, a refusal's too. */
  async post(path: string, data: Json = {}): Promise<Json> {
    return (await this.client.post(this.kubridge.url(path), { data })).json();
  }

  /** Calls a server function, and throws a refusal. */
  async call(name: string, data: Json = {}): Promise<Json> {
    const reply = await this.client.post(this.kubridge.url(`/api/${name}`), { data });
    if (!reply.ok()) throw new Error(`${name}: ${await reply.text()}`);
    return reply.json();
  }

  /** Who the console takes it for, if anyone. */
  async user(): Promise<Json> {
    return (await this.post("/api/console")).user;
  }

  async cookie(): Promise<string> {
    return (await this.client.storageState()).cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  }

  /** Signs in at the provider as `subject`, with these claims in the ID token. */
  async signInAt(provider: IdentityProvider, subject: string, claims: Json): Promise<void> {
    provider.idTokenClaims = claims;
    const form = await this.client.get(this.kubridge.url("/sign-in/oidc"));
    await this.client.post(form.url(), { form: { login: subject } });
  }
}
