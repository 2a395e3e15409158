// Uploads and downloads. Each resolves to the body of the server's refusal, or to nothing if all went well, and
// rejects if the connection fails.

export { gather } from "./transfer/gather";

/** The browser streams a file from disk. Only XMLHttpRequest reports how far it has come. */
export function upload(
  url: string,
  body: Blob | string,
  progress: (sent: number) => boolean,
): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const blob = new Blob([body]);
    let sent = 0;
    // Asked on a clock rather than on progress, so that a stalled upload can be cancelled too.
    const clock = setInterval(() => progress(sent) || request.abort(), 100);
    request.upload.onprogress = (event) => (sent = event.loaded);
    request.onloadend = () => {
      clearInterval(clock);
      if (request.status === 0) reject(new Error("the connection ended"));
      else resolve(request.status === 204 ? undefined : refusal(request.status, request.responseText));
    };
    // The size is in the URL because a proxy may drop Content-Length.
    request.open("PUT", `${url}&size=${blob.size}`);
    request.send(blob);
  });
}

/** The browser streams a download to disk and shows its progress, but not the cause of a refusal: so ask first. */
export async function download(url: string): Promise<string | undefined> {
  const answer = await fetch(`${url}&check=true`);
  if (!answer.ok) return refusal(answer.status, await answer.text());
  Object.assign(document.createElement("a"), { href: url, download: "" }).click();
  return undefined;
}

/** A proxy's refusal is a page of its own, of which only the status says anything. */
function refusal(status: number, body: string): string {
  return body.startsWith("{") ? body : `HTTP ${status}`;
}
