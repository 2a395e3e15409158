//! The pods behind a pod's or a workload's "Logs / Terminal", and the user's rights in them.

mod debug;
pub mod files;
pub mod logs;
pub mod revocation;
pub mod terminal;

use std::collections::HashSet;
use std::sync::Arc;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::owners;
use kubridge_model::features::containers::{ContainerRights, MAX_LISTED_PODS, PodChoice, PodChoices};
use kubridge_model::kube::access::{Permission, Verb, Verdict};
use kubridge_model::kube::resources::PODS;
use kubridge_model::kube::views::{Object, Pod};
use kubridge_model::list::Freshness;
use kubridge_model::topics::ObjectState;
use serde_json::Value;

pub use self::debug::add_debug_container;
use crate::cluster::watch::Scope;
use crate::live::{Objects, RowSource};
use crate::{Connection, live};

pub async fn reachable(connection: &Connection, object: &ObjectRef) -> Result<PodChoices, Error> {
    let first = follow_pods(connection, object).await?.next().await;
    match first.ok_or_else(|| Error::internal("a watch ended"))? {
        Objects { freshness: Freshness::Failed(error), .. } => Err(error),
        Objects { items, .. } => {
            let pods = items.iter().take(MAX_LISTED_PODS).map(|pod| PodChoice::of(Pod::of(pod))).collect();
            Ok(PodChoices { pods, total: items.len() })
        }
    }
}

pub async fn rights(connection: &Connection, pod: &ObjectRef) -> ContainerRights {
    let on = |verb, subresource| Permission::new(verb, pod.clone()).on_subresource(subresource);
    let (log, debug) = (on(Verb::Get, "log"), on(Verb::Patch, "ephemeralcontainers"));

    let (logs, read_files, run, debug) = tokio::join!(
        connection.confirm(&log),
        connection.may_exec_to_read(pod),
        connection.may_exec(pod),
        connection.confirm(&debug)
    );
    let [logs, read_files, run, debug] = [logs, read_files, run, debug]
        .map(|right| right.map_or_else(|error| Verdict::Refused(error.message), |_| Verdict::Allowed));
    ContainerRights { logs, read_files, run, debug }
}

/// A pod itself, or the pods that a workload owns by uid, the newest first.
pub(crate) async fn follow_pods(
    connection: &Connection,
    object: &ObjectRef,
) -> Result<BoxStream<'static, Objects>, Error> {
    let found = connection.get(object).await?;
    if object.resource == PODS {
        return Ok(live::follow_object(connection.clone(), object.clone()).map(alone).boxed());
    }
    let labels = owners::pod_selector(&object.resource, &found)?;
    let collection = connection.collection(PODS, object.namespace.as_deref());
    let pods = live::follow_objects(connection.clone(), Scope { collection, labels, ..Scope::default() });
    Ok(owned(pods, follow_owners(connection, object, Object::of(&found).metadata().uid().to_owned())).boxed())
}

/// The uids of a workload's pods' controllers: its own, or its ReplicaSets' or Jobs'.
fn follow_owners(connection: &Connection, workload: &ObjectRef, uid: String) -> BoxStream<'static, Owners> {
    let Some(between) = owners::intermediate(&workload.resource) else {
        return futures::stream::iter([Ok(HashSet::from([uid]))]).boxed();
    };
    let sources = live::follow_rows(connection.clone(), between.to_owned(), workload.namespace.clone());
    let uids = move |source: RowSource| {
        source.0?.read(|store| match &store.freshness {
            Freshness::Failed(error) => Err(error.clone()),
            _ => Ok(store.owned_by(&uid).map(|entry| entry.uid.to_string()).collect()),
        })
    };
    sources.filter(|source| std::future::ready(source.settled())).map(uids).boxed()
}

type Owners = Result<HashSet<String>, Error>;

fn failed(error: Error) -> Objects {
    Objects { items: Vec::new(), freshness: Freshness::Failed(error) }
}

fn alone(state: Result<ObjectState, Error>) -> Objects {
    state.map_or_else(failed, |ObjectState { object, deleted, freshness }| Objects {
        items: (!deleted).then(|| Arc::new(object)).into_iter().collect(),
        freshness,
    })
}

fn owned(
    pods: impl Stream<Item = Objects> + Send,
    owners: impl Stream<Item = Owners> + Send,
) -> impl Stream<Item = Objects> + Send {
    let changes = futures::stream::select(pods.map(|pods| (Some(pods), None)), owners.map(|uids| (None, Some(uids))));
    let mut latest: (Option<Objects>, Option<Owners>) = (None, None);
    changes.filter_map(move |(pods, owners)| {
        latest = (pods.or(latest.0.take()), owners.or(latest.1.take()));
        std::future::ready(match &latest {
            (_, Some(Err(error))) => Some(failed(error.clone())),
            (Some(pods), Some(Ok(owners))) => {
                let mut pods = pods.clone();
                pods.items.retain(|pod| owners.contains(Object::of(pod).metadata().controller().uid()));
                pods.items.sort_by(|one, other| created(other).cmp(created(one)));
                Some(pods)
            }
            _ => None,
        })
    })
}

fn created(pod: &Value) -> &str {
    Object::of(pod).metadata().creation_timestamp()
}
