//! What single kinds offer beyond their YAML.

#[cfg(feature = "ssr")]
use kubridge_backend::detail;
#[cfg(feature = "ssr")]
use kubridge_backend::features::workloads;
use kubridge_model::base::resource::Target;
use kubridge_model::detail::Section;
use kubridge_model::features::workloads::summary::WorkloadSummary;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "workload-summary", input = Json, client = ApiClient)]
pub async fn summarize_workload(target: Target, scaling: bool) -> Result<WorkloadSummary, ApiError> {
    Ok(workloads::summary(&connect(&target.object.cluster)?, &target, scaling).await?)
}

#[server(endpoint = "gates", input = Json, client = ApiClient)]
pub async fn pod_gates(pod: Target) -> Result<Vec<String>, ApiError> {
    Ok(workloads::scheduling_gates(&connect(&pod.object.cluster)?, &pod).await?)
}

/// One value of a Secret, and whether it is given in base64 because it is not text.
#[server(endpoint = "reveal", input = Json, client = ApiClient)]
pub async fn reveal(secret: Target, key: String) -> Result<(String, bool), ApiError> {
    Ok(detail::reveal_secret(&connect(&secret.object.cluster)?, &secret, &key).await?)
}

/// A CronJob's schedule in words, with its next runs. An empty `time_zone` is the controller's.
#[server(endpoint = "explain-schedule", input = Json, client = ApiClient)]
pub async fn explain_schedule(schedule: String, time_zone: String) -> Result<Section, ApiError> {
    Ok(workloads::schedule::explain_from_now(&schedule, &time_zone)?)
}
