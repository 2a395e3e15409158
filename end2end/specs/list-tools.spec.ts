// Searching, filtering and downloading a list, and how it fits its width.

import type { Page } from "@playwright/test";
import { expect, pod, script, test, uniqueName, warning } from "../harness";
import { button, downloadedText, parameter, row, rowNames, staleNotice } from "../harness/page";
import { call, marking } from "../harness/settings";

const LONG = "checkout-payment-gateway-canary-675558f4f4-8cm2m";
const search = (page: Page, text: string) => page.getByLabel("Search all columns").fill(text);
const headings = (page: Page) => page.getByRole("columnheader");

test("search and filters read every cell, and the CSV has the rows that they keep", async ({ ns, open, page }) => {
  await ns.apply(
    pod("one", { pod: { nodeName: "node-1" } }),
    pod("two", { pod: { nodeName: "node-2" }, container: { image: "local.test/box:2" } }),
    pod("007", { pod: { nodeName: "node-2" }, container: script("exit 1") }),
  );
  await Promise.all([ns.ready("pod/one"), ns.ready("pod/two")]);
  const [one, two] = [await ns.get("pod/one"), await ns.get("pod/two")];
  await open(ns.listPath("pods"));
  for (const [text, name] of [["box:2", "two"], ["CrashLoop", "007"], [one.status.podIP, "one"], ["1/1 NODE-2", "two"]]) {
    await search(page, text);
    await expect(rowNames(page), text).toHaveText([name]);
  }
  await search(page, "ready");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await search(page, "");
  await page.getByLabel("Health", { exact: true }).selectOption("Unhealthy");
  await expect(rowNames(page)).toHaveText(["007"]);
  await page.getByLabel("Health", { exact: true }).selectOption("Healthy");
  await page.getByLabel("Node", { exact: true }).fill("node-2");
  await expect(rowNames(page)).toHaveText(["two"]);
  expect([parameter(page, "health"), parameter(page, "node")]).toEqual([["healthy"], ["node-2"]]);

  await open(ns.listPath("pods", { node: "node-2", size: "1", sort: "-name" }));
  await expect(rowNames(page)).toHaveText(["two"]);
  const { name, text } = await downloadedText(button(page, "Download as CSV"));
  expect(name).toBe("pods.csv");
  expect(text.split("\r\n")).toEqual([
    '\ufeff"Cluster","Namespace","Name","Status","Ready","Restarts","Pod IP","Node","Created"',
    `"main","${ns.name}","two","Running","1 of 1",0,"${two.status.podIP}","node-2","${two.metadata.creationTimestamp}"`,
    expect.stringContaining(`"${ns.name}","'007"`),
    "",
  ]);
});

test("a cluster is found by the label that its cell shows, and by its id", async ({ bareNs, ns, page, startKubridge }) => {
  await Promise.all([ns.kubectl("create configmap here"), bareNs.kubectl("create configmap there")]);
  const kubridge = await startKubridge({ contexts: [ns.cluster.admin, bareNs.cluster.admin] });
  await kubridge.signIn(page);
  await call(page, kubridge, "mark-cluster", marking(bareNs.cluster.id, { label: "Zürich" }));
  for (const cluster of ["zürich", bareNs.cluster.id]) {
    await kubridge.open(page, `${ns.listPath("configmaps", { q: `here ${cluster}` })}&cluster=${bareNs.cluster.id}&namespace=${bareNs.name}`);
    await expect(rowNames(page), cluster).toHaveText(["there"]);
    await expect(row(page, "there")).toContainText("Zürich");
  }
});

test("an event is found by a word, shown whole, and stays text in the CSV", async ({ bareNs: ns, open, page }) => {
  const message = `=cmd|"/c calc"!A1 ${"the volume did not attach, ".repeat(4)}镜像`;
  const about = { kind: "Pod", name: "web", namespace: ns.name };
  await ns.apply({ ...warning("first", about, 1), message }, { ...warning("second", about, 1), message: "other" });
  await open(ns.listPath("events", { q: "ATTACH 镜像" }));
  await expect(page.getByText("1–1 of 1")).toBeVisible();
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    await expect(page.getByText(message)).toBeInViewport({ ratio: 1 });
  }
  expect((await downloadedText(button(page, "Download as CSV"))).text).toContain(`"'${message.replaceAll('"', '""')}"`);
});

