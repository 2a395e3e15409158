// A reverse proxy in front of a console with nginx's habits: it buffers replies and drops idle connections.

import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import type { Kubridge } from "./kubridge";
import { Listener, tunnel } from "./relay";

export class FrontProxy {
  /** How many replies and WebSockets it has dropped for their silence. */
  dropped = 0;
  readonly listener: Listener;

  private constructor(
    private readonly kubridge: Kubridge,
    idleMs: number,
  ) {
    const upstream = { host: "127.0.0.1", port: Number(new URL(kubridge.origin).port) };
    const drop = (side: { destroy(): void }) => () => {
      this.dropped += 1;
      side.destroy();
    };
    const server = createServer((request, response) => {
      const { method, url: path, headers } = request;
      const outgoing = forward({ ...upstream, method, path, headers, agent: false }, (reply) => {
        const head = () => response.writeHead(reply.statusCode!, { ...reply.headers, connection: "keep-alive" });
        if (reply.headers["x-accel-buffering"] === "no") reply.on("error", () => response.destroy()).pipe(head());
        else buffer(reply).then((body) => head().end(body), () => response.destroy());
      });
      outgoing.setTimeout(idleMs, drop(response)).on("error", () => response.destroy());
      response.on("close", () => outgoing.destroy());
      request.pipe(outgoing);
    });
    server.on("upgrade", (request, socket, head) => {
      const outgoing = connect(upstream);
      tunnel(request, socket, head, outgoing.setTimeout(idleMs, drop(outgoing)));
    });
    this.listener = new Listener(server);
  }

  static async start(kubridge: Kubridge, idleMs: number): Promise<FrontProxy> {
    const proxy = new FrontProxy(kubridge, idleMs);
    await proxy.listener.listen();
    return proxy;
  }

  /** `Kubridge.open`, through this proxy. */
  async open(page: Page, path: string): Promise<void> {
    await this.kubridge.signIn(page);
    await page.goto(`http://127.0.0.1:${this.listener.port}${this.kubridge.basePath}${path}`);
  }

  close(): void {
    this.listener.close();
  }
}
