//! What single kinds offer beyond their YAML.

use kubridge_model::actions::operation::{Operation, Survey};
use kubridge_model::base::resource::Target;
use kubridge_model::detail::Section;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::{ApiError, WriteError};

#[server(endpoint = "operate", input = Json)]
pub async fn operate(target: Target, operation: Operation) -> Result<(), WriteError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.operate(&target, operation).await?)
}

#[server(endpoint = "survey", input = Json)]
pub async fn survey_workload(target: Target, scaling: bool) -> Result<Survey, ApiError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.survey(&target, scaling).await?)
}

#[server(endpoint = "gates", input = Json)]
pub async fn pod_gates(pod: Target) -> Result<Vec<String>, ApiError> {
    Ok(Caller::current()?.connect(&pod.object.cluster)?.gates(&pod).await?)
}

#[server(endpoint = "release-gates", input = Json)]
pub async fn release_gates(pod: Target, gates: Vec<String>) -> Result<(), WriteError> {
    Ok(Caller::current()?.connect(&pod.object.cluster)?.release_gates(&pod, &gates).await?)
}

/// One value of a Secret, and whether it is given in base64 because it is not text.
#[server(endpoint = "reveal", input = Json)]
pub async fn reveal(secret: Target, key: String) -> Result<(String, bool), ApiError> {
    Ok(Caller::current()?.connect(&secret.object.cluster)?.reveal(&secret, &key).await?)
}

/// A CronJob's schedule in words, with its next runs. An empty `time_zone` is the controller's.
#[server(endpoint = "explain-schedule", input = Json)]
pub async fn explain_schedule(schedule: String, time_zone: String) -> Result<Section, ApiError> {
    Ok(kubridge_backend::features::workloads::schedule::explain_from_now(&schedule, &time_zone)?)
}
