//! YAML is read and written on the server alone, which keeps its code out of the first page.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::manifests::{Plan, Request, Write, Written};
use kubridge_model::review::{Finding, Reading, Shown};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;
use serde_json::Value;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::{ApiError, WriteError};

#[server(endpoint = "write-yaml", input = Json)]
pub async fn write_yaml(value: Value) -> Result<String, ApiError> {
    Ok(kubridge_backend::base::pool::run_blocking(move || kubridge_backend::yaml::write(&value)).await??)
}

/// `findings` come back with their places in the text.
#[server(endpoint = "read-yaml", input = Json)]
pub async fn read_yaml(text: String, findings: Vec<Finding>) -> Result<Reading, ApiError> {
    Ok(kubridge_backend::yaml::reading(text, findings).await?)
}

/// What is wrong with a text of manifests, as far as can be told without a cluster.
#[server(endpoint = "check-manifests", input = Json)]
pub async fn check_manifests(text: String) -> Result<Vec<Finding>, ApiError> {
    Ok(kubridge_backend::yaml::check(text).await?)
}

#[server(endpoint = "show-yaml", input = Json)]
pub async fn show_yaml(object: ObjectRef, reveal: bool) -> Result<Shown, ApiError> {
    Ok(Caller::current()?.connect(&object.cluster)?.show_yaml(&object, reveal).await?)
}

#[server(endpoint = "plan-import", input = Json)]
pub async fn plan_import(request: Request) -> Result<Plan, ApiError> {
    Ok(Caller::current()?.connect(&request.cluster)?.plan_import(request).await?)
}

#[server(endpoint = "import", input = Json)]
pub async fn import(write: Write) -> Result<Written, WriteError> {
    Ok(Caller::current()?.connect(&write.object.cluster)?.import(write).await?)
}
