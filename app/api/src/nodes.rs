//! What a change to a node would do.

#[cfg(feature = "ssr")]
use kubridge_backend::features::nodes;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::nodes::consequences::Dependents;
use kubridge_model::features::nodes::drain::PodForecast;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "preview-drain", input = Json, client = ApiClient)]
pub async fn preview_drain(cluster: String, nodes: Vec<Target>) -> Result<Vec<PodForecast>, ApiError> {
    Ok(nodes::preview_drain(&connect(&cluster)?, &nodes).await?)
}

#[server(endpoint = "node-dependents", input = Json, client = ApiClient)]
pub async fn node_dependents(node: ObjectRef) -> Result<Dependents, ApiError> {
    Ok(nodes::dependents(&connect(&node.cluster)?, &node).await)
}
