// A shared console: its configuration, its first administrator, local accounts, and rights for their users.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type APIRequestContext, type Page, expect, request } from "@playwright/test";
import type { Json } from "./cluster";
import type { Kubridge, Launch } from "./kubridge";
import { type Namespace, uniqueName } from "./namespace";

export { IdentityProvider } from "./identity-provider";

export interface Account {
  /** As it is typed. */
  name: string;
  /** As Kubernetes sees it. */
  user: string;
  password: string;
}

const PASSWORD = "a long enough phrase";

export class Team {
  readonly admin: Account = { name: "admin", user: "local:admin", password: PASSWORD };
  /** The administrator's browser, with no page. */
  private cookie = "";

  private constructor(readonly kubridge: Kubridge) {}

  /**
   * Starts a console with the `startKubridge` fixture. `signIn` is that section of its configuration, and `more` holds
   * the other keys. A replica that finds the first administrator made is started the same way.
   */
  static async start(
    startKubridge: (launch?: Partial<Launch>) => Promise<Kubridge>,
    signIn: Json = { local: {} },
    { more = {}, ...launch }: Partial<Launch> & { more?: Json } = {},
  ): Promise<Team> {
    // It outlives the start, for a restart to read.
    const folder = mkdtempSync(join(tmpdir(), "kubridge-team-"));
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    const file = join(folder, "config.yaml");
    writeFileSync(file, JSON.stringify({ "sign-in": signIn, ...more }));
    const team = new Team(await startKubridge({ ...launch, flags: ["--config", file, ...(launch.flags ?? [])] }));
    const first = firstPassword(team.kubridge.output);
    if (first) await team.choosePassword(team.admin, first);
    return team;
  }

  /** Calls a server function as the administrator, and gives its answer. It throws a refusal. */
  async call(name: string, data: Json = {}): Promise<Json> {
    const send = () => this.post(`/api/${name}`, data, this.cookie);
    let reply = await send();
    if (reply.status === 401) {
      this.cookie = await this.cookieOf(this.admin);
      reply = await send();
    }
    if (reply.status !== 200) throw new Error(`${name}: ${reply.status} ${reply.text}`);
    return JSON.parse(reply.text);
  }

  /** A local account of a new name, which has chosen its password. Kubernetes sees `local:` before each group. */
  async account({ groups = [] as string[], administrator = false } = {}): Promise<Account> {
    const name = uniqueName("user");
    const account = { name, user: `local:${name}`, password: PASSWORD };
    await this.choosePassword(account, await this.call("create-account", { name, profile: { groups, administrator } }));
    return account;
  }

  /** Signs a page's browser in, or a `request` fixture. */
  async signIn(browser: Page | APIRequestContext, account: Account = this.admin): Promise<void> {
    const client = "request" in browser ? browser.request : browser;
    const reply = await client.post(this.kubridge.url("/sign-in/password"), { data: account });
    expect(await reply.json()).toBe("SignedIn");
  }

  /** Signs in, and goes to a path below the base path. */
  async open(page: Page, path: string, account: Account = this.admin): Promise<void> {
    await this.signIn(page, account);
    await page.goto(this.kubridge.url(path));
  }

  /** The `Cookie` header of a new sign-in. */
  async cookieOf(account: Account): Promise<string> {
    const reply = await this.post("/sign-in/password", account);
    expect(reply.text).toBe('"SignedIn"');
    return reply.cookie;
  }

  private async choosePassword({ name, password }: Account, generated: string): Promise<void> {
    const reply = await this.post("/sign-in/password", { name, password: generated, new_password: password });
    expect(reply.text).toBe('"SignedIn"');
    if (name === this.admin.name) this.cookie = reply.cookie;
  }

  private async post(path: string, data: Json, cookie = ""): Promise<{ status: number; text: string; cookie: string }> {
    const client = await request.newContext({ ignoreHTTPSErrors: true });
    try {
      const reply = await client.post(this.kubridge.url(path), { data, headers: { cookie } });
      return { status: reply.status(), text: await reply.text(), cookie: reply.headers()["set-cookie"]?.split(";")[0] };
    } finally {
      await client.dispose();
    }
  }
}

/** The first administrator's generated password, in what a console has printed. */
export const firstPassword = (output: string) => /one-time password (\w+)/.exec(output)?.[1];

/** Gives a ClusterRole in a namespace to a `User` or a `Group`, named as Kubernetes sees it. Gives the binding's name. */
export async function grant(ns: Namespace, role: string, name: string, kind: "User" | "Group" = "User"): Promise<string> {
  const binding = uniqueName(role);
  await ns.kubectl(["create", "rolebinding", binding, `--clusterrole=${role}`, `--${kind.toLowerCase()}=${name}`]);
  return binding;
}
