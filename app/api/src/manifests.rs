//! YAML is read and written on the server alone, which keeps its code out of the first page.

#[cfg(feature = "ssr")]
use kubridge_backend::features::manifests;
#[cfg(feature = "ssr")]
use kubridge_backend::review;
use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::manifests::{Export, ExportRequest, ImportRequest, Plan};
use kubridge_model::review::{Diff, ObjectYaml, ParsedYaml};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;
use serde_json::Value;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "write-yaml", input = Json, client = ApiClient)]
pub async fn write_yaml(value: Value) -> Result<String, ApiError> {
    Ok(manifests::write_yaml(value).await?)
}

/// `findings` come back with their places in the text.
#[server(endpoint = "read-yaml", input = Json, client = ApiClient)]
pub async fn read_yaml(text: String, findings: Vec<Finding>) -> Result<ParsedYaml, ApiError> {
    Ok(manifests::read_yaml(text, findings).await?)
}

/// What is wrong with a text of manifests, as far as can be told without a cluster.
#[server(endpoint = "check-manifests", input = Json, client = ApiClient)]
pub async fn check_manifests(text: String) -> Result<Vec<Finding>, ApiError> {
    Ok(manifests::check_yaml(text).await?)
}

#[server(endpoint = "show-yaml", input = Json, client = ApiClient)]
pub async fn show_yaml(object: ObjectRef, reveal: bool) -> Result<ObjectYaml, ApiError> {
    Ok(review::show_yaml(&connect(&object.cluster)?, &object, reveal).await?)
}

#[server(endpoint = "plan-import", input = Json, client = ApiClient)]
pub async fn plan_import(request: ImportRequest) -> Result<Plan, ApiError> {
    Ok(manifests::plan(&connect(&request.cluster)?, request).await?)
}

#[server(endpoint = "export-objects", input = Json, client = ApiClient)]
pub async fn export_objects(request: ExportRequest) -> Result<Export, ApiError> {
    let caller = crate::Caller::current()?;
    Ok(manifests::export(request, &|cluster| caller.connect(cluster)).await?)
}

#[server(endpoint = "compare-objects", input = Json, client = ApiClient)]
pub async fn compare_objects(objects: [ObjectRef; 2], reveal: bool) -> Result<Diff, ApiError> {
    let caller = crate::Caller::current()?;
    Ok(manifests::compare(objects, reveal, &|cluster| caller.connect(cluster)).await?)
}
