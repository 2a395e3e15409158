// The way to a remote server: a relay on loopback that counts the server's bytes and paces them.

import { type Socket, connect, createServer } from "node:net";
import { pipeline } from "node:stream/promises";
import { setTimeout as pause } from "node:timers/promises";
import { Listener } from "../harness/relay";

export const MEGABITS_A_SECOND = 50;
const BYTES_A_MS = (MEGABITS_A_SECOND * 1e6) / 8 / 1000;
/** Timers are too coarse to wait after each small piece. */
const SLACK_MS = 5;

export class SlowLink {
  private bytes = 0;
  /** When the bytes passed so far would have arrived. */
  private busyUntil = 0;
  private readonly listener = new Listener(createServer((client) => this.join(client)));

  private constructor(private readonly direct: URL) {}

  static async to(origin: string): Promise<SlowLink> {
    const link = new SlowLink(new URL(origin));
    await link.listener.listen();
    return link;
  }

  get origin(): string {
    return `${this.direct.protocol}//127.0.0.1:${this.listener.port}`;
  }

  /** The milliseconds that `work` reports, and the bytes that the server sent meanwhile. */
  async measure(work: () => Promise<number>): Promise<[time: number, bytes: number]> {
    const before = this.bytes;
    return [await work(), this.bytes - before];
  }

  close(): void {
    this.listener.close();
  }

  private join(client: Socket): void {
    const upstream = connect(Number(this.direct.port), "127.0.0.1").setNoDelay();
    client.setNoDelay().on("close", () => upstream.destroy()).pipe(upstream);
    pipeline(upstream, (pieces) => this.paced(pieces), client).catch(() => client.destroy());
  }

  private async *paced(pieces: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const piece of pieces) {
      this.bytes += piece.length;
      this.busyUntil = Math.max(this.busyUntil, performance.now()) + piece.length / BYTES_A_MS;
      const ahead = this.busyUntil - performance.now();
      if (ahead > SLACK_MS) await pause(ahead - SLACK_MS);
      yield piece;
    }
  }
}
