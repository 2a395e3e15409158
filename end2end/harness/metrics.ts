// A stand-in for a metrics server, which the test clusters lack. It answers in an `ApiProxy`, so the discovery of
// everything else and every access review still come from the real API server.

import type { ServerResponse } from "node:http";
import type { ApiProxy } from "./api-proxy";
import type { Json } from "./cluster";

const GROUP = "metrics.k8s.io";
const VERSION = "v1beta1";

/** Requests for measurements. */
export const METRICS = /^GET \/apis\/metrics\.k8s\.io\/v1beta1\/./;

/** `measured` has the fields of each measurement, by a path such as `nodes/a` or `namespaces/b/pods/c`. */
export function serveMetrics(proxy: ApiProxy, measured: Record<string, Json>): void {
  const resources = [
    { resource: "nodes", responseKind: { kind: "NodeMetrics" }, scope: "Cluster", verbs: ["get", "list"] },
    { resource: "pods", responseKind: { kind: "PodMetrics" }, scope: "Namespaced", verbs: ["get", "list"] },
  ];
  const group = { metadata: { name: GROUP }, versions: [{ version: VERSION, resources, freshness: "Current" }] };
  proxy.amend(/^GET \/apis(\?|$)/, (discovery) => ({ ...discovery, items: [...discovery.items, group] }));
  proxy.intercept(METRICS, (response) => {
    const steps = response.req.url!.split("?")[0].split("/").slice(4);
    const [plural, name] = steps.slice(-2);
    const fields = measured[steps.join("/")];
    if (!fields) return send(response, 404, { kind: "Status", apiVersion: "v1", status: "Failure", code: 404, reason: "NotFound", details: { name } });
    const { kind } = resources.find(({ resource }) => resource === plural)!.responseKind;
    send(response, 200, { kind, apiVersion: `${GROUP}/${VERSION}`, metadata: { name }, timestamp: new Date().toISOString(), window: "15s", ...fields });
  });
}

function send(response: ServerResponse, code: number, body: Json): void {
  response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
}
