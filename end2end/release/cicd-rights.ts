// The rights that a pipeline's user needs in a shared console.

import type { Namespace } from "../harness/namespace";
import { grant } from "../harness/team";

/** Gives a group `edit` and the rules of a `cicd-role.yaml`. They go into a Role, so nothing outlives the namespace. */
export async function grantCicd(ns: Namespace, clusterRole: string, group: string): Promise<void> {
  await ns.kubectl("create -f -", clusterRole.replace("kind: ClusterRole", "kind: Role"));
  await Promise.all([grant(ns, "edit", group, "Group"), ns.kubectl(`create rolebinding cicd --role=kubridge-cicd --group=${group}`)]);
}