test("there is no CSV of a list that is not live", async ({ bareNs: ns, page, startApiProxy, startKubridge }) => {
  await ns.apply(pod("web"));
  const proxy = await startApiProxy(ns.cluster);
  await (await startKubridge({ contexts: [proxy.context] })).open(page, ns.listPath("pods"));
  await expect(rowNames(page)).toHaveText(["web"]);
  proxy.down();
  await expect(staleNotice(page)).toBeVisible();
  await button(page, "Download as CSV").click();
  await expect(page.getByText("No file was made.")).toBeVisible();
});

test("columns give way by priority, and a selection moves no row", async ({ bareNs: ns, open, page }) => {
  await ns.apply(pod(LONG));
  const waiting = { name: "main", image: "x", imageID: "", ready: false, restartCount: 12, state: { waiting: { reason: "CrashLoopBackOff" } } };
  await ns.kubectl(["patch", "pod", LONG, "--subresource=status", "-p", JSON.stringify({ status: { podIP: "10.244.123.123", containerStatuses: [waiting] } })]);
  await open(ns.listPath("pods"));
  const line = row(page, LONG);
  await expect(line.getByRole("img", { name: /^Failing/ })).toBeVisible();
  const overflow = () => page.locator(".table-scroll").evaluate((frame) => frame.scrollWidth - frame.clientWidth);

  for (const [width, ...kept] of [[1024, "Name", "Status", "Restarts", "Age"], [390, "Name", "Status"]] as const) {
    await page.setViewportSize({ width, height: 900 });
    await expect(headings(page).filter({ hasText: "Cluster" })).toHaveCount(0);
    await expect.poll(overflow).toBe(0);
    await expect(headings(page)).toContainText(kept);
    if (width === 390) await expect(headings(page)).toHaveCount(4);
    for (const whole of [line.getByText(LONG), line.getByText("CrashLoopBackOff")]) await expect(whole).toBeInViewport({ ratio: 1 });

    const before = await line.boundingBox();
    await expect(button(page, "Delete selected")).toBeHidden();
    await line.getByRole("checkbox").check();
    await expect(button(page, "Delete selected")).toBeInViewport({ ratio: 1 });
    expect(await line.boundingBox()).toEqual(before);
    await button(page, "Clear the selection").click();
  }

  await page.getByRole("button", { name: /^Show \d more columns$/ }).click();
  await expect(headings(page)).toHaveCount(11);
  await button(page, "Fit the columns").click();
  await expect(headings(page)).toHaveCount(4);
  await page.setViewportSize({ width: 1920, height: 900 });
  await expect(headings(page)).toHaveCount(11);
});

test("a list with the API server's columns has a title, coloured states and Chinese headings", async ({ bare, bareNs: ns, kubridge, newBrowser, open, page }) => {
  const name = uniqueName("volume");
  const spec = { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, storageClassName: name, hostPath: { path: "/srv" } };
  await ns.apply({ apiVersion: "v1", kind: "PersistentVolume", metadata: { name }, spec });
  try {
    await open(`/resources/persistentvolumes?cluster=${bare.id}&q=${name}&health=healthy&columns=all`);
    await expect(row(page, name).locator(".status")).toHaveText("Available");
    await expect(row(page, name)).not.toContainText("<unset>");

    const chinese = await newBrowser({ locale: "zh-CN" });
    await kubridge.open(chinese, `/resources/persistentvolumes?cluster=${bare.id}&columns=all`);
    await expect(headings(chinese)).toHaveText(["", "集群", "名称", "容量", "访问模式", "回收策略", "状态", "存储卷声明", "存储类", "卷属性类", "原因", "创建时间", "操作"]);
    await open(`/resources/priorityclasses.scheduling.k8s.io?cluster=${bare.id}`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("PriorityClasses");
  } finally {
    await bare.kubectl(`delete persistentvolume ${name} --wait=false`);
  }
});
