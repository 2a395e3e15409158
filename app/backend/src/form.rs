//! What a form asks the cluster while the user types.

use std::future::ready;
use std::pin::pin;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::form::suggest::distinct;
use kubridge_model::form::suggest::{MAX_SUGGESTIONS, SuggestionQuery};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::placement::NodeFacts;
use kubridge_model::kube::views::{ConfigMap, ObjectList};
use serde_json::Value;

use crate::cache::CachedRow;
use crate::cluster::watch::ACCEPT_METADATA;
use crate::{Call, Connection, live};

/// A node's labels or its taints.
type Pairs = fn(&CachedRow) -> Vec<(&str, &str)>;

fn labels(node: &CachedRow) -> Vec<(&str, &str)> {
    node.labels.iter().collect()
}

fn taints(node: &CachedRow) -> Vec<(&str, &str)> {
    let all = node.facts::<NodeFacts>().into_iter().flat_map(|node| &node.taints);
    all.map(|taint| (taint.key.as_str(), taint.value.as_str())).collect()
}

/// Sorted, distinct, and at most [`MAX_SUGGESTIONS`]. No answer holds a ConfigMap's or a Secret's value.
pub async fn suggest(
    connection: &Connection,
    namespace: Option<&str>,
    question: &SuggestionQuery,
) -> Result<Vec<String>, Error> {
    match question {
        SuggestionQuery::Names { resource } => {
            let namespaced = connection.served(resource).await?.namespaced;
            let call = Call::new(Verb::List, &connection.collection(resource, namespace.filter(|_| namespaced)));
            // Listing Secrets this way brings none of their data.
            let list = connection.send(call.parameter("limit", MAX_SUGGESTIONS).accept(ACCEPT_METADATA)).await?.body;
            Ok(distinct(ObjectList::of(&list).items().iter().map(|object| object.metadata().name())))
        }
        SuggestionQuery::Keys { resource, name } => {
            let object =
                connection.get(&ObjectRef { name: name.clone(), ..connection.collection(resource, namespace) }).await?;
            // A Secret has its keys under `data` too.
            let object = ConfigMap::of(&object);
            Ok(distinct(object.data().iter().chain(object.binary_data().iter()).map(|(key, _)| key)))
        }
        SuggestionQuery::NodeLabels { key } => across_nodes(connection, labels, key.as_deref()).await,
        SuggestionQuery::Taints { key } => across_nodes(connection, taints, key.as_deref()).await,
    }
}

/// The keys, or one key's values. They come from the cache, as thousands of nodes are too many to list each time.
async fn across_nodes(connection: &Connection, pairs: Pairs, wanted: Option<&str>) -> Result<Vec<String>, Error> {
    let sources =
        live::follow_rows(connection.clone(), "nodes".to_owned(), None).filter(|source| ready(source.settled()));
    let rows = pin!(sources).next().await.ok_or_else(|| Error::internal("the rows of nodes ended"))?.0?;
    Ok(rows.read(|store| {
        distinct(store.entries().flat_map(|node| pairs(node)).filter_map(|(key, value)| match wanted {
            Some(wanted) => (key == wanted).then_some(value),
            None => Some(key),
        }))
    }))
}

pub async fn exists(connection: &Connection, object: &ObjectRef) -> Result<bool, Error> {
    match connection.get(object).await {
        Ok(_) => Ok(true),
        Err(error) if error.kind == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

/// The keys of `probe` that the cluster leaves out in a dry run of creating it.
pub async fn dropped_keys(
    connection: &Connection,
    collection: &ObjectRef,
    probe: &Value,
) -> Result<Vec<String>, Error> {
    let call = Call::new(Verb::Create, collection).parameter("dryRun", "All").parameter("fieldValidation", "Ignore");
    Ok(missing_keys(probe, &connection.send(call.body(probe)).await?.body))
}

fn missing_keys(sent: &Value, kept: &Value) -> Vec<String> {
    let of_field =
        |(key, value): (&String, _)| kept.get(key).map_or_else(|| vec![key.clone()], |kept| missing_keys(value, kept));
    match sent {
        Value::Object(fields) => fields.iter().flat_map(of_field).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| missing_keys(item, &kept[index])).collect()
        }
        _ => Vec::new(),
    }
}
