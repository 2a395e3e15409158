// A real OpenID Connect provider, on a loopback site of its own. It demands PKCE, and gives groups only by UserInfo.

import { type KeyObject, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type IncomingMessage, type Server, type ServerResponse, createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import Provider from "oidc-provider";
import type { Certificate } from "./certificate";
import type { Json } from "./cluster";
import { uniqueName } from "./namespace";

export const SITE = "127.0.0.3";
const CLIENT = "kubridge";
const FORM = `<!doctype html><title>Test ID</title><link rel="icon" href="data:,">
<form method="post"><label>Login <input name="login"></label><button>Continue</button><button name="deny" value="1">Deny</button></form>`;

export interface Person {
  login: string;
  /** As Kubernetes sees it. */
  user: string;
}

export class IdentityProvider {
  issuer = "";
  /** Claims that are put into each ID token, to act like another provider. */
  idTokenClaims: Json = {};
  private readonly secret = randomBytes(16).toString("hex");
  private readonly claims = new Map<string, Json>();
  private readonly redirects = new Set<string>();

  private constructor(private readonly server: Server) {}

  /** With `tls` it speaks HTTPS. A public client has no secret, so its console takes no `env`. */
  static async start({ tls, publicClient }: { tls?: Certificate; publicClient?: boolean } = {}): Promise<IdentityProvider> {
    const self = new IdentityProvider(tls ? createSecureServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }) : createServer());
    await once(self.server.listen(0, SITE), "listening");
    self.issuer = `${tls ? "https" : "http"}://${SITE}:${(self.server.address() as AddressInfo).port}`;
    const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
    const proof = publicClient ? { token_endpoint_auth_method: "none" as const } : { client_secret: self.secret };
    const provider = new Provider(self.issuer, {
      clients: [{ client_id: CLIENT, ...proof, redirect_uris: ["https://unused.test/"] }],
      jwks: { keys: [key.export({ format: "jwk" })] },
      cookies: { keys: [self.secret] },
      claims: { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...self.claims.get(sub) }) }),
    });
    // A console's port is known only once it runs, which is after it has been told of the provider.
    provider.Client.prototype.redirectUriAllowed = (uri: string) => self.redirects.has(uri);
    provider.use(async (context, next) => {
      await next();
      const body: Json = context.body;
      if (body?.id_token) body.id_token = amended(body.id_token, self.idTokenClaims, key);
    });
    const answer = provider.callback();
    self.server.on("request", (request, response) => {
      const asked = request.url!.startsWith("/interaction/");
      void (asked ? ask(provider, request, response) : answer(request, response));
    });
    return self;
  }

  /** The `oidc` part of a console's `sign-in` section. The console also needs `env`. */
  get config(): Json {
    return { issuer: this.issuer, "client-id": CLIENT, label: "Test ID" };
  }

  get env(): Record<string, string> {
    return { KUBRIDGE_OIDC_CLIENT_SECRET: this.secret };
  }

  /** Registers a console by its public URL, base path included. */
  allow(address: string): void {
    this.redirects.add(`${address.replace(/\/$/, "")}/sign-in/oidc/callback`);
  }

  /** A new person. Kubernetes sees `oidc:` before each group. */
  person(groups: string[] = []): Person {
    const login = uniqueName("person");
    const email = `${login}@example.test`;
    this.claims.set(login, { email, email_verified: true, groups });
    return { login, user: `oidc:${email}` };
  }

  /** Changes what UserInfo says of a person. */
  change({ login }: Person, claims: Json): void {
    Object.assign(this.claims.get(login), claims);
  }

  /** Fills in the provider's page. */
  async signIn(page: Page, { login }: Person): Promise<void> {
    await page.getByLabel("Login").fill(login);
    await page.getByRole("button", { name: "Continue" }).click({ noWaitAfter: true });
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}

function amended(token: string, claims: Json, key: KeyObject): string {
  const [header, payload] = token.split(".");
  const all = { ...JSON.parse(Buffer.from(payload, "base64url").toString()), ...claims };
  const signed = `${header}.${Buffer.from(JSON.stringify(all)).toString("base64url")}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}

async function ask(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "GET") {
    response.writeHead(200, { "content-type": "text/html", "x-frame-options": "DENY" }).end(FORM);
    return;
  }
  const form = new URLSearchParams(await text(request));
  if (form.has("deny")) return provider.interactionFinished(request, response, { error: "access_denied" });
  const accountId = form.get("login")!;
  const grant = new provider.Grant({ accountId, clientId: CLIENT });
  grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope as string);
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}
