// The lines of a log page. The page's controls are in app/ui/src/features/containers/logs, and the protocol is in
// app/model/src/features/containers/logs/messages.rs.
import { Lines } from "./logs/lines";
import { type RowOptions, row } from "./logs/row";
import { Viewport } from "./logs/viewport";
import type { Batch, LogRequest, LogServerMessage, Source } from "./streams/messages";
import { Socket } from "./streams/socket";

interface Setup {
  url: string;
  request: LogRequest;
  maxLines: number;
  maxBytes: number;
  remarks: RowOptions["remarks"];
}

interface Settings {
  search: string;
  onlyMatching: boolean;
  timestamps: boolean;
  paused: boolean;
  markPods: boolean;
  markContainers: boolean;
}

const COLOURS = [4, 2, 5, 6, 3, 12, 10, 13, 14];

export function mount(host: HTMLElement, setup: string, report: (event: string) => void): LogView {
  return new LogView(host, JSON.parse(setup) as Setup, (event) => report(JSON.stringify(event)));
}

class LogView {
  private readonly lines: Lines;
  private readonly viewport: Viewport;
  private readonly rowOptions: RowOptions;
  private readonly sources = new Map<string, Source & { colour: string }>();
  private settings: Partial<Settings> = {};
  private socket: Socket | undefined;
  private resume: string | undefined;
  /** The server sends no batch before the last was answered, so holding one back is all that a pause takes. */
  private held: Batch | undefined;

  constructor(
    host: HTMLElement,
    private readonly setup: Setup,
    private readonly report: (event: unknown) => void,
  ) {
    this.lines = new Lines(setup.maxLines, setup.maxBytes);
    const label = (source: string) => this.label(source);
    this.rowOptions = { pattern: undefined, current: undefined, timestamps: false, remarks: setup.remarks, label };
    this.viewport = new Viewport(
      host,
      (line) => row(line, this.rowOptions),
      () => this.count(),
    );
  }

  /** Takes the page's settings as JSON, or one of `connect`, `next`, `previous` and `end`. */
  send(command: string): void {
    if (command === "connect") this.connect();
    else if (command === "end") this.viewport.toEnd();
    else if (command === "next" || command === "previous") this.step(command === "next" ? 1 : -1);
    else this.configure(JSON.parse(command) as Settings);
    this.count();
  }

  dispose(): void {
    this.socket?.close();
    this.viewport.dispose();
  }

  private configure(settings: Settings): void {
    if (settings.search !== this.settings.search) {
      this.lines.search(settings.search);
      Object.assign(this.rowOptions, { pattern: this.lines.pattern, current: undefined });
    }
    this.settings = settings;
    this.rowOptions.timestamps = settings.timestamps;
    this.viewport.redraw();
    this.release();
    this.show();
  }

  private step(direction: 1 | -1): void {
    const matching = this.lines.all.filter((line) => line.matches);
    const from = this.rowOptions.current ? matching.indexOf(this.rowOptions.current) : -1;
    this.rowOptions.current = matching.at(from < 0 ? Math.min(direction, 0) : (from + direction) % matching.length);
    if (this.rowOptions.current) this.viewport.reveal(this.rowOptions.current);
  }

  private connect(): void {
    this.socket?.close();
    this.socket = new Socket(this.setup.url, {
      open: () => this.socket?.send(JSON.stringify({ ...this.setup.request, resume: this.resume } satisfies LogRequest)),
      message: (data) => this.receive(JSON.parse(data as string) as LogServerMessage),
      lost: () => {
        // The server sends it again, since `resume` is from before it.
        this.held = undefined;
        this.report("Lost");
      },
    });
  }

  private receive(message: LogServerMessage): void {
    if ("Batch" in message) {
      this.held = message.Batch;
      this.release();
    } else if ("Following" in message) {
      for (const source of message.Following.sources) {
        const key = `${source.pod}/${source.container}`;
        const colour = this.sources.get(key)?.colour ?? `var(--ansi-${COLOURS[this.sources.size % COLOURS.length]})`;
        this.sources.set(key, { ...source, colour });
      }
      this.report({ Message: message });
    } else if ("Failed" in message) {
      this.socket?.close();
      this.report({ Message: message });
    }
  }

  private release(): void {
    if (!this.held || this.settings.paused) return;
    this.lines.add(this.held.lines, this.held.dropped);
    this.resume = this.held.resume;
    this.held = undefined;
    this.show();
    this.count();
    this.socket?.send("next");
  }

  private show(): void {
    const narrowed = this.settings.onlyMatching && this.lines.pattern;
    this.viewport.show(narrowed ? this.lines.all.filter((line) => line.matches) : this.lines.all);
  }

  private label(key: string): [string, string] | undefined {
    const { markPods, markContainers } = this.settings;
    const source = this.sources.get(key);
    if (!source || !(markPods || markContainers)) return undefined;
    const words = [markPods && source.pod, markContainers && source.container, markPods && source.node];
    return [words.filter(Boolean).join(" · "), source.colour];
  }

  private count(): void {
    const matching = this.lines.pattern ? this.lines.all.filter((line) => line.matches) : [];
    const current = this.rowOptions.current ? matching.indexOf(this.rowOptions.current) + 1 : 0;
    this.report({ Counts: [this.lines.all.length, this.lines.dropped, matching.length, current, this.viewport.atEnd] });
  }
}
