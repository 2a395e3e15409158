// The HTTP status of a refusal, which alerts on the error rate go by.

import { type Json, expect, test } from "../harness";
import { BusyboxPod } from "../harness/containers";
import { action } from "../harness/operations";
import { importing } from "../harness/settings";
import { Team, grant } from "../harness/team";

test("a refusal has the status of its cause, and none counts as a server error", async ({ ns, request, startKubridge }) => {
  const [team] = await Promise.all([Team.start(startKubridge), BusyboxPod.start(ns)]);
  const status = async (name: string, data: Json) => (await request.post(team.kubridge.url(`/api/${name}`), { data })).status();
  const pod = { cluster: ns.cluster.id, resource: "pods", namespace: ns.name, name: "box" };
  await team.signIn(request);

  expect(await status("run-action", action({ object: pod, uid: "any" }, { Delete: "Background" }))).toBe(403);
  expect(await status("import-cluster", importing(ns.cluster.id, ns.cluster.admin))).toBe(409);
  expect(await status("import-cluster", importing("", ns.cluster.admin))).toBe(400);
  expect(await status("import-cluster", { id: 1 })).toBe(400);
  expect(await status("check-cluster", { id: "absent" })).toBe(404);
  await grant(ns, "edit", team.admin.user);
  await expect.poll(() => status("list-folder", { container: { pod, container: "main" }, path: "/absent" })).toBe(404);

  const metrics = await (await request.get(team.kubridge.url("/metrics"))).text();
  expect(metrics).toContain('kubridge_http_requests_total{class="api",code="409"} 1\n');
  expect(metrics).not.toMatch(/code="5/);
});
