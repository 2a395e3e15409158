// Certificates for loopback, and requests over HTTP/2 to a server that shows one.

import { execFileSync } from "node:child_process";
import { type OutgoingHttpHeaders, connect } from "node:http2";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { TLSSocket } from "node:tls";

export interface Certificate {
  cert: string;
  key: string;
}

/** Writes NAME.crt and NAME.key. With no `authority` it signs itself, and can be one. */
export function certificate(folder: string, name: string, authority?: Certificate, address = "127.0.0.1"): Certificate {
  const files = { cert: join(folder, `${name}.crt`), key: join(folder, `${name}.key`) };
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -addext subjectAltName=IP:${address}`;
  const signed = authority ? ["-CA", authority.cert, "-CAkey", authority.key, "-addext", "basicConstraints=CA:FALSE"] : [];
  execFileSync("openssl", [...request.split(" "), ...signed, "-subj", `/CN=${name}`, "-out", files.cert, "-keyout", files.key], {
    stdio: "pipe",
  });
  return files;
}

export interface Http2Reply {
  status: number;
  body: string;
  /** The name in the server's certificate. */
  shown: string;
}

/** One request on a connection of its own. The caller writes a body to `stream`, and ends it. */
export function openHttp2(url: string, headers: OutgoingHttpHeaders = {}) {
  const { origin, pathname, search } = new URL(url);
  const session = connect(origin, { rejectUnauthorized: false });
  const stream = session.request({ ":path": pathname + search, ...headers }, { endStream: false });
  const reply = new Promise<Http2Reply>((resolve, reject) => {
    session.on("error", reject);
    const unanswered = () => reject(new Error("closed with no reply"));
    stream.on("error", reject).on("close", unanswered).on("response", (head) => {
      stream.off("close", unanswered);
      const shown = String((session.socket as TLSSocket).getPeerCertificate().subject.CN);
      text(stream).then((body) => resolve({ status: Number(head[":status"]), body, shown }), reject);
    });
  });
  return { stream, reply: reply.finally(() => session.close()) };
}

export function http2(url: string, headers?: OutgoingHttpHeaders): Promise<Http2Reply> {
  const { stream, reply } = openHttp2(url, headers);
  stream.end();
  return reply;
}
