// The figures beside their targets, as Markdown.

import { MEGABITS_A_SECOND } from "./slow-link";

/** What is measured at each size. Times are in ms and memory in MB. */
export type Figures = Record<
  "kubectl" | "raw" | "k9s" | "k9sMemory" | "cold" | "search" | "slowestSearch" | "csv" | "memory" | "firstRows" | "bytes" | "tabMemory",
  number
>;
export type Busy = Record<"lag" | "lagRate" | "search" | "searchRate" | "podWatches" | "deploymentWatches", number>;
/** The same over a slow link. */
export type Remote = Record<"kubectl" | "raw" | "rawBytes" | "cold" | "coldBytes" | "firstRows", number>;

/** Of the Problems page and the home page. The viewers' figures are in percent of a core. */
export type Diagnosis = Record<"cold" | "warm" | "memory" | "oneViewer" | "manyViewers" | "rate", number>;

export type Devices = Record<"first" | "warm" | "slowest", number>;

export type Typing = Record<"small" | "large", number>;

/** The size that the targets are stated for. */
export const TARGET_SIZE = 20_000;
export const LARGEST_SIZE = 100_000;
export const CHANGES_A_SECOND = 200;
export const PROBLEM_VIEWERS = 50;

/** A figure taken under less load than was asked for does not show that its target is met. */
const keptUp = (rate: number): boolean => rate >= 0.95 * CHANGES_A_SECOND;

const ROWS: [keyof Figures, string, string][] = [
  ["kubectl", "`kubectl get pods -A`", "ms"],
  ["raw", "The raw list", "ms"],
  ["k9s", "k9s: the complete list", "ms"],
  ["k9sMemory", "k9s: peak memory", "MB"],
  ["firstRows", "First rows, with an empty browser cache", "ms"],
  ["cold", "Cold server: the complete list", "ms"],
  ["search", "Search, sort or page, 95th percentile", "ms"],
  ["slowestSearch", "The slowest of those", "ms"],
  ["csv", "A CSV of all pods", "ms"],
  ["memory", "Server's peak memory: pods, Deployments and their diagnosis", "MB"],
  ["tabMemory", "Tab's memory: JavaScript heap and WebAssembly", "MB"],
  ["bytes", "The first list page, assets and data", "bytes"],
];

const number = (value: number): string => Number.isNaN(value) ? "Not run" : value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 });

