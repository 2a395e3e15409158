//! What a node's page tells of its pods.

use futures::Stream;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::features::nodes;
use kubridge_model::kube::resources::PODS;
use kubridge_model::kube::views::{Node, Pod};
use serde_json::Value;

use crate::cluster::watch::Scope;
use crate::live::{self, Objects};
use crate::{Connection, detail};

pub(crate) fn follow_sections(
    connection: Connection,
    node: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let pods = follow_pods(connection.clone(), &node.name);
    detail::follow_sections_with(connection, node, pods, |node, pods| Some(resources(node, pods?)))
}

fn follow_pods(connection: Connection, node: &str) -> impl Stream<Item = Objects> + Send + use<> {
    let fields = super::pods::selector(node);
    let scope = Scope { collection: connection.collection(PODS, None), fields, ..Scope::default() };
    live::follow_objects(connection, scope)
}

fn resources(object: &Value, pods: &Objects) -> Section {
    let items: Vec<_> = pods.items.iter().map(|pod| Pod::of(pod)).collect();
    nodes::note_freshness(nodes::resources(Node::of(object), &items), &pods.freshness)
}
