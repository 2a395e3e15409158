// One topic of the live stream as it is sent, which costs far less than a page and misses no state between two looks.

import { type ClientRequest, get } from "node:http";
import { createInterface } from "node:readline";
import type { Json } from "./cluster";
import type { Kubridge } from "./kubridge";
import { streamUrl } from "./usage";

/** The rows' names and how far they can be trusted. */
export interface ListState {
  freshness: "Syncing" | "Live" | "Stale" | "Failed";
  names: string[];
  why?: string;
}

export class ListFollower {
  /** Every answer so far. */
  readonly states: ListState[] = [];
  private readonly request: ClientRequest;

  constructor(kubridge: Kubridge, cookie: string, [cluster, namespace, resource]: [string, string, string]) {
    const topic = { List: { resource, clusters: [cluster], namespaces: [namespace], search: "", size: 50 } };
    // As over HTTP/2, so that one cookie holds more than three streams.
    const url = `${streamUrl(kubridge, [topic])}&multiplexed=true`;
    this.request = get(url, { headers: { cookie }, agent: false }, (reply) => {
      createInterface(reply).on("error", () => {}).on("line", (line) => {
        const page = line.startsWith("data:") && JSON.parse(line.slice(5)).Answer?.[1].Ok;
        if (page) this.states.push(state(page));
      });
    }).on("error", () => {});
  }

  get latest(): ListState | undefined {
    return this.states.at(-1);
  }

  close(): void {
    this.request.destroy();
  }
}

function state({ rows, sources: [{ freshness }] }: Json): ListState {
  const why = (freshness.Stale?.error ?? freshness.Failed)?.message.en;
  const names = rows.map((row: Json) => row.name).sort();
  return { freshness: typeof freshness === "string" ? freshness : Object.keys(freshness)[0], names, why } as ListState;
}
