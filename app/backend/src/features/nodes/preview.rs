//! Gathering what the preview of a drain needs. Nothing is written.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use kubridge_model::actions::ActionSpec;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::features::nodes::drain::forecast::{self, DrainContext};
use kubridge_model::features::nodes::drain::{EvictionOutcome, PodForecast, check_nodes};
use kubridge_model::features::problems::relocation::{Relocation, Rescheduling};
use kubridge_model::features::workloads::actions::evict::Evict;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::DISRUPTION_BUDGETS;
use kubridge_model::kube::views::Pod;
use kubridge_model::list::Freshness;
use serde_json::Value;

use super::pods::{daemon_sets, items, list_call};
use crate::{Call, Connection, analysis};

const CONCURRENT_LISTS: usize = 4;
/// For the first list of a large cluster's pods.
const ROOM_TIMEOUT: Duration = Duration::from_secs(30);

/// It fails for a user who may not evict one of the pods, so that no drain ends half-way for that.
pub async fn preview_drain(connection: &Connection, nodes: &[Target]) -> Result<Vec<PodForecast>, Error> {
    check_nodes(nodes)?;
    let leaving: Vec<_> = nodes.iter().map(|node| node.object.name.clone()).collect();
    let lists: Vec<_> = leaving.iter().map(|node| items(connection, list_call(connection, node))).collect();
    let pods: Vec<Value> = futures::stream::iter(lists).buffered(CONCURRENT_LISTS).try_concat().await?;
    let daemon_sets = daemon_sets(connection, &pods).await?;
    let replaced = pods.iter().filter(|pod| forecast::is_replaced(Pod::of(pod), &daemon_sets)).cloned().collect();
    let (budgets, rooms) =
        tokio::join!(budgets(connection, &pods), rooms(connection, Relocation { leaving, pods: replaced }));
    let around =
        DrainContext { cluster: connection.cluster_id(), daemon_sets: &daemon_sets, budgets: &budgets, rooms: &rooms };
    let forecasts = forecast::of(&pods, &around);
    for one in forecasts.iter().filter(|one| one.outcomes != [EvictionOutcome::Skipped]) {
        for right in Evict::rights(&one.pod.object).into_groups().concat() {
            connection.require(&right).await?;
        }
    }
    Ok(forecasts)
}

async fn budgets(connection: &Connection, pods: &[Value]) -> HashMap<String, Vec<Value>> {
    let namespaces: BTreeSet<_> = pods.iter().map(|pod| Pod::of(pod).metadata().namespace().to_owned()).collect();
    let mut found = HashMap::new();
    for namespace in namespaces {
        let list = Call::new(Verb::List, &connection.collection(DISRUPTION_BUDGETS, Some(&namespace)));
        found.extend(items(connection, list).await.ok().map(|budgets| (namespace, budgets)));
    }
    found
}

/// Nothing, unless it can be told from what is live.
async fn rooms(connection: &Connection, relocation: Relocation) -> HashMap<String, Rescheduling> {
    if relocation.pods.is_empty() {
        return HashMap::new();
    }
    let mut answers = analysis::follow(connection.clone(), relocation).boxed();
    let settled = async {
        while let Some(Ok(outcome)) = answers.next().await {
            if outcome.is_settled() {
                let is_stale = outcome.gaps.iter().any(|gap| matches!(gap.freshness, Freshness::Stale { .. }));
                return (!is_stale).then(|| HashMap::clone(&outcome.report));
            }
        }
        None
    };
    tokio::time::timeout(ROOM_TIMEOUT, settled).await.ok().flatten().unwrap_or_default()
}
