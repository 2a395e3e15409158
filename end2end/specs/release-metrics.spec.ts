// The probes and metrics in the manual of release 4da344d keep their addresses, names, types and labels.

import { expect, test } from "../harness";

/** A path, and the class and status that a GET of it is counted under. */
const REQUESTS = [
  ["/resources/pods", "page", 200],
  ["/assets/none/none.js", "asset", 404],
  ["/api/console", "api", 401],
  ["/api/stream", "stream", 401],
  ["/api/logs", "container", 401],
  ["/api/terminal", "container", 401],
  ["/api/cd.kuboard.cn/v4/openapi.json", "pipeline", 200],
] as const;
const GAUGES = ["live_streams", "log_sockets", "terminals", "tasks", "cache_watches", "cache_rows", "database_up"];

test("probes answer with and without the base path, and each metric is there", async ({ request, startKubridge }) => {
  const kubridge = await startKubridge();
  for (const probe of ["/healthz", "/readyz", "/metrics"]) {
    for (const url of [kubridge.url(probe), kubridge.origin + probe]) await expect(await request.get(url)).toBeOK();
  }
  for (const [path] of REQUESTS) await request.get(kubridge.url(path));
  const lines = (await (await request.get(`${kubridge.origin}/metrics`)).text()).split("\n");

  const expected = [
    'kubridge_http_requests_total{class="probe",code="200"} 6',
    ...REQUESTS.flatMap(([, name, code]) => {
      const count = REQUESTS.filter(([, other]) => other === name).length;
      return [`kubridge_http_requests_total{class="${name}",code="${code}"} ${count}`, `kubridge_http_request_duration_seconds_count{class="${name}"} ${count}`];
    }),
    "# TYPE kubridge_http_request_duration_seconds histogram",
    ...GAUGES.flatMap((name) => [`# TYPE kubridge_${name} gauge`, expect.stringMatching(`^kubridge_${name} \\d+$`)]),
    "kubridge_database_up 1",
    expect.stringMatching(/^kubridge_build_info{version="\d[^"]*"} 1$/),
  ];
  for (const line of expected) expect(lines).toContainEqual(line);
});
