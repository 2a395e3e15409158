import type { Line } from "./lines";

export interface RowOptions {
  pattern: RegExp | undefined;
  current: Line | undefined;
  timestamps: boolean;
  remarks: Record<NonNullable<Line["remark"]>, string>;
  /** The words and the colour that mark a source, if lines are marked. */
  label(source: string): [words: string, colour: string] | undefined;
}

/** A log's text only ever reaches the page as text nodes. */
export function row(line: Line, options: RowOptions): HTMLElement {
  const element = document.createElement("div");
  element.className = line === options.current ? "log-line current" : "log-line";
  if (options.timestamps) element.append(span("log-time", `${localTime(line.time)} `));
  const label = options.label(line.source);
  if (label) element.appendChild(span("log-source", `${label[0]} `)).style.color = label[1];
  element.append(text(shown(line, options.pattern), options.pattern));
  if (line.remark) element.append(span("log-remark", options.remarks[line.remark]));
  return element;
}

function span(className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent });
}

/** A JSON line that matches only as it was logged is drawn that way, so that the match can be seen. */
function shown(line: Line, pattern: RegExp | undefined): Line {
  const hidden = pattern && line.matches && line.text.search(pattern) < 0;
  return hidden && line.logged ? { ...line, text: line.logged, runs: undefined } : line;
}

function text(line: Line, pattern: RegExp | undefined): HTMLElement {
  const whole = span("log-text", "");
  const found = pattern && line.matches ? [...line.text.matchAll(pattern)] : [];
  let [at, next] = [0, 0];
  for (const [length, css] of line.runs ?? [[line.text.length, ""] as const]) {
    const run = css ? whole.appendChild(document.createElement("span")) : whole;
    if (css) run.style.cssText = css;
    // A match can start in one run and end in another.
    for (const end = at + length; at < end; ) {
      const match = found[next];
      const inside = match !== undefined && match.index <= at;
      const edge = match ? match.index + (inside ? match[0].length : 0) : end;
      const textContent = line.text.slice(at, Math.min(edge, end));
      run.append(inside ? Object.assign(document.createElement("mark"), { textContent }) : textContent);
      if (inside && edge <= end) next += 1;
      at = Math.min(edge, end);
    }
  }
  return whole;
}

function localTime(microseconds: number): string {
  const time = new Date(microseconds / 1000);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, -1).replace("T", " ");
}
