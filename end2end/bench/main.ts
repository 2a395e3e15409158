// `./x bench`: the release binary against kubectl and k9s, on one real API server. docs/performance.md has the method.

import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { fullBrowser } from "../harness/browser";
import { Cluster } from "../harness/cluster";
import { Kubridge } from "../harness/kubridge";
import { Api } from "./api";
import { churning, watchBoth } from "./churn";
import { Data, GPUS_A_NODE } from "./data";
import { inventoryRun } from "./devices";
import { medians, peakMemory, progress, quiet, say, timed } from "./measure";
import { BROKEN_EVERY } from "./pods";
import { diagnosisRuns } from "./problems";
import { type Busy, type Figures, type Remote, CHANGES_A_SECOND, LARGEST_SIZE, TARGET_SIZE, devicesTable, diagnosisTable, figuresTable, kubectlAt, table, targetsTable, typingTable } from "./report";
import { timeK9s, timeKubectl } from "./other-clients";
import { SlowLink } from "./slow-link";
import { daemonSetPage, firstRows, firstRowsFromAfar, newTab, timeToShow } from "./tab";
import { typingRun } from "./typing";
import { Viewer, openViewers } from "./viewer";

const RAW_LIST = "get --raw /api/v1/pods?resourceVersion=0";
const VIEWERS = 200;
const DAEMON_SET_NODES = 5000;

const options = { large: { type: "boolean" }, runs: { type: "string", default: "3" }, pods: { type: "string", default: `10000,${TARGET_SIZE}` } } as const;
const { values } = parseArgs({ options });
const runs = Number(values.runs);
const sizes = [...new Set([...values.pods.split(",").map(Number), ...(values.large ? [LARGEST_SIZE] : [])])].sort((a, b) => a - b);
if (!(runs >= 1) || sizes.some((pods) => pods % 2 !== 0 || pods < BROKEN_EVERY)) {
  console.error("usage: ./x bench [--large] [--runs 3] [--pods 10000,20000]; each size is an even number from 1000");
  process.exit(2);
}

const cluster = new Cluster("bench", "KUBRIDGE_BENCH_CLUSTER");
const api = new Api(cluster);
// The API server watches some resources itself.
await quiet();
const [ownPods, ownDeployments] = [await api.watches("pods"), await api.watches("deployments")];
const browser = await chromium.launch(fullBrowser);

async function withConsole<Result>(work: (kubridge: Kubridge, viewer: Viewer) => Promise<Result>, context = cluster.admin): Promise<Result> {
  const kubridge = await new Kubridge({ contexts: [context], basePath: "" }).start();
  try {
    return await work(kubridge, await Viewer.signIn(kubridge));
  } finally {
    await kubridge.remove();
  }
}

async function oneRun(pods: number): Promise<Figures> {
  // Above this size, neither kubectl's table nor k9s fits into memory beside the API server.
  const othersFit = pods <= TARGET_SIZE;
  const kubectl = othersFit ? await timeKubectl(cluster, "get pods -A") : NaN;
  const raw = await timeKubectl(cluster, RAW_LIST);
  const own = await withConsole(async (kubridge, viewer) => {
    await quiet();
    const cold = await timed(() => viewer.sync("pods", pods));
    await viewer.diagnosis();
    await quiet();
    const [search, tab] = [await viewer.searchTime(pods), await firstRows(browser, kubridge)];
    await viewer.sync("deployments.apps", pods / 2);
    return { cold, ...search, ...tab, memory: peakMemory(kubridge.pid), csv: await timed(() => viewer.csv(pods)) };
  });
  return { ...progress({ kubectl, raw, ...own }), ...progress(othersFit ? await timeK9s(cluster, pods) : { k9s: NaN, k9sMemory: NaN }) };
}

