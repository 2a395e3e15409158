// A proxy of the kind that HTTPS_PROXY names. Whatever host it is asked for, it leads to loopback.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type Socket, connect, createServer as createSocketServer } from "node:net";
import { join } from "node:path";
import type { Cluster } from "./cluster";
import { Listener, splice } from "./relay";

export class ForwardProxy {
  /** The host of each tunnel that it opened. */
  readonly hosts = new Set<string>();
  readonly listener: Listener;
  private readonly upstream: number;

  /** With an `account`, as in `name:password`, it refuses whoever gives another. */
  private constructor(
    cluster: Cluster,
    private readonly scheme: "http" | "https" | "socks5",
    private readonly account?: string,
  ) {
    this.upstream = Number(new URL(cluster.admin.server).port);
    if (scheme === "socks5") {
      this.listener = new Listener(createSocketServer((client) => void this.socks(client).catch(() => client.destroy())));
      return;
    }
    const pki = (name: string) => readFileSync(join(cluster.folder, "pki", name));
    const server = scheme === "https" ? createSecureServer({ cert: pki("api.crt"), key: pki("api.key") }) : createServer();
    server.on("connect", ({ url, headers }, client, head) => {
      client.on("error", () => {});
      if (account && headers["proxy-authorization"] !== `Basic ${btoa(account)}`) return void client.end("HTTP/1.1 407 Who are you\r\n\r\n");
      this.hosts.add(url!.replace(/:\d+$/, ""));
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(client, head, connect(this.upstream, "127.0.0.1"));
    });
    this.listener = new Listener(server);
  }

  static async start(cluster: Cluster, scheme: ForwardProxy["scheme"], account?: string): Promise<ForwardProxy> {
    const proxy = new ForwardProxy(cluster, scheme, account);
    await proxy.listener.listen();
    return proxy;
  }

  get address(): string {
    return `127.0.0.1:${this.listener.port}`;
  }

  /** With its account. */
  get url(): string {
    return `${this.scheme}://${this.account ? `${this.account.split(":").map(encodeURIComponent).join(":")}@` : ""}${this.address}`;
  }

  /** RFC 1928, for a host name, and RFC 1929. */
  private async socks(client: Socket): Promise<void> {
    client.on("error", () => {});
    const take = async (count: number): Promise<Buffer> => {
      for (;;) {
        const bytes = client.read(count);
        if (bytes) return bytes;
        await once(client, "readable");
      }
    };
    const counted = async () => (await take((await take(1))[0])).toString();
    await take(1);
    await counted();
    client.write(Buffer.of(5, this.account ? 2 : 0));
    if (this.account) {
      await take(1);
      if (`${await counted()}:${await counted()}` !== this.account) return void client.end(Buffer.of(1, 1));
      client.write(Buffer.of(1, 0));
    }
    await take(4);
    this.hosts.add(await counted());
    await take(2);
    client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    splice(client, Buffer.alloc(0), connect(this.upstream, "127.0.0.1"));
  }
}
