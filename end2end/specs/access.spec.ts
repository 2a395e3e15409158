import { expect, test } from "../harness";
import { add, field, fill, group, saveAndConfirm } from "../harness/form";
import { button } from "../harness/page";
import { Team, grant } from "../harness/team";

test("access is granted on a namespace, and Who can names it with its binding", async ({ page, open, bareNs }) => {
  const [user, scope] = [`${bareNs.name}@example.test`, `cluster=${bareNs.cluster.id}&namespace=${bareNs.name}`];
  await open(bareNs.createPath("roles.rbac.authorization.k8s.io"));
  await fill(page, { Name: "team:reader" });
  await add(page, "Rule 1", { Resource: "secrets" });
  await saveAndConfirm(page);

  await open(bareNs.listPath("namespaces", { q: bareNs.name }));
  await page.getByRole("row").getByRole("link", { name: bareNs.name }).click();
  await page.getByRole("button", { name: "Grant access" }).click();
  await fill(page, { Name: "readers", "Kind of role": "Role", Role: "team:reader" });
  await fill(group(page, "Subject 1"), { Name: user });
  await saveAndConfirm(page);
  expect(await bareNs.kubectl(`auth can-i list secrets --as=${user}`)).toBe("yes\n");

  await open(bareNs.listPath("rolebindings.rbac.authorization.k8s.io"));
  await expect(page.getByRole("row", { name: "readers" })).toContainText(`User ${user}`);

  await open(`/access?${scope}`);
  await page.getByLabel("Resource", { exact: true }).fill("Secret");
  const row = page.getByRole("row", { name: `User ${user}` });
  await expect(row).toContainText("team:reader");
  await expect(page.getByText("Other authorizers are not seen")).toBeVisible();
  await page.getByLabel("Verb (get)").fill("delete");
  await expect(page.getByRole("row", { name: "system:masters" })).toBeVisible();
  await expect(row).toBeHidden();

  await open(`/access?${scope}&of=user&subject=${user}`);
  await page.getByRole("row", { name: "get, list, watch secrets" }).getByRole("link", { name: "readers" }).click();
  await page.getByRole("button", { name: "Edit" }).click();
  await expect(field(page, "Role")).not.toBeEditable();
  await fill(group(page, "Subject 1"), { Kind: "ServiceAccount", Name: "robot" });
  await saveAndConfirm(page);
  expect((await bareNs.get("rolebinding/readers")).subjects).toEqual([{ kind: "ServiceAccount", name: "robot" }]);
});

test("an administrator grants a colleague a namespace from Users, and the colleague is led back to it", async ({ bareNs: ns, page, newBrowser, startKubridge }) => {
  const team = await Team.start(startKubridge, undefined, { contexts: [ns.cluster.admin] });
  const [lead, colleague] = [await team.account({ administrator: true }), await team.account()];
  await grant(ns, "admin", lead.user);
  await team.open(page, "/settings/users", lead);
  await button(page.getByRole("row", { name: colleague.user }), "Grant access").click();
  await page.getByRole("dialog").getByLabel("Namespace").fill(ns.name);
  await button(page, "Continue").click();
  await expect(field(group(page, "Subject 1"), "Name")).toHaveValue(colleague.user);
  await field(page, "Name").first().fill("readers");
  await fill(page, { Role: "view" });
  await saveAndConfirm(page);
  await expect.poll(async () => (await ns.get("rolebinding/readers")).subjects).toMatchObject([{ kind: "User", name: colleague.user }]);

  const theirs = await newBrowser();
  await team.open(theirs, "/", colleague);
  await theirs.getByLabel("Your namespace").fill(ns.name);
  await theirs.keyboard.press("Enter");
  await expect(theirs.getByRole("link", { name: /^Deployments/ }).and(theirs.locator(".tally"))).toBeVisible();
  await theirs.goto(team.kubridge.url("/"));
  await expect(theirs.getByLabel("Your namespace")).toHaveValue(ns.name);
});
