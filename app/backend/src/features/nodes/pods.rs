//! Asking the cluster itself for a node's pods, since a drain must not act on what a cache last heard.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::nodes::drain::rules::{DaemonSets, daemon_set_of};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::{DAEMON_SETS, PODS};
use kubridge_model::kube::views::Pod;
use serde_json::Value;

use crate::cluster::watch;
use crate::{Call, Connection};

/// The field selector of a node's pods.
pub(super) fn selector(node: &str) -> String {
    watch::field_equals("spec.nodeName", node)
}

pub(super) fn list_call(connection: &Connection, node: &str) -> Call {
    Call::new(Verb::List, &connection.collection(PODS, None)).parameter("fieldSelector", selector(node))
}

pub(super) async fn items(connection: &Connection, list: Call) -> Result<Vec<Value>, Error> {
    let mut body = connection.send(list).await?.body;
    Ok(body.get_mut("items").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default())
}

pub(super) async fn daemon_sets(connection: &Connection, pods: &[Value]) -> Result<DaemonSets, Error> {
    let mut found = DaemonSets::new();
    for (namespace, name) in pods.iter().filter_map(|pod| daemon_set_of(Pod::of(pod))).collect::<DaemonSets>() {
        match connection
            .get(&ObjectRef { name: name.clone(), ..connection.collection(DAEMON_SETS, Some(&namespace)) })
            .await
        {
            Ok(_) => _ = found.insert((namespace, name)),
            Err(error) if error.kind == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}
