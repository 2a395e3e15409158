import type { Line } from "./lines";

const BLOCK_LINES = 50;
/** How far beyond the window's edges rows are kept drawn. */
const MARGIN_PX = 300;

interface Block {
  element: HTMLElement;
  lines: Line[];
  drawn: boolean;
}

/**
 * Draws only the lines near the window. Wrapped lines differ in height, so lines are grouped in blocks, and a block
 * that is out of sight is an empty box of its last known height.
 */
export class Viewport {
  /** Whether new lines scroll into view. Scrolling up ends it, and reaching the end starts it again. */
  atEnd = true;
  private blocks: Block[] = [];
  private lastTop = 0;
  private readonly resizes = new ResizeObserver(() => this.draw());

  constructor(
    private readonly host: HTMLElement,
    private readonly row: (line: Line) => HTMLElement,
    moved: () => void,
  ) {
    host.onscroll = () => {
      this.noticeScroll();
      this.draw();
      moved();
    };
    this.resizes.observe(host);
  }

  /** Leaves alone the rows that stay, and with them the user's selection. */
  show(lines: Line[]): void {
    this.noticeScroll();
    while (this.blocks[0]?.lines.every((line) => line.evicted)) this.blocks.shift()?.element.remove();
    const first = this.blocks[0];
    while (first?.lines[0]?.evicted) {
      first.lines.shift();
      first.element.firstChild?.remove();
    }

    let at = 0;
    const changed = this.blocks.findIndex((block) => {
      const same = block.lines.every((line, index) => line === lines[at + index]);
      if (same) at += block.lines.length;
      return !same;
    });
    if (changed >= 0) for (const block of this.blocks.splice(changed)) block.element.remove();
    while (at < lines.length) at += this.append(lines.slice(at, at + BLOCK_LINES));
    this.draw();
  }

  redraw(): void {
    for (const block of this.blocks) if (block.drawn) this.fill(block);
    this.draw();
  }

  reveal(line: Line): void {
    const block = this.blocks.find((block) => block.lines.includes(line));
    if (!block) return;
    this.atEnd = false;
    this.redraw();
    this.fill(block);
    const row = block.element.children[block.lines.indexOf(line)];
    (row?.querySelector("mark") ?? row)?.scrollIntoView({ block: "center", inline: "nearest" });
    this.draw();
  }

  toEnd(): void {
    this.atEnd = true;
    this.draw();
  }

  dispose(): void {
    this.resizes.disconnect();
    this.host.onscroll = null;
    this.host.replaceChildren();
  }

  /** Gives the last block as many of the lines as it has room for, and says how many. */
  private append(lines: Line[]): number {
    let block = this.blocks.at(-1);
    if (!block || block.lines.length >= BLOCK_LINES) {
      block = { element: this.host.appendChild(document.createElement("div")), lines: [], drawn: false };
      this.blocks.push(block);
    }
    const taken = lines.slice(0, BLOCK_LINES - block.lines.length);
    block.lines.push(...taken);
    if (block.drawn) block.element.append(...taken.map(this.row));
    else block.element.style.height = `calc(${block.lines.length} * var(--log-row))`;
    return taken.length;
  }

  private fill(block: Block): void {
    block.element.replaceChildren(...block.lines.map(this.row));
    block.element.style.height = "";
    block.drawn = true;
  }

  private noticeScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.host;
    if (scrollHeight - scrollTop - clientHeight < 4) this.atEnd = true;
    else if (scrollTop < this.lastTop) this.atEnd = false;
    this.lastTop = scrollTop;
  }

  /** Drawing a block can change its height and so what is in sight: this goes on until nothing is missing. */
  private draw(): void {
    for (let missing = true; missing; ) {
      if (this.atEnd) this.host.scrollTop = this.host.scrollHeight;
      const top = this.host.scrollTop - MARGIN_PX;
      const bottom = top + this.host.clientHeight + 2 * MARGIN_PX;
      const placed = this.blocks.map((block) => {
        const { offsetTop, offsetHeight } = block.element;
        return { block, offsetHeight, near: offsetTop + offsetHeight >= top && offsetTop <= bottom };
      });
      const wanted = placed.filter(({ block, near }) => near && !block.drawn);
      missing = wanted.length > 0;
      for (const { block } of wanted) this.fill(block);
      if (missing) continue;
      for (const { block, offsetHeight, near } of placed) {
        if (near || !block.drawn || getSelection()?.containsNode(block.element, true)) continue;
        block.element.style.height = `${offsetHeight}px`;
        block.element.replaceChildren();
        block.drawn = false;
      }
    }
    this.lastTop = this.host.scrollTop;
  }
}
