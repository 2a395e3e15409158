//! One step of a node-by-node update.

use std::sync::Arc;

use futures::StreamExt;
use jiff::Timestamp;
use kubridge_model::actions::delete::{Delete, Propagation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::Target;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::coverage::canary::Canary;
use kubridge_model::kube::placement::Placement;
use kubridge_model::kube::views::DaemonSet;
use kubridge_model::list::Freshness;
use kubridge_model::text;

use super::follow::settled_rows;
use super::history::with_revisions;
use super::sources::{Nodes, RelatedObjects};
use crate::features::problems;
use crate::live::Objects;
use crate::{Connection, actions};

/// Deletes the next batch of old pods if the last one is available. It never acts on what is stale.
pub async fn advance_canary(connection: &Connection, mut canary: Canary) -> Result<Canary, Error> {
    canary.check()?;
    let place = canary.daemon_set.object.clone();
    connection.require_writable()?;
    let (workload, object, revisions) = with_revisions(connection, &place, &[WorkloadKind::DaemonSet]).await?;
    let revisions = Objects { items: revisions.into_iter().map(Arc::new).collect(), freshness: Freshness::Live };
    let rows = |resource| settled_rows(connection, resource, place.namespace.as_deref());
    let mut diagnosed = problems::follow_scope(connection.clone(), Scope::around(place.namespace.as_deref()));
    let (pods, events, nodes, diagnosed) = tokio::join!(rows("pods"), rows("events"), rows("nodes"), diagnosed.next());
    let report = diagnosed.transpose()?;
    let related = RelatedObjects::read(workload, &object, &revisions, pods.as_ref(), events.as_ref(), report.as_ref());
    let nodes = Nodes::read(nodes.as_ref());
    match (&related.pods.freshness, &nodes.0.freshness) {
        (Freshness::Failed(error) | Freshness::Stale { error, .. }, _) => return Err(error.clone()),
        // Whoever may not read nodes does without their check, and the grid says so.
        (_, Freshness::Failed(error) | Freshness::Stale { error, .. }) if error.kind != ErrorKind::Forbidden => {
            return Err(error.clone());
        }
        _ => {}
    }

    let (placement, nodes) = (Placement::of_daemon_set(DaemonSet::of(&object).spec().template().spec()), nodes.all());
    let excluded = |name: &str| match nodes.as_ref()?.iter().find(|node| node.name == name) {
        Some(node) => placement.exclusion(node).map(|exclusion| exclusion.sentence()),
        None => Some(text!("It has left the cluster", "它已不在集群中")),
    };
    let due = canary.advance(&related.snapshot(&place, &object), &excluded, Timestamp::now().as_second());
    for pick in due {
        let pod = Target { object: place.sibling("pods", &pick.pod), uid: pick.uid.clone() };
        match actions::run(connection, &pod, &Delete(Propagation::Background).into()).await {
            // The picked pod is gone either way, and its successor is not ours to delete.
            Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Conflict) => {}
            Err(error) => {
                canary.stop_at(&pick, error.message);
                break;
            }
            Ok(_) => {}
        }
    }
    Ok(canary)
}
