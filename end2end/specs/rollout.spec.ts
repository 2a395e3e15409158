import type { Page } from "@playwright/test";
import { IMAGE, daemonSet, deployment, expect, script, statefulSet, test } from "../harness";
import { editorText } from "../harness/editor";
import { openTab, region } from "../harness/page";
import { GATED, problems, release, rolloutState, statusLine } from "../harness/rollout";

const DEPLOYMENTS = "deployments.apps";
const NEXT = "local.test/box:2";
const MISSING = "local.test/box:404";

const steps = (page: Page) => region(page, "Timeline").locator(".step-words");
const figure = (page: Page, name: string) => region(page, "Rollout").locator(`dt:text-is("${name}") + dd`);

test("a two-replica update shows each step, and so does the page of someone who comes late", async ({ page, open, ns }) => {
  await ns.apply(deployment("web", { spec: { replicas: 2 } }));
  await open(`${ns.detailPath(DEPLOYMENTS, "web")}?rollout=open&tab=history`);
  const done = 'deployment "web" successfully rolled out';
  await expect(statusLine(page)).toHaveText(done);
  await expect(figure(page, "Max surge")).toHaveText("1");
  await expect(figure(page, "Max unavailable")).toHaveText("0");

  await ns.apply(deployment("web", { spec: { replicas: 2 }, container: { image: NEXT }, pod: GATED }));
  const waiting = 'Waiting for deployment "web" rollout to finish:';
  const lanes = page.getByRole("list", { name: "Pods by revision" }).getByRole("listitem");
  await expect(statusLine(page)).toHaveText(`${waiting} 1 out of 2 new replicas have been updated...`);
  await expect(rolloutState(page)).toHaveText(/Rolling out.*Revision 2 · 1 of 2 pods updated/);
  await expect(lanes).toHaveText([/^Revision 2 New.*box:2Not ready…-\w+$/, /^Revision 1 Old.*box:1(Ready…-\w+){2}$/]);
  await release(ns);
  await expect(statusLine(page)).toHaveText(`${waiting} 1 old replicas are pending termination...`);
  await expect(figure(page, "Updated")).toHaveText("2");
  await release(ns);
  await expect(statusLine(page)).toHaveText(done);
  await expect(lanes).toHaveText([/^Revision 2 New.*box:2(Ready…-\w+){2}$/]);

  await page.reload();
  await expect(steps(page)).toHaveText([
    "Rollout completed",
    "Scaled down revision 1 from 1 to 0",
    "Scaled up revision 2 from 1 to 2",
    "Scaled down revision 1 from 2 to 1",
    "Scaled up revision 2 from 0 to 1",
    "Revision 2 created",
    "Scaled up revision 1 from 0 to 2",
    "Revision 1 created",
  ]);
  await openTab(page, "Description");
  const description = region(page, "Description");
  await expect(description).toContainText("2 desired | 2 updated | 2 total | 2 available | 0 unavailable");
  await expect(description).toContainText(/New ReplicaSetweb-\w+ \(2\/2 replicas created\)Old ReplicaSetsweb-\w+ \(0\/0/);

  await page.goBack();
  await ns.kubectl("delete events --all");
  await expect(steps(page)).toHaveText(["Rollout completed", "Revision 2 created", "Revision 1 created"]);
  await expect(region(page, "Timeline")).toContainText("revisions alone are shown");
});

for (const [resource, workload] of [
  [DEPLOYMENTS, deployment("web")],
  ["daemonsets.apps", daemonSet("web")],
  ["statefulsets.apps", statefulSet("web")],
] as const) {
  test(`a ${workload.kind} with a missing image says why it is stuck, and is rolled back`, async ({ page, open, ns }) => {
    const what = `${resource}/web`;
    await ns.apply(workload);
    await open(`${ns.detailPath(resource, "web")}?tab=history`);
    await expect(rolloutState(page)).toContainText("Rolled out");
    const before = (await ns.get(what)).spec;

    await ns.kubectl(`set image ${what} main=${MISSING}`);
    await expect(problems(page)).toContainText(`The image ${MISSING} of container main cannot be pulled.`);
    await expect(rolloutState(page)).toContainText("Stuck");
    const evidence = await problems(page).getByRole("link", { name: /^Pod\// }).getAttribute("href");
    expect((await ns.get(`pod/${evidence!.split("/").pop()}`)).spec.containers[0].image).toBe(MISSING);

    await region(page, "Rollout").getByRole("button", { name: "Roll back to revision 1" }).click();
    const dialog = page.getByRole("dialog", { name: "Compare YAML: roll back to revision 1" });
    await expect.poll(() => editorText(dialog, "before")).toContain(MISSING);
    expect(await editorText(dialog)).not.toContain(MISSING);
    await dialog.getByRole("button", { name: "Confirm" }).click();

    if (workload.kind === "StatefulSet") {
      await expect(problems(page)).toContainText("will not replace it until it is deleted");
      await page.getByRole("button", { name: "Replace pod web-0" }).click();
      await page.getByLabel("Type web-0 to confirm").fill("web-0");
      await page.keyboard.press("Enter");
    }
    await expect(rolloutState(page)).toHaveText(/Rolled out.*Revision 3/);
    await expect(problems(page)).toBeHidden();
    expect((await ns.get(what)).spec).toEqual(before);
    await page.getByRole("button", { name: "Rollout details" }).click();
    await expect(statusLine(page)).toHaveText(await ns.kubectl(`rollout status ${what} --watch=false`));
    if (workload.kind === "Deployment") await expect(steps(page).filter({ hasText: "Scaled" }).last()).toHaveText("Scaled up revision 1 (now 3) from 0 to 1");
  });
}

test("under OnDelete, a rollback is followed by replacing the broken pod, not by its revision again", async ({ page, open, ns }) => {
  await ns.apply(daemonSet("agent", { spec: { updateStrategy: { type: "OnDelete" } } }));
  await open(ns.detailPath("daemonsets.apps", "agent"));
  await expect(rolloutState(page)).toContainText("Rolled out");
  await ns.kubectl(`set image daemonset/agent main=${MISSING}`);
  await expect(rolloutState(page)).toContainText("Revision 2");
  await expect(region(page, "Rollout").getByText("Still to update: 3.")).toBeVisible();
  await expect(statusLine(page), "kubectl has only an error for this strategy").toBeHidden();
  await ns.kubectl("delete pods --field-selector=spec.nodeName=node-1 --wait=false");
  const main = region(page, "Rollout").locator(".button.primary");
  await expect(main).toHaveText("Roll back to revision 1");
  await main.click();
  const review = page.getByRole("dialog", { name: "roll back to revision 1" });
  await expect.poll(() => editorText(review, "before")).toContain(MISSING);
  await review.getByRole("button", { name: "Confirm" }).click();

  const broken = (await ns.livingPods()).find(({ spec }) => spec.containers[0].image === MISSING).metadata.name;
  await expect(main).toHaveText(`Replace pod ${broken}`);
  await expect(region(page, "Rollout").getByRole("button", { name: "Roll back" })).toBeHidden();
  await main.click();
  await page.getByLabel(`Type ${broken} to confirm`).fill(broken);
  await page.keyboard.press("Enter");
  await expect(rolloutState(page)).toHaveText(/Rolled out.*Revision 3/);
});

test("each other cause of a stuck rollout is named", async ({ page, open, ns, bareNs }) => {
  const probe = { exec: { command: ["false"] }, periodSeconds: 1 };
  const secret = { volumes: [{ name: "keys", secret: { secretName: "keys" } }] };
  // containerd tells a plain "Error" if the container ends before the kernel's notice of the kill has reached it.
  const hungry = { ...script("head -c 64m /dev/zero | tail; sleep 2; exit 137"), resources: { limits: { memory: "16Mi" } } };
  const cases = [
    ["nowhere", { pod: { nodeSelector: { pool: "none" } } }, /finds no node.*pool=none.*didn't match Pod's node affinity/],
    ["settings", { container: { envFrom: [{ configMapRef: { name: "settings" } }] } }, /ConfigMap settings does not exist/],
    ["keys", { pod: secret, container: { volumeMounts: [{ name: "keys", mountPath: "/keys" }] } }, /Secret keys does not exist/],
    ["probe", { container: { readinessProbe: probe } }, /The readiness probe of container main is failing: the command false/],
    ["crash", { container: script("exit 3") }, /Container main keeps exiting with code 3.*[Ll]og/],
    ["memory", { container: hungry }, /killed for lack of memory. Its limit is 16Mi/],
    ["late", { pod: GATED, spec: { progressDeadlineSeconds: 1 } }, /no progress within its deadline of 1 s/],
  ] as const;
  await ns.apply(...cases.map(([name, overrides]) => deployment(name, overrides)));
  for (const [name, , sentence] of cases) {
    await open(ns.detailPath(DEPLOYMENTS, name));
    await expect(problems(page)).toContainText(sentence);
  }

  await bareNs.kubectl("create quota tight --hard=pods=0");
  await bareNs.kubectl("wait quota/tight --for=jsonpath={.status.hard.pods}=0");
  await bareNs.apply(deployment("quota"));
  await open(bareNs.detailPath(DEPLOYMENTS, "quota"));
  await expect(problems(page)).toContainText("The quota tight does not admit the new pods.");
  await bareNs.kubectl(`label namespace ${bareNs.name} pod-security.kubernetes.io/enforce=restricted`);
  // Admission reads the namespace from a cache.
  await expect.poll(() => bareNs.kubectl(`run trial --image=${IMAGE} --dry-run=server`).catch(String)).toContain("violates PodSecurity");
  await bareNs.apply(statefulSet("admission"));
  await open(bareNs.detailPath("statefulsets.apps", "admission"));
  await expect(problems(page)).toContainText(/enforces the Pod Security level restricted.*violates PodSecurity/);
});

test("any two revisions are compared, and a paused Deployment waits and is not rolled back", async ({ page, open, bareNs }) => {
  await bareNs.apply(deployment("web", { spec: { replicas: 0 } }));
  await open(`${bareNs.detailPath(DEPLOYMENTS, "web")}?tab=history`);
  const revisions = region(page, "Revision history").getByRole("listitem");
  for (const number of [2, 3]) {
    await expect(revisions).toHaveCount(number - 1);
    const next = deployment("web", { spec: { replicas: 0 }, container: { image: `local.test/box:${number}` } });
    next.metadata.annotations = { "kubernetes.io/change-cause": `<b>release ${number}</b>` };
    await bareNs.apply(next);
  }
  await expect(revisions).toHaveText([/^Revision 3Current.*box:3<b>release 3/, /^Revision 2.*box:2<b>release 2/, /^Revision 1.*box:1/]);

  await page.getByRole("button", { name: "Compare revision 1" }).click();
  const dialog = page.getByRole("dialog", { name: "Compare revisions" });
  await expect.poll(() => editorText(dialog)).toContain("box:3");
  await dialog.getByRole("combobox", { name: "To" }).selectOption({ label: "Revision 2" });
  await expect.poll(() => editorText(dialog)).toContain(NEXT);
  expect((await editorText(dialog, "before")).replace(IMAGE, NEXT)).toBe(await editorText(dialog));
  await dialog.getByRole("button", { name: "Close", exact: true }).click();

  await page.getByRole("button", { name: "Pause" }).click();
  await expect(region(page, "Rollout")).toContainText("The Deployment is paused.");
  await revisions.getByRole("button", { name: "Roll back to revision 1" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "Resume it first." })).toBeVisible();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(rolloutState(page)).toContainText("Rolled out");
  expect((await bareNs.get("deployment/web")).spec.paused).toBeUndefined();
});

test("what may not be read is said to be unknown, and an outage is not shown as live", async ({ page, ns, startKubridge, startApiProxy }) => {
  await ns.apply(daemonSet("agent"));
  const proxy = await startApiProxy(ns.cluster);
  const { user } = await ns.user(["daemonsets.apps pods", "get list watch"]);
  const kubridge = await startKubridge({ contexts: [{ ...proxy.context, user }] });
  await kubridge.open(page, ns.detailPath("daemonsets.apps", "agent"));
  const [rollout, coverage] = [region(page, "Rollout"), region(page, "Node coverage")];
  await expect(rolloutState(page)).toContainText("Rolled out");
  await expect(rollout).toContainText(/right to list controllerrevisions.*no history or rollback/);
  await expect(rollout).toContainText(/right to list events.*timeline lacks its steps/);
  await openTab(page, "History");
  await expect(region(page, "Timeline")).not.toContainText("expire");
  await openTab(page, "Node coverage");
  await expect(coverage).toContainText(/right to list nodes.*only those that have a pod are shown/);
  await expect(coverage.getByRole("listitem")).toHaveText([1, 2, 3].map((n) => new RegExp(`^node-${n}Not known`)));

  proxy.down();
  for (const card of [rollout, coverage]) await expect(card).toContainText("Stale since");
});
