// Finding rows: search, selectors, sorting, paging, the tree and several clusters, all kept in the URL.

import { expect, idleDaemonSet, test } from "../harness";
import { DAEMON_SETS, button, openMenu, parameter, row, rowNames } from "../harness/page";

test("search, selector, sorting and paging survive a reload", async ({ bareNs: ns, open, page }) => {
  const names = ["db-1", "web-1", "web-2", "web-3", "web-4", "web-5"];
  await ns.apply(...names.map((name) => idleDaemonSet(name, { labels: { name, tier: name === "web-3" ? "back" : "front" } })));
  await open(ns.listPath(DAEMON_SETS, { size: "3" }));
  await expect(page.getByText("1–3 of 6")).toBeVisible();

  await page.getByLabel("Search all columns").fill(" WEB ");
  await expect(page.getByText("1–3 of 5")).toBeVisible();
  await page.getByLabel("Label selector").fill("tier notin (back)");
  await expect(rowNames(page)).toHaveText(["web-1", "web-2", "web-4"]);
  await button(page, "Name").click();
  await button(page, "Name").click();
  await expect(rowNames(page)).toHaveText(["web-5", "web-4", "web-2"]);
  await button(page, "Next page").click();
  await expect(rowNames(page)).toHaveText(["web-1"]);

  await page.reload();
  await expect(rowNames(page)).toHaveText(["web-1"]);
  await expect(page.getByLabel("Label selector")).toHaveValue("tier notin (back)");
  await expect(page.getByRole("columnheader", { name: "Name", exact: true })).toHaveAttribute("aria-sort", "descending");
  await rowNames(page).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("web-1");
  await page.goBack();
  await expect(page.getByText("4–4 of 4")).toBeVisible();

  await test.step("a page that empties falls back to the last one", async () => {
    await ns.kubectl("delete daemonset/web-1");
    await expect(page.getByText("1–3 of 3")).toBeVisible();
  });
  await test.step("a half-typed selector is explained, and no match is not an empty list", async () => {
    await page.getByLabel("Label selector").fill("tier in (front");
    await expect(page.getByRole("alert")).toContainText("selector");
    await expect(page.getByLabel("Label selector")).toBeFocused();
    await page.getByLabel("Label selector").fill("tier=none");
    await button(page, "Clear the search").click();
    await expect(page.getByText("1–3 of 5")).toBeVisible();
  });
});

test("age sorts by time, in both directions", async ({ bareNs: ns, open, page }) => {
  await ns.apply(idleDaemonSet("older"));
  const created = Date.parse((await ns.get("daemonset/older")).metadata.creationTimestamp);
  // Creation times count whole seconds.
  await expect.poll(Date.now).toBeGreaterThan(created + 1000);
  await ns.apply(idleDaemonSet("younger"));
  await open(ns.listPath(DAEMON_SETS));
  await button(page, "Age").click();
  await expect(rowNames(page)).toHaveText(["younger", "older"]);
  await button(page, "Age").click();
  await expect(rowNames(page)).toHaveText(["older", "younger"]);
});

test("one list holds several clusters, and the tree narrows it", async ({ ns, bareNs, open, page }) => {
  const name = `agent-${ns.name}`;
  await Promise.all([ns.apply(idleDaemonSet(name)), bareNs.apply(idleDaemonSet(name))]);
  await open(`/resources/${DAEMON_SETS}?q=${name}&sort=cluster`);
  await expect(row(page, name)).toContainText([`main${ns.name}`]);

  await (await openMenu(page, "Cluster")).getByLabel(`Include ${bareNs.cluster.id}`).check();
  await page.keyboard.press("Escape");
  await expect(row(page, name)).toContainText([bareNs.cluster.id + bareNs.name, `main${ns.name}`]);
  expect(parameter(page, "cluster")).toEqual(["main", bareNs.cluster.id]);

  await button(await openMenu(page, "Namespace"), ns.name).click();
  await expect(row(page, name)).toHaveText([new RegExp(`^main${ns.name}`)]);

  await button(page, "Tree").click();
  const tree = page.getByRole("navigation", { name: "Clusters and namespaces" });
  await button(tree, `Namespaces of ${bareNs.cluster.id}`).click();
  await button(tree, bareNs.name).click();
  await page.reload();
  await expect(button(tree, bareNs.name)).toHaveAttribute("aria-current", "true");
  await expect(row(page, name)).toHaveText([new RegExp(`^${bareNs.cluster.id}${bareNs.name}`)]);

  await rowNames(page).click();
  await expect(page).toHaveURL((url) => url.pathname === `/ops/k8s${bareNs.detailPath(DAEMON_SETS, name)}`);
  await page.reload();
  await expect(page.getByRole("region", { name: "Metadata" })).toContainText(bareNs.cluster.id);
});

test("a wrong resource, cluster, object or page each says what is wrong", async ({ bareNs: ns, open, page }) => {
  for (const [path, words] of [
    [ns.listPath("gadgets.example.test"), "does not serve gadgets.example.test"],
    [`/resources/${DAEMON_SETS}?cluster=<i>elsewhere`, "<i>elsewhere"],
    [ns.detailPath(DAEMON_SETS, "absent"), "absent does not exist"],
  ]) {
    await open(path);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await open("/no/such/page");
  await expect(page.getByRole("heading", { name: "No such page" })).toBeVisible();
});
