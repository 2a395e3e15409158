//! What a node's page tells of its pods.

use futures::Stream;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::detail::Section;
use kubridge_model::features::nodes;
use kubridge_model::list::Freshness;
use kubridge_model::text;
use serde_json::Value;

use crate::cluster::watch::{self, Scope};
use crate::live::{self, Objects};
use crate::{Connection, detail};

pub(crate) fn follow_sections(
    connection: Connection,
    node: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let pods = follow_pods(connection.clone(), &node.name);
    detail::follow_sections_with(connection, node, pods, |node, pods| Some(resources(node, pods?)))
}

pub(crate) fn follow_pods(connection: Connection, node: &str) -> impl Stream<Item = Objects> + Send + use<> {
    let fields = watch::named(node).replacen("metadata.name", "spec.nodeName", 1);
    let scope = Scope { collection: connection.collection("pods", None), fields, ..Scope::default() };
    live::follow_objects(connection, scope)
}

fn resources(object: &Value, pods: &Objects) -> Section {
    let section = nodes::resources(object, &pods.items.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    match &pods.freshness {
        Freshness::Failed(Error { message: Text { en, zh }, .. }) => {
            let note = text!("The requests are summed over its pods. {en}", "资源请求需要汇总此节点上的容器组。{zh}");
            Section { rows: Vec::new(), note: Some(note), ..section }
        }
        Freshness::Stale { error: Error { message: Text { en, zh }, .. }, .. } => Section {
            note: Some(text!("These sums may be out of date. {en}", "这些数字可能已过时。{zh}")),
            ..section
        },
        _ => section,
    }
}
