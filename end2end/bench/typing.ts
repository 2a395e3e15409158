// What a keystroke in a form costs the tab, in a small Deployment and in a large one.

import type { Browser } from "@playwright/test";
import type { Cluster } from "../harness/cluster";
import { field, goToTab, group, unfold } from "../harness/form";
import type { Kubridge } from "../harness/kubridge";
import { quiet } from "./measure";
import type { Typing } from "./report";
import { newTab } from "./tab";

const KEYS = 100;

/** In ms of the main thread, layout and painting included. The first container's variables are all drawn. */
async function keystroke(browser: Browser, kubridge: Kubridge, cluster: Cluster, containers: number, variables: number): Promise<number> {
  const [name, labels] = [`typing-${containers}`, { typing: "yes" }];
  const env = Array.from({ length: variables }, (_, index) => ({ name: `NAME_${index}`, value: `value ${index}` }));
  const spec = { containers: Array.from({ length: containers }, (_, index) => ({ name: `c${index}`, image: "box:1", env })) };
  const template = { metadata: { labels }, spec };
  const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec: { replicas: 0, selector: { matchLabels: labels }, template } };
  await cluster.kubectl("create --namespace=default -f -".split(" "), JSON.stringify(deployment));
  const page = await newTab(browser, kubridge);
  await page.goto(kubridge.url(`/resources/deployments.apps/${encodeURIComponent(cluster.id)}/default/${name}/edit`));
  await goToTab(page, "Pod template", "Containers");
  await field(group(await unfold(page, "Container 1"), "Variable 1"), "Value").click();
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async (): Promise<number> => (await tools.send("Performance.getMetrics")).metrics.find((one) => one.name === "TaskDuration")!.value;
  await quiet();
  const before = await busy();
  for (let key = 0; key < KEYS; key++) {
    await page.keyboard.press(key % 20 < 10 ? "a" : "Backspace");
    // Each key gets a frame of its own, as a person's do.
    await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
  }
  const spent = (await busy()) - before;
  await page.close();
  await cluster.kubectl(["delete", "deployment", name, "--namespace=default"]);
  return (1000 * spent) / KEYS;
}

export async function typingRun(browser: Browser, kubridge: Kubridge, cluster: Cluster): Promise<Typing> {
  return { small: await keystroke(browser, kubridge, cluster, 1, 2), large: await keystroke(browser, kubridge, cluster, 50, 100) };
}
