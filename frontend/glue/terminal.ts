// The screen of a terminal page. Its controls are in app/ui/src/features/containers/terminal.rs, and the protocol is in
// app/model/src/features/containers/terminal.rs.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import type { TerminalClientMessage, TerminalServerMessage } from "./streams/messages";
import { Socket } from "./streams/socket";

/** A long paste goes in pieces, since the server takes no large message. */
const PIECE_BYTES = 16 << 10;

export function mount(host: HTMLElement, setup: string, report: (event: string) => void): Screen {
  return new Screen(host, (JSON.parse(setup) as { url: string }).url, report);
}

function encode(message: TerminalClientMessage): string {
  return JSON.stringify(message);
}

class Screen {
  private readonly terminal: Terminal;
  private readonly resizes: ResizeObserver;
  private socket: Socket | undefined;

  constructor(
    host: HTMLElement,
    private readonly url: string,
    private readonly report: (event: string) => void,
  ) {
    const { fontFamily, color, backgroundColor } = getComputedStyle(host);
    const theme = { foreground: color, background: backgroundColor };
    this.terminal = new Terminal({ fontFamily, fontSize: 13, theme, scrollback: 10_000, minimumContrastRatio: 4.5 });
    const fit = new FitAddon();
    this.terminal.loadAddon(fit);
    this.terminal.open(host);
    fit.fit();
    this.resizes = new ResizeObserver(() => fit.fit());
    this.resizes.observe(host);

    this.terminal.attachCustomKeyEventHandler((event) => !this.isForBrowser(event));
    this.terminal.onData((text) => this.type(new TextEncoder().encode(text)));
    this.terminal.onBinary((text) => this.type(Uint8Array.from(text, (letter) => letter.charCodeAt(0))));
    this.terminal.onResize(() => this.sendSize());
    this.connect();
  }

  /** The one command is to reconnect: a new shell starts below what the last one left. */
  send(): void {
    // Leaves the alternate screen and resets the modes that a full-screen program had set.
    this.terminal.write("\x1b[?1047l\x1b[?1000l\x1b[!p\r\n");
    this.connect();
  }

  dispose(): void {
    this.socket?.close();
    this.resizes.disconnect();
    this.terminal.dispose();
  }

  private connect(): void {
    this.socket?.close();
    const socket: Socket = new Socket(this.url, {
      open: () => this.sendSize(),
      lost: () => this.report('"Lost"'),
      message: (data) => {
        if (typeof data !== "string") {
          // The server waits for these receipts, so a flood cannot outrun the screen.
          return this.terminal.write(new Uint8Array(data), () => socket.send(encode({ Shown: data.byteLength })));
        }
        const message = JSON.parse(data) as TerminalServerMessage;
        if ("Started" in message) this.terminal.focus();
        else if ("Exited" in message || "Failed" in message) socket.close();
        else return;
        this.report(JSON.stringify({ Message: message }));
      },
    });
    this.socket = socket;
  }

  private type(bytes: Uint8Array<ArrayBuffer>): void {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) this.socket?.send(bytes.subarray(at, at + PIECE_BYTES));
  }

  private sendSize(): void {
    this.socket?.send(encode({ Resize: [this.terminal.cols, this.terminal.rows] }));
  }

  /** Paste, copy while something is selected, and Shift+Tab, which is the keyboard's way out of the terminal. */
  private isForBrowser({ key, ctrlKey, shiftKey, altKey }: KeyboardEvent): boolean {
    if (key === "Tab") return shiftKey;
    return ctrlKey && !altKey && (key === "v" || (key === "c" && this.terminal.hasSelection()));
  }
}
