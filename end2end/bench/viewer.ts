// A tab without a browser: a sign-in of its own, and a live stream.

import { get } from "node:http";
import { createInterface } from "node:readline";
import type { Json } from "../harness/cluster";
import type { Kubridge } from "../harness/kubridge";
import { percentile, timed } from "./measure";
import { app } from "./pods";

const SORTS = ["", "name", "-name", "namespace", "age", "status", "-restarts", "ip", "node"];
const SEARCHES = 200;

export class Viewer {
  private constructor(
    private readonly kubridge: Kubridge,
    private readonly cookie: string,
  ) {}

  static async signIn(kubridge: Kubridge): Promise<Viewer> {
    const reply = await fetch(kubridge.signInUrl, { redirect: "manual" });
    return new Viewer(kubridge, reply.headers.getSetCookie().map((line) => line.split(";")[0]).join("; "));
  }

  /** Waits for a page that is `wanted`, and gives the function that leaves. Until then it keeps reading. */
  follow(query: Json, wanted: (page: Json) => boolean): Promise<() => void> {
    return this.followTopics([{ List: { clusters: ["bench"], ...query } }], wanted);
  }

  /** The same for any topics. `wanted` is asked about the answers to the first. */
  followTopics(all: Json[], wanted: (answer: Json) => boolean): Promise<() => void> {
    const topics = JSON.stringify(all);
    return new Promise((resolve, reject) => {
      const stream = get(this.kubridge.url(`/api/stream?${new URLSearchParams({ topics })}`), { headers: { cookie: this.cookie }, agent: false }, (reply) => {
        const lines = createInterface(reply).on("error", reject).on("line", function look(line) {
          const [index, answer] = (line.startsWith("data:") && JSON.parse(line.slice(5)).Answer) || [];
          if (answer?.Err) reject(new Error(answer.Err.message.en));
          if (index !== 0 || !answer?.Ok || !wanted(answer.Ok)) return;
          lines.off("line", look);
          resolve(() => stream.destroy());
        });
        reply.on("close", () => reject(new Error(`a stream ended with status ${reply.statusCode} and no such page`)));
      });
      stream.on("error", reject);
    });
  }

  /** Until the whole list is there. */
  async sync(resource: string, total: number): Promise<void> {
    (await this.follow({ resource }, (page) => page.total === total && isLive(page)))();
  }

  /** Until the diagnosis is complete. Every page starts it, for the count in the navigation. */
  async diagnosis(): Promise<void> {
    (await this.followTopics([{ Problems: { clusters: ["bench"], size: 0 } }], (found) => !found.unchecked.is_syncing))();
  }

  async csv(pods: number): Promise<void> {
    const columns = ["cluster", "namespace", "name", "status", "ready", "restarts", "ip", "node", "age"];
    const body = JSON.stringify({ request: { query: { resource: "pods", clusters: ["bench"] }, columns, language: "English" } });
    const reply = await fetch(this.kubridge.url("/api/list-csv"), { method: "POST", headers: { cookie: this.cookie, "content-type": "application/json" }, body });
    const text = await reply.text();
    if (text.split("\\r\\n").length !== pods + 2) throw new Error(`the CSV is not whole: ${text.slice(0, 200)}`);
  }

  /** The 95th percentile and the slowest of a mix of searches, selectors, orders and pages from the first to the last, with HTTP. */
  async searchTime(pods: number): Promise<{ search: number; slowestSearch: number }> {
    const times: number[] = [];
    for (let index = 0; index < SEARCHES; index++) {
      const sort = SORTS[index % SORTS.length];
      const search = [app(14 * index), "CrashLoop", `10.0.${index}`, ":1.4.3"][(index >> 2) % 4];
      const narrowing = [index % 8 ? {} : { health: ["Failing", "Warning"] }, { search }, { labels: "tier=web,app!=none" }, { page: Math.floor((pods / 50) * (index / SEARCHES)) }];
      times.push(await timed(async () => (await this.follow({ resource: "pods", sort, ...narrowing[index % 4] }, isLive))()));
    }
    return { search: percentile(times, 0.95), slowestSearch: Math.max(...times) };
  }
}

const isLive = (page: Json): boolean => page.sources[0].freshness === "Live";

/** Half on pods and half on Deployments, in different orders and on different pages. It gives the function that ends them. */
export async function openViewers(kubridge: Kubridge, viewers: number): Promise<() => void> {
  const leaving: (() => void)[] = [];
  for (let index = 0; index < viewers; index++) {
    const query = { resource: index % 2 ? "pods" : "deployments.apps", sort: SORTS[index % SORTS.length], page: index % 5 };
    leaving.push(await (await Viewer.signIn(kubridge)).follow(query, isLive));
  }
  return () => leaving.forEach((leave) => leave());
}