export function table(head: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]): string => `| ${cells.map((cell) => (typeof cell === "number" ? number(cell) : cell)).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line), ""].join("\n");
}

export function figuresTable(sizes: Map<number, Figures>): string {
  const head = ["Pods", ...[...sizes.keys()].map(number)];
  return table(head, ROWS.map(([name, words, unit]) => [`${words} (${unit})`, ...[...sizes.values()].map((figures) => figures[name])]));
}

/** Where it was not run, its time at the largest size where it was, in proportion. */
export function kubectlAt(sizes: Map<number, Figures>, pods: number): number {
  const run = [...sizes].findLast(([size, { kubectl }]) => size <= pods && !Number.isNaN(kubectl));
  return run ? (run[1].kubectl * pods) / run[0] : NaN;
}

type Target = [words: string, measured: number, limit: number, valid?: boolean];

/** Only the targets of the sizes that were run. */
export function targetsTable(sizes: Map<number, Figures>, busy?: Busy, remote?: Remote): string {
  const targets: Target[] = [];
  const [usual, largest] = [sizes.get(TARGET_SIZE), sizes.get(LARGEST_SIZE)];
  if (usual && busy) {
    targets.push(
      ["First rows: 1/30 of kubectl (ms)", usual.firstRows, usual.kubectl / 30],
      ["Cold server: 1.5 × the raw list (ms)", usual.cold, usual.raw * 1.5],
      ["Search: 1/500 of kubectl (ms)", usual.search, usual.kubectl / 500],
      ["Memory: 1/20 of k9s (MB)", usual.memory, usual.k9sMemory / 20],
      ["The first list page (bytes)", usual.bytes, 450_000],
      [`Behind \`kubectl get -w\`, at ${Math.round(busy.lagRate)} changes a second (ms)`, busy.lag, 250, keptUp(busy.lagRate)],
      [`200 viewers, at ${Math.round(busy.searchRate)} changes a second: search (ms)`, busy.search, usual.kubectl / 500, keptUp(busy.searchRate)],
      ["200 viewers: watches of pods", busy.podWatches, 1, busy.podWatches > 0],
      ["200 viewers: watches of Deployments", busy.deploymentWatches, 1, busy.deploymentWatches > 0],
    );
  }
  if (remote) {
    targets.push([`First rows at ${MEGABITS_A_SECOND} Mbit/s: 1/30 of kubectl (ms)`, remote.firstRows, remote.kubectl / 30]);
    const words = `Cold server at ${MEGABITS_A_SECOND} Mbit/s: 1.2 × the raw list`;
    targets.push([`${words} (ms)`, remote.cold, remote.raw * 1.2], [`${words} (bytes)`, remote.coldBytes, remote.rawBytes * 1.2]);
  }
  if (largest) {
    targets.push(["Search at 100,000: 1/500 of kubectl (ms)", largest.search, kubectlAt(sizes, LARGEST_SIZE) / 500]);
    targets.push(["Memory at 100,000 pods and 50,000 Deployments (MB)", largest.memory, 250]);
  }
  const [[few, small], [many, large]] = [[...sizes][0], [...sizes].at(-1)!];
  if (many > few) {
    const growth = (name: keyof Figures, words: string, limit: number = large.raw / small.raw): void =>
      void targets.push([`Growth from ${number(few)} to ${number(many)} pods: ${words} (×)`, large[name] / small[name], limit]);
    growth("cold", "cold list");
    growth("search", "search");
    growth("memory", "server's memory");
    // Two readings of one tab differ by a few percent.
    growth("tabMemory", "tab's memory", 1.1);
  }
  return resultsTable(targets);
}

export function diagnosisTable(pods: number, kubectl: number, { cold, warm, memory, oneViewer, manyViewers, rate }: Diagnosis): string {
  const figures = [["Cold server: the complete list of problems (ms)", cold], ["One viewer (% of a core)", oneViewer]];
  return `${table([`Problems, at ${number(pods)} pods`, "Measured"], figures)}\n${resultsTable([
    ["The complete Problems page, warm: 1/50 of kubectl (ms)", warm, kubectl / 50],
    ["Memory, with Problems and the home page (MB)", memory, 350],
    [`${PROBLEM_VIEWERS} viewers, at ${Math.round(rate)} changes a second: twice one viewer (% of a core)`, manyViewers, 2 * oneViewer, keptUp(rate)],
  ])}`;
}

export function devicesTable(devices: number, { first, warm, slowest }: Devices): string {
  const figures = table([`The inventory, at ${number(devices)} devices`, "ms"], [["The first page", first], ["The slowest later page or search", slowest]]);
  return `${figures}\n${resultsTable([["A warm page or search, 95th percentile: 1/20 of the first (ms)", warm, first / 20]])}`;
}

export function typingTable({ small, large }: Typing): string {
  const figures = table(["A keystroke in a Deployment's form", "ms"], [["1 container of 2 variables", small]]);
  return `${figures}\n${resultsTable([["50 containers of 100 variables: twice that (ms)", large, 2 * small]])}`;
}

function resultsTable(targets: Target[]): string {
  const rows = targets.map(([words, measured, limit, valid = true]) => [words, measured, limit, measured > limit ? "**Missed**" : valid && !Number.isNaN(limit) ? "Met" : "**Not shown**"]);
  return table(["Target", "Measured", "Limit", "Result"], rows);
}
