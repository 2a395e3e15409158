// A network between two programs, which can fail without telling either.

import { type AddressInfo, type Socket, connect, createServer } from "node:net";

export class TcpProxy {
  /** How many requests have matched `loseReplyTo`. */
  matched = 0;
  /** How many bytes the target has sent. */
  received = 0;
  private readonly sockets = new Set<Socket>();
  private readonly dead = new WeakSet<Socket>();
  private waiting?: (() => void)[];
  private doomed?: RegExp;

  private readonly server = createServer((client) => {
    this.keep(client);
    if (this.waiting) this.waiting.push(() => this.join(client));
    else this.join(client);
  });

  private constructor(private readonly target: URL) {}

  /** `target` is an origin on loopback. */
  static async to(target: string): Promise<TcpProxy> {
    const proxy = new TcpProxy(new URL(target));
    await new Promise<void>((resolve) => proxy.server.listen(0, "127.0.0.1", resolve));
    return proxy;
  }

  get origin(): string {
    return `${this.target.protocol}//127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** As when a VPN drops: open connections never carry a byte again, nor close. New ones wait for `mend`. */
  hang(): void {
    for (const socket of this.sockets) this.dead.add(socket);
    this.waiting = [];
  }

  mend(): void {
    const waiting = this.waiting ?? [];
    this.waiting = undefined;
    for (const join of waiting) join();
  }

  /** The next plain HTTP request that matches arrives, and its connection is cut in the place of the reply. */
  loseReplyTo(request: RegExp): void {
    this.doomed = request;
    this.matched = 0;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private keep(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.setNoDelay().on("error", () => {}).on("close", () => this.sockets.delete(socket));
  }

  private join(client: Socket): void {
    if (client.destroyed) return;
    const upstream = this.keep(connect(Number(this.target.port), "127.0.0.1"));
    upstream.on("data", (bytes) => (this.received += bytes.length));
    client.on("data", (bytes) => {
      if (this.doomed?.test(bytes.toString()) && ++this.matched === 1) upstream.prependListener("data", () => client.destroy());
    });
    for (const [from, to] of [[client, upstream], [upstream, client]]) {
      from.on("data", (bytes) => this.dead.has(from) || to.write(bytes));
      from.on("close", () => this.dead.has(from) || to.end());
    }
  }
}
