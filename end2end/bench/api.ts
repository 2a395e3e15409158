// Requests to the benchmark's API server, over connections that stay open.

import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import type { Cluster, Json } from "../harness/cluster";

export class Api {
  private readonly agent: Agent;

  constructor(readonly cluster: Cluster) {
    this.agent = new Agent({ keepAlive: true, maxSockets: 16, ca: readFileSync(cluster.admin.authority) });
  }

  /** A list as the body is a JSON Patch. It throws unless the reply is a success. */
  send(method: string, path: string, body?: Json): Promise<string> {
    const patch = Array.isArray(body) ? "json-patch+json" : "merge-patch+json";
    const headers = { authorization: `Bearer ${this.cluster.admin.user.token}`, "content-type": `application/${method === "PATCH" ? patch : "json"}` };
    return new Promise((resolve, reject) => {
      const sent = request(this.cluster.admin.server + path, { method, headers, agent: this.agent }, (reply) => {
        text(reply).then((said) => (reply.statusCode! < 300 ? resolve(said) : reject(new Error(`${method} ${path}: ${said}`))), reject);
      });
      sent.on("error", reject).end(body && JSON.stringify(body));
    });
  }

  /** How many watches of a resource are open, by the API server's own count. */
  async watches(resource: string): Promise<number> {
    const lines = (await this.send("GET", "/metrics")).split("\n");
    const open = lines.filter((line) => ["apiserver_longrunning_requests{", `resource="${resource}"`, 'verb="WATCH"'].every((part) => line.includes(part)));
    return open.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
}
