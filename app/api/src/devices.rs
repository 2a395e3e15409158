//! Whether a cluster has devices, and what the forms of claims and device classes ask while the user types.

#[cfg(feature = "ssr")]
use kubridge_backend::features::devices;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::reason::Reason;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;
use serde_json::Value;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "match-devices", input = Json, client = ApiClient)]
pub async fn match_devices(home: ObjectRef, draft: Value) -> Result<Vec<Reason>, ApiError> {
    Ok(devices::count_matches(&connect(&home.cluster)?, home.namespace, draft).await?)
}

#[server(endpoint = "has-devices", input = Json, client = ApiClient)]
pub async fn has_devices(cluster: String) -> Result<bool, ApiError> {
    Ok(devices::has_devices(&connect(&cluster)?).await)
}
