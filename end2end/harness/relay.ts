// What the proxies share: a loopback server whose connections can be cut, and WebSockets passed through.

import type { IncomingMessage } from "node:http";
import type { AddressInfo, Server, Socket } from "node:net";
import type { Duplex } from "node:stream";

export class Listener {
  private readonly sockets = new Set<Socket>();
  /** While set, connections are dropped as they come. */
  refusing = false;

  constructor(private readonly server: Server) {
    // Closing an idle HTTP connection could race with the client's next request on it.
    Object.assign(server, { requestTimeout: 0, keepAliveTimeout: 0 });
    server.on("connection", (socket: Socket) => {
      this.sockets.add(socket.on("close", () => this.sockets.delete(socket)));
      if (this.refusing) socket.destroy();
    });
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get connections(): number {
    return this.sockets.size;
  }

  listen(): Promise<void> {
    return new Promise((resolve) => this.server.listen(0, "127.0.0.1", resolve));
  }

  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  close(): void {
    this.server.close();
    this.cut();
  }
}

/** Repeats an upgrade request to `upstream`, and joins the two. */
export function tunnel(request: IncomingMessage, client: Duplex, head: Buffer, upstream: Duplex): void {
  const headers = request.rawHeaders.map((word, index) => word + (index % 2 ? "\r\n" : ": "));
  upstream.write(`${request.method} ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
  // After a refusal the client would use the connection again, and those requests would go past the proxy.
  upstream.once("data", (reply: Buffer) => {
    upstream.pause().unshift(Buffer.from(reply.toString("latin1").replace(/^HTTP\/1\.1 (?!101).*\r\n/, "$&Connection: close\r\n"), "latin1"));
    splice(client, head, upstream);
  });
  for (const [from, to] of [[client, upstream], [upstream, client]]) from.on("error", () => to.destroy()).on("close", () => to.end());
}

/** Passes bytes both ways until either side ends. `head` is what has been read from `client` already. */
export function splice(client: Duplex, head: Buffer, upstream: Duplex): void {
  upstream.write(head);
  for (const [from, to] of [[client, upstream], [upstream, client]]) {
    from.on("error", () => to.destroy()).on("close", () => to.end()).pipe(to);
  }
}
