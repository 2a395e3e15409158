// A download and an upload that stay under way until the console ends them.

import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { expect } from "@playwright/test";
import type { Json } from "./cluster";
import type { BusyboxPod } from "./containers";
import type { Kubridge } from "./kubridge";

/** Gives a function that checks that both were cut short and left nothing behind, and gives the upload's refusal. */
export async function beginTransfers(kubridge: Kubridge, box: BusyboxPod, cookie: string): Promise<() => Promise<Json>> {
  // Sparse, and more than all the buffers on its way can hold.
  await box.sh("mkdir /tmp/moving; cd /tmp/moving; truncate -s 1G large; echo old >file");
  const begin = (method: string, parameters: Record<string, string>) => {
    const sent = request(kubridge.url(box.api("file", parameters)), { method, headers: { cookie }, agent: false });
    // The console closes the connection, which the replies below tell of.
    sent.on("error", () => undefined);
    return { sent, reply: once(sent, "response").then(([reply]) => reply as IncomingMessage) };
  };
  const upload = begin("PUT", { path: "/tmp/moving/file", overwrite: "atomically", size: "200000" });
  const refusal = upload.reply.then(json);
  upload.sent.write(Buffer.alloc(100_000, "n"));
  const download = begin("GET", { path: "/tmp/moving/large" });
  download.sent.end();
  const unread = await download.reply;
  const outcome = finished(unread).then(() => "whole", (error: Error) => error.message);
  const underWay = () => box.sh("ls -A /tmp/moving; ps -o args | grep '^cat /tmp/moving' || true");
  await expect.poll(underWay).toMatch(/\.kubridge\..*cat \/tmp\/moving\/large/s);

  return async () => {
    const error = await refusal;
    upload.sent.destroy();
    // Well before a download that nobody reads is dropped anyway.
    await expect.poll(underWay, { timeout: 15_000 }).toBe("file\nlarge\n");
    unread.resume();
    expect(await outcome).toBe("aborted");
    expect(await box.sh("cat /tmp/moving/file")).toBe("old\n");
    return error;
  };
}
