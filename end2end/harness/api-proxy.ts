// A proxy in front of the real API server that injects faults. Give a console its `context`.

import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, request as forward } from "node:https";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { connect } from "node:tls";
import type { Cluster, Context, Json } from "./cluster";
import { Listener, tunnel } from "./relay";

/** Tested against a request's line, such as `GET /api/v1/pods?watch=true`. */
type Match = RegExp;
/** Answers the request itself, or calls `pass`, perhaps later, to send it on. */
type Handler = (response: ServerResponse, pass: () => void) => void;

export class ApiProxy {
  /** Every request's line, in order. */
  readonly requests: string[] = [];
  /** How many watches the API server itself has ended with a 410. */
  expired = 0;
  /** By how many milliseconds the `Date` of replies is ahead. */
  clockOffset = 0;
  private busyConnections = 0;
  private readonly times: number[] = [];
  private readonly unanswered = new WeakSet<ServerResponse>();
  private readonly edits = new WeakMap<ServerResponse, (body: Json) => Json>();
  private readonly listener: Listener;
  private readonly handlers = new Set<{ match: Match; handler: Handler }>();
  private readonly watches = new Map<ServerResponse, string>();
  private readonly events = new EventEmitter();
  private readonly muted = new Set<Match>();
  private readonly upstream: { host: string; port: number; ca: Buffer };

  private constructor(private readonly cluster: Cluster) {
    const pki = (name: string) => readFileSync(join(cluster.folder, "pki", name));
    const { hostname, port } = new URL(cluster.admin.server);
    this.upstream = { host: hostname, port: Number(port), ca: pki("ca.crt") };
    const server = createServer({ cert: pki("api.crt"), key: pki("api.key") }, (request, response) => {
      const line = this.note(request, response);
      const pass = () => this.pass(request, response, line);
      const found = [...this.handlers].findLast(({ match }) => match.test(line));
      if (found) found.handler(response, pass);
      else pass();
    });
    server.on("upgrade", (request, socket, head) => {
      this.note(request, socket);
      tunnel(request, socket, head, connect(this.upstream));
    });
    this.listener = new Listener(server);
  }

  static async start(cluster: Cluster): Promise<ApiProxy> {
    const proxy = new ApiProxy(cluster);
    await proxy.listener.listen();
    return proxy;
  }

  /** The administrator's context, through this proxy. For another user: `{ ...user, server: proxy.context.server }`. */
  get context(): Context {
    return { ...this.cluster.admin, server: `https://127.0.0.1:${this.listener.port}` };
  }

  seen(match: Match): string[] {
    return this.requests.filter((line) => match.test(line));
  }

  /** When each of those requests came, in milliseconds. */
  seenAt(match: Match): number[] {
    return this.times.filter((_, index) => match.test(this.requests[index]));
  }

  get openWatches(): number {
    return this.watches.size;
  }

  /** Those that wait in the client's pool, with neither a request nor a WebSocket. */
  get idleConnections(): number {
    return this.listener.connections - this.busyConnections;
  }

  /** Like `fail` and `hold`, it returns the function that ends the fault. */
  intercept(match: Match, handler: Handler): () => void {
    const entry = { match, handler };
    this.handlers.add(entry);
    return () => this.handlers.delete(entry);
  }

  /** Answers with an error in the API server's shape. */
  fail(match: Match, code: number, reason = "", message = "injected fault"): () => void {
    return this.intercept(match, (response) => {
      response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(status(code, reason, message)));
    });
  }

  /** Keeps requests waiting, and sends them on when the fault ends. */
  hold(match: Match): () => void {
    const waiting: (() => void)[] = [];
    const end = this.intercept(match, (_, pass) => waiting.push(pass));
    return () => {
      end();
      for (const pass of waiting.splice(0)) pass();
    };
  }

  /** Requests are carried out, and their connections cut in the place of the reply. */
  loseReplies(match: Match): () => void {
    return this.intercept(match, (response, pass) => {
      this.unanswered.add(response);
      pass();
    });
  }

  /** Changes the JSON of the API server's replies. */
  amend(match: Match, edit: (body: Json) => Json): () => void {
    return this.intercept(match, (response, pass) => {
      this.edits.set(response, edit);
      delete response.req.headers["accept-encoding"];
      pass();
    });
  }

  /** Watches stay open, but their events are lost, until `expireWatches`. */
  muteWatches(match: Match): void {
    this.muted.add(match);
  }

  /** Ends watches as the API server does when they have fallen behind its history. It waits until one is open. */
  async expireWatches(match: Match): Promise<void> {
    while (![...this.watches.values()].some((line) => match.test(line))) await once(this.events, "watch");
    const event = { type: "ERROR", object: status(410, "Expired", "too old resource version") };
    for (const [response, line] of this.watches) {
      if (match.test(line)) response.end(`${JSON.stringify(event)}\n`);
    }
    this.muted.clear();
  }

  /** Drops every open connection, WebSockets included. */
  cut(): void {
    this.listener.cut();
  }

  /** The cluster is unreachable until `up`. */
  down(): void {
    this.listener.refusing = true;
    this.cut();
  }

  up(): void {
    this.listener.refusing = false;
  }

  close(): void {
    this.listener.close();
  }

  private note(request: IncomingMessage, reply: EventEmitter): string {
    this.busyConnections += 1;
    reply.once("close", () => (this.busyConnections -= 1));
    const line = `${request.method} ${request.url}`;
    this.requests.push(line);
    this.times.push(performance.now());
    return line;
  }

  private pass(request: IncomingMessage, response: ServerResponse, line: string): void {
    const { method, url: path, headers } = request;
    const outgoing = forward({ ...this.upstream, method, path, headers }, (reply) => {
      if (this.unanswered.has(response)) return void reply.on("error", () => {}).on("close", () => response.destroy()).resume();
      reply.headers.date = new Date(Date.now() + this.clockOffset).toUTCString();
      const edit = reply.statusCode === 200 && this.edits.get(response);
      if (edit) {
        const send = (body: Json) => response.writeHead(200, { "content-type": reply.headers["content-type"] }).end(JSON.stringify(edit(body)));
        return void json(reply).then(send, () => response.destroy());
      }
      response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      reply.on("error", () => response.destroy());
      if (/[?&]watch=(true|1)/.test(line) && reply.statusCode === 200) this.passEvents(reply, response, line);
      else reply.pipe(response);
    });
    outgoing.on("error", () => response.destroy());
    response.on("close", () => outgoing.destroy());
    request.pipe(outgoing);
  }

  /** Whole events at a time, so that an injected one never lands inside another. */
  private passEvents(reply: IncomingMessage, response: ServerResponse, line: string): void {
    this.watches.set(response, line);
    this.events.emit("watch");
    response.on("close", () => this.watches.delete(response));
    createInterface({ input: reply })
      .on("line", (event) => {
        if (/^{"type":"ERROR".*"code":410/.test(event)) this.expired += 1;
        if (!response.writableEnded && ![...this.muted].some((match) => match.test(line))) response.write(`${event}\n`);
      })
      .on("error", () => response.destroy())
      .on("close", () => response.end());
  }
}

function status(code: number, reason: string, message: string) {
  return { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", code, reason, message };
}
