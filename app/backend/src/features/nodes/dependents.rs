//! Reading what a node's labels and taints bear on.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::nodes::consequences::{Dependent, Dependents};
use kubridge_model::features::rollouts::coverage::forecast::scheduling_constraints;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::pod::has_ended;
use kubridge_model::kube::resources::DAEMON_SETS;
use kubridge_model::kube::views::{DaemonSet, ObjectMeta, Pod, PodSpec};

use super::pods::{items, list_call};
use crate::{Call, Connection};

pub async fn dependents(connection: &Connection, node: &ObjectRef) -> Dependents {
    let sets = items(connection, Call::new(Verb::List, &connection.collection(DAEMON_SETS, None)));
    let (sets, pods) = tokio::join!(sets, items(connection, list_call(connection, &node.name)));
    Dependents {
        daemon_sets: sets.map(|all| {
            all.iter().map(DaemonSet::of).map(|set| dependent(set.metadata(), set.spec().template().spec())).collect()
        }),
        pods: pods.map(|all| {
            all.iter()
                .map(Pod::of)
                .filter(|pod| !has_ended(*pod) && !pod.metadata().is_deleting())
                .map(|pod| dependent(pod.metadata(), pod.spec()))
                .collect()
        }),
    }
}

fn dependent(metadata: ObjectMeta, spec: PodSpec) -> Dependent {
    let name = format!("{}/{}", metadata.namespace(), metadata.name());
    Dependent { name, constraints: scheduling_constraints(spec), has_controller: metadata.controller().exists() }
}
