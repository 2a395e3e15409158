// The device inventory: its first page, and the pages and searches after it.

import type { Json } from "../harness/cluster";
import { percentile, quiet, timed } from "./measure";
import type { Devices } from "./report";
import type { Viewer } from "./viewer";

const REQUESTS = 100;

export async function inventoryRun(viewer: Viewer, devices: number, nodes: number): Promise<Devices> {
  // The first page is then charged with its own work alone, and not with listing.
  for (const resource of ["nodes", "resourceslices.resource.k8s.io", "resourceclaims.resource.k8s.io"]) await viewer.sync(resource, nodes);
  const isWhole = (answer: Json): boolean => answer.all.devices === devices && answer.all.free === devices / 2 && answer.classes.every((one: Json) => one.devices > 0);
  const time = (query: Json): Promise<number> => {
    const topic = { Inventory: { cluster: "bench", namespaces: [], class: "", search: "", page: 0, ...query } };
    return timed(async () => (await viewer.followTopics([topic], isWhole))());
  };
  await quiet();
  const [first, times] = [await time({}), [] as number[]];
  for (let index = 0; index < REQUESTS; index++) {
    times.push(await time([{ page: 2 * index }, { search: `node-${index}` }, { class: "class-2", page: index }, { search: "large team-07" }][index % 4]));
  }
  return { first, warm: percentile(times, 0.95), slowest: Math.max(...times) };
}
