/** The server speaks every 5 s. A socket that is silent for this long is dead, whatever the browser believes. */
const IDLE_TIMEOUT_MS = 30_000;

export interface Listener {
  open(): void;
  message(data: string | ArrayBuffer): void;
  /** Not called after `close`. */
  lost(): void;
}

/** A WebSocket to the console, which the cookie signs in, and which notices a dead connection. */
export class Socket {
  private readonly socket: WebSocket;
  private watchdog = 0;

  constructor(
    path: string,
    private readonly listener: Listener,
  ) {
    const url = new URL(path, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new WebSocket(url);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => listener.open();
    this.socket.onclose = () => this.lose();
    this.socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => {
      this.resetWatchdog();
      listener.message(event.data);
    };
    this.resetWatchdog();
  }

  send(data: string | Uint8Array<ArrayBuffer>): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(data);
  }

  close(): void {
    clearTimeout(this.watchdog);
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  private resetWatchdog(): void {
    clearTimeout(this.watchdog);
    this.watchdog = window.setTimeout(() => this.lose(), IDLE_TIMEOUT_MS);
  }

  private lose(): void {
    this.close();
    this.listener.lost();
  }
}