async function remoteRun(pods: number): Promise<Remote> {
  const link = await SlowLink.to(cluster.admin.server);
  try {
    const [raw, rawBytes] = await link.measure(() => timeKubectl(cluster, `--server ${link.origin} ${RAW_LIST}`));
    const kubectl = await timeKubectl(cluster, `--server ${link.origin} get pods -A`);
    const own = await withConsole(async (kubridge, viewer) => {
      await quiet();
      const [cold, coldBytes] = await link.measure(() => timed(() => viewer.sync("pods", pods)));
      return { cold, coldBytes, firstRows: await firstRowsFromAfar(browser, kubridge) };
    }, { ...cluster.admin, server: link.origin });
    return progress({ kubectl, raw, rawBytes, ...own });
  } finally {
    link.close();
  }
}

async function busyRuns(data: Data): Promise<Busy> {
  const { pods } = data;
  return withConsole(async (kubridge, viewer) => {
    await viewer.sync("pods", pods);
    await viewer.sync("deployments.apps", pods / 2);
    const leave = await openViewers(kubridge, VIEWERS);
    await quiet();
    const crowded = await medians(runs, async () => {
      const [{ search }, searchRate] = await churning(data, CHANGES_A_SECOND, () => viewer.searchTime(pods));
      return { search, searchRate, podWatches: (await api.watches("pods")) - ownPods, deploymentWatches: (await api.watches("deployments")) - ownDeployments };
    });
    leave();

    const page = await newTab(browser, kubridge);
    await timeToShow(page, kubridge.url("/resources/pods"));
    const both = await watchBoth(api, data, page);
    const watched = await medians(runs, async () => {
      const [lag, lagRate] = await churning(data, CHANGES_A_SECOND, both.lag);
      return { lag, lagRate };
    }).finally(both.stop);
    await page.close();
    return { ...crowded, ...watched };
  });
}

try {
  console.log(typingTable(await withConsole((kubridge) => medians(runs, () => typingRun(browser, kubridge, cluster)))));

  const [data, figures] = [await Data.start(api), new Map<number, Figures>()];
  console.log(`The pods have ${data.podBytes.join(", ")} bytes of JSON.\n`);
  let busy: Busy | undefined;
  let remote: Remote | undefined;
  for (const pods of sizes) {
    say(`loading ${pods} pods`);
    await data.grow(pods);
    figures.set(pods, await medians(runs, () => oneRun(pods)));
    if (pods === TARGET_SIZE) {
      remote = await medians(runs, () => remoteRun(pods));
      busy = progress(await busyRuns(data));
    }
  }
  console.log(`${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 1e9)} GB. Medians of ${runs} runs.\n`);
  console.log(`${figuresTable(figures)}\n${targetsTable(figures, busy, remote)}`);

  say("loading ReplicaSets, Services and events");
  await data.surround();
  const diagnosis = progress(await withConsole((kubridge) => diagnosisRuns(browser, kubridge, data, runs)));
  console.log(diagnosisTable(data.pods, kubectlAt(figures, data.pods), diagnosis));

  say(`loading a DaemonSet with ${DAEMON_SET_NODES} pods`);
  await data.addDaemonSet(DAEMON_SET_NODES);
  const { opening, turning, longestTask } = await withConsole(async (kubridge) => {
    // The first visit fills the server's cache.
    await daemonSetPage(browser, kubridge);
    return medians(runs, () => daemonSetPage(browser, kubridge));
  });
  const rows = [["Opening it, with an empty browser cache", opening], ["Turning a page of its pods", turning], ["The tab's longest task", longestTask]];
  console.log(table(["A DaemonSet with 5,000 pods", "ms"], rows));

  const devices = GPUS_A_NODE * DAEMON_SET_NODES;
  say(`loading ${devices} devices`);
  await data.addDevices(DAEMON_SET_NODES);
  console.log(devicesTable(devices, await medians(runs, () => withConsole((_, viewer) => inventoryRun(viewer, devices, DAEMON_SET_NODES)))));
} finally {
  await browser.close();
}
