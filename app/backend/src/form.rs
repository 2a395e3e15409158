//! What a form asks the cluster while the user types.

use std::future::ready;
use std::pin::pin;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::{self, ObjectRef};
use kubridge_model::form::suggest::distinct;
use kubridge_model::form::suggest::{MAX_SUGGESTIONS, SuggestionQuery};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::placement::NodeFacts;
use kubridge_model::kube::pod::containers;
use kubridge_model::kube::resources::{NODES, PODS, SECRETS, SERVICES};
use kubridge_model::kube::views::{ConfigMap, ObjectList, Pod, Service, ServicePort};
use serde_json::Value;

use crate::cache::CachedRow;
use crate::cluster::watch::ACCEPT_METADATA;
use crate::{Call, Connection, live};

/// The pods of one selector have few different ports.
const SAMPLED_PODS: usize = 20;

/// An object's labels, or a node's taints.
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
    let list = |resource: &str, namespace| Call::new(Verb::List, &connection.collection(resource, namespace));
    match question {
        SuggestionQuery::Names { resource } => {
            let namespaced = connection.served(resource).await?.namespaced;
            names(connection, list(resource, namespace.filter(|_| namespaced))).await
        }
        SuggestionQuery::TlsSecrets => {
            names(connection, list(SECRETS, namespace).parameter("fieldSelector", "type=kubernetes.io/tls")).await
        }
        SuggestionQuery::PodPorts { selector, with_names } => {
            let call = list(PODS, namespace).parameter("labelSelector", selector).parameter("limit", SAMPLED_PODS);
            let pods = connection.send(call).await?.body;
            let all = ObjectList::of(&pods).items().iter().flat_map(|pod| containers(Pod::of(pod.raw()).spec()));
            let ports = all.flat_map(|container| container.ports());
            let words = ports.flat_map(|port| {
                [port.container_port().to_string(), if *with_names { port.name() } else { "" }.to_owned()]
            });
            Ok(distinct(words.collect::<Vec<_>>().iter().map(String::as_str)))
        }
        SuggestionQuery::ServicePorts { service, by_name } => {
            let service =
                connection.get(&connection.collection(SERVICES, namespace).sibling(SERVICES, service)).await?;
            let word = |port: ServicePort| {
                if *by_name { Some(port.name().to_owned()) } else { Some(port.port()?.to_string()) }
            };
            let words: Vec<_> = Service::of(&service).spec().ports().iter().filter_map(word).collect();
            Ok(distinct(words.iter().map(String::as_str)))
        }
        SuggestionQuery::ApiGroups => {
            Ok(distinct(connection.discovery().await?.all().iter().map(|one| resource::split(&one.resource).1)))
        }
        SuggestionQuery::Resources { groups } => {
            let served = connection.discovery().await?;
            let all = served.all().iter().map(|one| resource::split(&one.resource));
            Ok(distinct(
                all.filter(|(_, group)| groups.iter().any(|one| one == group || one == "*")).map(|(plural, _)| plural),
            ))
        }
        SuggestionQuery::PodLabels { key } => across(connection, PODS, namespace, labels, key.as_deref()).await,
        SuggestionQuery::Keys { resource, name } => {
            let object =
                connection.get(&ObjectRef { name: name.clone(), ..connection.collection(resource, namespace) }).await?;
            // A Secret has its keys under `data` too.
            let object = ConfigMap::of(&object);
            Ok(distinct(object.data().iter().chain(object.binary_data().iter()).map(|(key, _)| key)))
        }
        SuggestionQuery::NodeLabels { key } => across(connection, NODES, None, labels, key.as_deref()).await,
        SuggestionQuery::Taints { key } => across(connection, NODES, None, taints, key.as_deref()).await,
    }
}

async fn names(connection: &Connection, list: Call) -> Result<Vec<String>, Error> {
    // Listing Secrets this way brings none of their data.
    let list = connection.send(list.parameter("limit", MAX_SUGGESTIONS).accept(ACCEPT_METADATA)).await?.body;
    Ok(distinct(ObjectList::of(&list).items().iter().map(|object| object.metadata().name())))
}

/// The keys, or one key's values. They come from the cache, as thousands of objects are too many to list each time.
async fn across(
    connection: &Connection,
    resource: &str,
    namespace: Option<&str>,
    pairs: Pairs,
    wanted: Option<&str>,
) -> Result<Vec<String>, Error> {
    let sources = live::follow_rows(connection.clone(), resource.to_owned(), namespace.map(str::to_owned))
        .filter(|source| ready(source.settled()));
    let rows = pin!(sources).next().await.ok_or_else(|| Error::internal("the rows ended"))?.0?;
    Ok(rows.read(|store| {
        distinct(
            store
                .entries()
                .filter(|row| namespace.is_none_or(|namespace| *row.namespace == *namespace))
                .flat_map(|row| pairs(row))
                .filter_map(|(key, value)| match wanted {
                    Some(wanted) => (key == wanted).then_some(value),
                    None => Some(key),
                }),
        )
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
