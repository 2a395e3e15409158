// The lines of a log page. The page's controls are in app/ui/src/features/containers/logs, and the protocol is in
// server/src/features/containers/logs.rs.
import { type Line, Lines } from "./logs/lines";
import { type Look, row } from "./logs/row";
import { Viewport } from "./logs/viewport";
import { Socket } from "./streams/socket";

interface Setup {
  url: string;
  request: object;
  maxLines: number;
  maxBytes: number;
  remarks: Look["remarks"];
}

interface Settings {
  search: string;
  onlyMatching: boolean;
  timestamps: boolean;
  paused: boolean;
  markPods: boolean;
  markContainers: boolean;
}

interface Batch {
  lines: Line[];
  dropped: number;
  resume: string;
}

interface Message {
  Batch?: Batch;
  Following?: { sources: { pod: string; container: string; node: string }[] };
  Failed?: unknown;
}

const COLOURS = [4, 2, 5, 6, 3, 12, 10, 13, 14];

export function mount(host: HTMLElement, setup: string, report: (news: string) => void): LogView {
  return new LogView(host, JSON.parse(setup) as Setup, (news) => report(JSON.stringify(news)));
}

class LogView {
  private readonly lines: Lines;
  private readonly viewport: Viewport;
  private readonly look: Look;
  private readonly sources = new Map<string, { pod: string; container: string; node: string; colour: string }>();
  private settings: Partial<Settings> = {};
  private socket: Socket | undefined;
  private retry = 0;
  private failures = 0;
  private resume: string | undefined;
  /** The server sends no batch before the last was answered, so holding one back is all that a pause takes. */
  private held: Batch | undefined;

  constructor(
    host: HTMLElement,
    private readonly setup: Setup,
    private readonly report: (news: unknown) => void,
  ) {
    this.lines = new Lines(setup.maxLines, setup.maxBytes);
    const label = (source: string) => this.label(source);
    this.look = { pattern: undefined, current: undefined, timestamps: false, remarks: setup.remarks, label };
    this.viewport = new Viewport(
      host,
      (line) => row(line, this.look),
      () => this.count(),
    );
    this.connect();
  }

  /** Takes the page's settings as JSON, or one of `next`, `previous` and `end`. */
  tell(order: string): void {
    if (order === "end") this.viewport.toEnd();
    else if (order === "next" || order === "previous") this.step(order === "next" ? 1 : -1);
    else this.configure(JSON.parse(order) as Settings);
    this.count();
  }

  dispose(): void {
    clearTimeout(this.retry);
    this.socket?.close();
    this.viewport.dispose();
  }

  private configure(settings: Settings): void {
    if (settings.search !== this.settings.search) {
      this.lines.search(settings.search);
      Object.assign(this.look, { pattern: this.lines.pattern, current: undefined });
    }
    this.settings = settings;
    this.look.timestamps = settings.timestamps;
    this.viewport.redraw();
    this.release();
    this.show();
  }

  private step(direction: 1 | -1): void {
    const matching = this.lines.all.filter((line) => line.matches);
    const from = this.look.current ? matching.indexOf(this.look.current) : -1;
    this.look.current = matching.at(from < 0 ? Math.min(direction, 0) : (from + direction) % matching.length);
    if (this.look.current) this.viewport.reveal(this.look.current);
  }

  private connect(): void {
    this.socket = new Socket(this.setup.url, {
      open: () => this.socket?.send(JSON.stringify({ ...this.setup.request, resume: this.resume })),
      message: (data) => this.receive(JSON.parse(data as string) as Message),
      lost: () => {
        // The server sends it again, since `resume` is from before it.
        this.held = undefined;
        this.report("Lost");
        this.retry = window.setTimeout(() => this.connect(), Math.min(500 * 2 ** this.failures++, 10_000));
      },
    });
  }

  private receive(message: Message): void {
    if (message.Batch) {
      this.held = message.Batch;
      this.release();
    } else if (message.Following) {
      this.failures = 0;
      for (const source of message.Following.sources) {
        const key = `${source.pod}/${source.container}`;
        const colour = this.sources.get(key)?.colour ?? `var(--ansi-${COLOURS[this.sources.size % COLOURS.length]})`;
        this.sources.set(key, { ...source, colour });
      }
      this.report(message);
    } else if (message.Failed) {
      this.socket?.close();
      this.report(message);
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
    const current = this.look.current ? matching.indexOf(this.look.current) + 1 : 0;
    this.report({ Counts: [this.lines.all.length, this.lines.dropped, matching.length, current, this.viewport.atEnd] });
  }
}
