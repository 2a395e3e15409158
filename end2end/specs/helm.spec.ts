// A Helm release's pages. What they hold is checked against Helm 3 and Helm 4 in Rust.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "../harness";
import { Axe } from "../harness/axe";
import { editorText } from "../harness/editor";
import { shop } from "../harness/helm";
import { button, openTab, region } from "../harness/page";
import { problems } from "../harness/rollout";

test("a release is read from its list to its secrets, which arrive only when they are revealed", async ({ ns, kubridge, open, page }) => {
  const [axe, replies] = [new Axe(page), [] as Promise<string>[]];
  page.on("requestfinished", (request) => {
    if (request.url().includes("/api/")) replies.push(request.response().then((reply) => reply!.text()));
  });
  await shop(ns, "install", "--set", "replicas=1");
  await open(`/helm?cluster=main&namespace=${ns.name}`);
  await expect(page.getByRole("row", { name: "shop" })).toContainText(/1\s*deployed\s*shop-1\.2\.0\s*7\.1/);
  await axe.check("the list of releases", "main");
  await page.getByRole("link", { name: "shop", exact: true }).click();
  const web = region(page, "Objects").getByRole("row", { name: "Deployment/shop" });
  await expect(web).toContainText("Healthy");
  await expect(page).toHaveTitle(`shop · ${ns.name} · Helm releases · main · Kubridge`);

  await shop(ns, "upgrade", "--set", "replicas=1,password=hunter2,image=local.test/missing:1");
  await expect(web).toContainText(/Failing.*local\.test\/missing:1/);
  await axe.check("a release", "main");
  await openTab(page, "History");
  const comparison = region(page, "Compare revisions");
  await expect.poll(() => editorText(comparison)).toContain("local.test/missing:1");
  await expect.poll(() => editorText(comparison)).toContain("password: (hidden, changed)");
  await axe.check("a release's history", "main");
  await axe.dialog(button(page, "Uninstall…"));
  await openTab(page, "Manifest");
  await expect.poll(() => editorText(region(page, "Manifest"))).toContain("password: (hidden)");
  await openTab(page, "Notes");
  await expect(region(page, "Notes")).toContainText("Hidden until you reveal it");
  expect((await Promise.all(replies)).join()).toMatch(/^(?!.*hunter2).*\(hidden\)/s);
  await button(page, "Reveal").click();
  await expect(region(page, "Notes")).toContainText("Sign in to shop with hunter2.");
  await openTab(page, "Values");
  await button(page, "Reveal").click();
  await expect.poll(() => editorText(page.getByRole("main"))).toContain("password: hunter2");
  await button(page, "Hide").click();
  await expect(page.getByRole("main")).not.toContainText("hunter2");
  expect(kubridge.output).not.toContain("hunter2");

  await openTab(page, "Drift");
  await expect(page.getByRole("heading", { name: "The cluster matches revision 2" })).toBeVisible();
  await ns.kubectl(["patch", "configmap/shop", "-p", JSON.stringify({ data: { mode: "<b>fast" } })]);
  await button(page, "Compare again").click();
  await expect(page.getByRole("row", { name: "ConfigMap/shop" }).getByRole("cell")).toHaveText(["ConfigMap/shop", "data.mode", "calm", "<b>fast", "kubectl-patch"]);
  await axe.check("a release's drift", "main");
  await page.getByRole("link", { name: "ConfigMap/shop" }).click();
  await region(page, "Summary").getByRole("link", { name: "Helm release shop" }).click();
  await expect(page).toHaveURL(kubridge.url(`/helm/main/${ns.name}/shop`));
});

test("a failed release leads from its problem to the commands that end it", async ({ ns, kubridge, open, page }) => {
  const alert = page.getByRole("main").getByRole("alert");
  await shop(ns, "install");
  await expect(shop(ns, "upgrade", "--set", "replicas=-1")).rejects.toThrow("UPGRADE FAILED");
  await open(`/problems?cluster=main&namespace=${ns.name}`);
  await problems(page).getByRole("link", { name: "Helm release shop" }).click();
  await button(alert, "Reveal Helm's message").click();
  await expect(alert).toContainText("must be greater than or equal to 0");

  const run = async (opener: string) => {
    await button(page, opener).click();
    const command = await page.getByRole("dialog").getByRole("textbox", { name: "Command" }).inputValue();
    await promisify(execFile)("sh", ["-c", command], { env: { ...process.env, KUBECONFIG: join(kubridge.folder, "kubeconfig") } });
    await button(page.getByRole("dialog").locator("footer"), "Close").click();
  };
  await openTab(page, "History");
  await run("Roll shop back to revision 1");
  await expect(region(page, "Revisions").getByRole("row").nth(1)).toContainText(/3\s*deployed.*Rollback to 1/);
  await expect(alert).toBeHidden();
  await run("Uninstall…");
  await expect(alert).toContainText(`There is no Helm release ${ns.name}/shop.`);
});
