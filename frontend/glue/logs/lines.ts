import type { Line as SentLine } from "../streams/messages";

/** A line as it is sent, and what the page adds to it. */
export interface Line extends SentLine {
  matches?: boolean;
  evicted?: boolean;
}

/** The lines that a page holds, by time and within its bounds. */
export class Lines {
  all: Line[] = [];
  /** How many earlier lines did not fit, here or on the server. */
  dropped = 0;
  pattern: RegExp | undefined;
  private weight = 0;

  constructor(
    private readonly maxLines: number,
    private readonly maxWeight: number,
  ) {}

  add(batch: Line[], dropped: number): void {
    const late = (batch[0]?.time ?? Infinity) < (this.all.at(-1)?.time ?? 0);
    for (const line of batch) {
      this.mark(line);
      this.weight += weight(line);
      this.all.push(line);
    }
    if (late) this.all.sort((one, other) => one.time - other.time);

    let surplus = 0;
    for (const line of this.all) {
      // What the server dropped lies between the old lines and the batch, so keeping them would hide a gap.
      const beforeGap = dropped > 0 && line.time < (batch[0]?.time ?? 0);
      if (!beforeGap && this.all.length - surplus <= this.maxLines && this.weight <= this.maxWeight) break;
      line.evicted = true;
      this.weight -= weight(line);
      surplus += 1;
    }
    this.all.splice(0, surplus);
    this.dropped += dropped + surplus;
  }

  /** Looks for the words as they are, in any case, in each line as it is shown and as it was logged. */
  search(words: string): void {
    this.pattern = words ? new RegExp(words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu") : undefined;
    for (const line of this.all) this.mark(line);
  }

  private mark(line: Line): void {
    const { pattern } = this;
    line.matches = pattern !== undefined && (line.text.search(pattern) >= 0 || (line.logged ?? "").search(pattern) >= 0);
  }
}

function weight(line: Line): number {
  return line.text.length + (line.logged?.length ?? 0) + 32 * (line.runs?.length ?? 0);
}
