//! Revisions, rollback, and a DaemonSet's nodes.

#[cfg(feature = "ssr")]
use kubridge_backend::features::{manifests, rollouts};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::rollouts::coverage::canary::{CanaryNode, NodeChoice, NodeRollback};
use kubridge_model::features::rollouts::coverage::forecast::Forecast;
use kubridge_model::review::Change;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;
use serde_json::Value;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::{Caller, connect};
use crate::client::ApiClient;

/// The pod templates of two revisions, as YAML.
#[server(endpoint = "compare-revisions", input = Json, client = ApiClient)]
pub async fn compare_revisions(object: ObjectRef, names: [String; 2]) -> Result<[String; 2], ApiError> {
    let [before, after] = rollouts::revision_templates(&connect(&object.cluster)?, &object, names).await?;
    Ok([manifests::write_yaml(before).await?, manifests::write_yaml(after).await?])
}

#[server(endpoint = "plan-rollback", input = Json, client = ApiClient)]
pub async fn plan_rollback(target: Target, revision: String) -> Result<Change, ApiError> {
    Ok(rollouts::plan_rollback(&connect(&target.object.cluster)?, &target, &revision).await?)
}

#[server(endpoint = "forecast", input = Json, client = ApiClient)]
pub async fn forecast_coverage(cluster: String, pod_spec: Value) -> Result<Forecast, ApiError> {
    Ok(rollouts::forecast(&connect(&cluster)?, &pod_spec).await?)
}

#[server(endpoint = "pick-nodes", input = Json, client = ApiClient)]
pub async fn pick_nodes(daemon_set: ObjectRef, choice: NodeChoice) -> Result<Vec<CanaryNode>, ApiError> {
    Ok(rollouts::pick_nodes(connect(&daemon_set.cluster)?, &daemon_set, &choice).await?)
}

/// `id` is that of a node-by-node update.
#[server(endpoint = "plan-node-rollback", input = Json, client = ApiClient)]
pub async fn plan_node_rollback(id: String) -> Result<NodeRollback, ApiError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(rollouts::plan_node_rollback(&console, &principal, &id).await?)
}
