// Where changes show. How each is told is tested in Rust.

import { deployment, expect, script, test } from "../harness";
import { Axe } from "../harness/axe";
import { button, parameter, region } from "../harness/page";
import { hints, problems } from "../harness/rollout";

test("a change made while the console was stopped is in the feed, the history and the problem that follows it", async ({ ns, startKubridge, page }) => {
  const kubridge = await startKubridge();
  await ns.apply(deployment("web", { container: script('test -z "$POOL_SIZE" && sleep 1d') }));
  await ns.ready("deployment/web");
  await kubridge.stop();
  await ns.kubectl("set env deployment/web POOL_SIZE=hunter2");
  await kubridge.start();

  await kubridge.open(page, `/changes?cluster=main&namespace=${ns.name}&since=1h`);
  const rows = page.getByRole("table", { name: "Changes" }).locator("tbody").getByRole("row");
  await expect(rows).toHaveText([/Deployment\/web.*Revision 2 variable POOL_SIZE added\s*kubectl-set tool$/, /Revision 1 created with local\.test\/box:1/]);
  await expect(page.getByRole("main")).toContainText("It cannot know of deletions");
  await new Axe(page).check("the changes", "main");
  await button(page, "Week").click();
  expect(parameter(page, "since")).toEqual(["7d"]);

  await rows.first().getByRole("link").click();
  const earlier = problems(page).getByRole("group", { name: "Changes just before" });
  await expect(earlier).toContainText(/Began (\d+ s|within a second) after revision 2 of\s*Deployment\/web\s*variable POOL_SIZE added/);
  await new Axe(page).check("a problem with its changes", "main");
  await button(page.locator(".page-header"), "Restart").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await page.getByRole("link", { name: "History", exact: true }).click();
  await expect(region(page, "Revision history").getByRole("listitem")).toHaveText([
    /^Revision 3.*The console's owner\s*restarted/,
    /^Revision 2.*kubectl-set tool\s*variable POOL_SIZE added/,
    /^Revision 1/,
  ]);

  await page.goto(kubridge.url(`/changes?cluster=main&since=yesterday`));
  await expect(page.getByRole("alert")).toContainText("“since” takes a length of time");
});

test("a hint offers to restart the pods that still have a Secret's earlier values", async ({ ns, open, page }) => {
  const secret = (password: string) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, stringData: { password } });
  const readinessProbe = { exec: { command: ["true"] }, initialDelaySeconds: 2, periodSeconds: 1 };
  await ns.apply(secret("old"), deployment("web", { container: { envFrom: [{ secretRef: { name: "login" } }], readinessProbe } }));
  await ns.ready("deployment/web");
  await ns.apply(secret("new"));
  await open(`/problems?cluster=main&namespace=${ns.name}`);
  await expect(hints(page)).toHaveText([/Secret login was written after these containers started/]);
  await button(hints(page), "Restart them").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await expect(hints(page)).toHaveCount(0);
  await ns.ready("deployment/web");
  expect(await ns.kubectl(`exec ${(await ns.livingPods())[0].metadata.name} -- env`)).toContain("password=new\n");
});
