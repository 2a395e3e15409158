// Signing in inside another site's frame, with third-party cookies blocked.

import { activate, button, windowOf } from "../harness/page";
import { expect, frame, test } from "../harness/portal";
import { BLOCKING, workInPortal } from "../harness/portal-work";
import { IdentityProvider, Team } from "../harness/team";

test.use({ launchOptions: BLOCKING });

test("in a portal's frame, a user signs in by OIDC, edits a DaemonSet, opens a terminal and downloads a log", async ({
  page, ns, startPortal, startKubridge,
}) => {
  const [portal, provider] = await Promise.all([startPortal(), IdentityProvider.start()]);
  try {
    const { kubridge } = await Team.start(startKubridge, { oidc: provider.config }, { flags: portal.flags, env: provider.env });
    const redeemed = page.waitForRequest(/\/sign-in\/code/);
    await workInPortal(kubridge.url(""), { page, ns, portal, provider });

    const cookie = await (await (await redeemed).response())!.headerValue("set-cookie");
    expect(cookie).toMatch(/_framed=[^\n]*HttpOnly; SameSite=None; Partitioned; Secure/);
    const again = { method: "POST", headers: { "content-type": "application/json" }, body: (await redeemed).postData() };
    expect((await fetch(kubridge.url("/sign-in/code"), again)).status, "the code works once").toBe(401);
  } finally {
    provider.close();
  }
});

test("one password signs in every frame, a portal cannot get the code, and over plain HTTP the frame says why not", async ({
  page, startPortal, startKubridge, pageErrors,
}) => {
  const portal = await startPortal();
  const team = await Team.start(startKubridge, undefined, { flags: [...portal.flags, "--allowed-hosts", "console.test"] });
  const address = team.kubridge.url("");
  await portal.open(page, address, ["/settings/account", "/settings/account"]);
  const popup = await windowOf(frame(page).getByRole("button", { name: "Sign in with a password" }), activate);
  await popup.getByLabel("User name").fill(team.admin.name);
  await popup.getByLabel("Password").fill(team.admin.password);
  await button(popup, "Sign in").click({ noWaitAfter: true });
  for (const index of [0, 1]) await expect(frame(page, index).getByRole("button", { name: `User: ${team.admin.user}` })).toBeVisible();

  pageErrors.allow(/target origin provided/);
  const [own] = await Promise.all([
    page.context().waitForEvent("page"),
    page.evaluate((url) => {
      const opened = open(url);
      addEventListener("message", ({ source, data }) => source === opened && (document.title += ` heard ${data}`));
    }, `${address}/?hand-over=1`),
  ]);
  await expect(own.getByText("You are signed in")).toBeVisible();
  await own.evaluate(() => (opener as Window).postMessage("nothing else", "*"));
  await expect(page).toHaveTitle("Example portal heard nothing else");

  const plain = await portal.open(page, address.replace("127.0.0.1", "console.test"), "/");
  await expect(plain.getByRole("alert")).toContainText("over plain HTTP");
  await expect(plain.getByRole("link", { name: "Open in a tab of its own" })).toBeVisible();
});

test("a personal console's frame borrows the sign-in of the launch link", async ({ page, startPortal, startKubridge }) => {
  const portal = await startPortal();
  const kubridge = await startKubridge({ flags: portal.flags });
  const framed = await portal.open(page, kubridge.url(""), "/resources");
  await expect(framed.getByText("First open the link that kubridge printed")).toBeVisible();
  await kubridge.signIn(page);
  await activate(framed.getByRole("button", { name: "Sign in" }));
  await expect(framed.getByRole("heading", { name: "All resources" })).toBeVisible();
});
