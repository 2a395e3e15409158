// The cluster that a release's stored credentials name. Its address and certificates never change, as the credentials
// cannot. It notes how each request came, and passes it on to a test cluster as that one's administrator.

import { readFileSync } from "node:fs";
import { type IncomingMessage, createServer as createProxy } from "node:http";
import { createServer, request as forward } from "node:https";
import { type Server, type Socket, connect } from "node:net";
import { join } from "node:path";
import type { TLSSocket } from "node:tls";
import { expect } from "@playwright/test";
import type { Cluster, Json } from "../harness/cluster";
import { Listener, splice } from "../harness/relay";

/** Both ports are outside the ranges that `freePort` and the kernel choose from. */
const [HOST, PORT, PROXY_PORT] = ["127.86.42.1", 26443, 23128];
const SERVER = `https://${HOST}:${PORT}`;

/** Throw-away certificates that last until the year 2300. `authority.crt` signed the other two. */
const pem = (name: string): string => readFileSync(join(import.meta.dirname, "certificates", name), "utf8");
const data = (name: string): string => btoa(pem(name));

/** How a request came. */
export interface Arrival {
  authorization?: string;
  /** The name in the client's certificate. */
  certificate?: string;
  serverName?: string;
  proxied?: true;
}

/** By cluster id: between them, every field of a kubeconfig that an import keeps. */
export const CREDENTIALS: Record<string, { cluster: Json; user: Json; namespace?: string; arrives: Arrival }> = {
  prod: {
    cluster: { server: SERVER, "certificate-authority-data": data("authority.crt") },
    user: { token: "throw-away-token" },
    namespace: "shop",
    arrives: { authorization: "Bearer throw-away-token" },
  },
  "arn:test:cluster/edge": {
    cluster: {
      server: SERVER,
      "certificate-authority-data": data("authority.crt"),
      "tls-server-name": "api.example.test",
      "proxy-url": `http://${HOST}:${PROXY_PORT}`,
    },
    user: { "client-certificate-data": data("client.crt"), "client-key-data": data("client.key") },
    arrives: { certificate: "client", serverName: "api.example.test", proxied: true },
  },
  测试: {
    cluster: { server: SERVER, "insecure-skip-tls-verify": true },
    user: { username: "tester", password: "throw-away password" },
    arrives: { authorization: `Basic ${btoa("tester:throw-away password")}` },
  },
};

export class FixedCluster {
  readonly arrivals: Arrival[] = [];
  /** The local ports of the proxy's connections to the server. */
  private readonly tunnels = new Set<number | undefined>();
  private readonly listeners: Listener[] = [];

  static async start(cluster: Cluster): Promise<FixedCluster> {
    const self = new FixedCluster();
    const tls = { cert: pem("server.crt"), key: pem("server.key"), requestCert: true, rejectUnauthorized: false };
    const { hostname, port } = new URL(cluster.admin.server);
    const upstream = { hostname, port, ca: readFileSync(cluster.admin.authority) };
    const server = createServer(tls, (request, response) => {
      self.note(request);
      const headers = { ...request.headersDistinct, host: hostname, authorization: `Bearer ${cluster.admin.user.token}` };
      const outgoing = forward({ ...upstream, method: request.method, path: request.url, headers }, (reply) => {
        response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
        reply.on("error", () => response.destroy()).pipe(response);
      });
      response.on("close", () => outgoing.destroy());
      request.pipe(outgoing.on("error", () => response.destroy()));
    });
    const proxy = createProxy().on("connect", (_, client, head) => {
      const tunnel: Socket = connect(PORT, HOST, () => self.tunnels.add(tunnel.localPort));
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(client, head, tunnel);
    });
    await self.listen(server, PORT);
    await self.listen(proxy, PROXY_PORT);
    return self;
  }

  close(): void {
    for (const listener of this.listeners) listener.close();
  }

  /** Tests that run at the same time take turns at the address. */
  private async listen(server: Server, port: number): Promise<void> {
    this.listeners.push(new Listener(server));
    const attempt = () => new Promise((resolve) => server.removeAllListeners("error").once("error", resolve).listen(port, HOST, () => resolve("listening")));
    await expect.poll(attempt, { timeout: 120_000 }).toBe("listening");
  }

  private note({ headers, socket }: IncomingMessage): void {
    const tls = socket as TLSSocket & { servername: string | false };
    this.arrivals.push({
      authorization: headers.authorization,
      certificate: tls.getPeerCertificate().subject?.CN?.toString(),
      serverName: tls.servername || undefined,
      proxied: this.tunnels.has(tls.remotePort) || undefined,
    });
  }
}
