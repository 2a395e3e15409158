//! What a form asks while the user types.

#[cfg(feature = "ssr")]
use kubridge_backend::form;
use kubridge_model::base::resource::{ApiResource, ObjectRef};
use kubridge_model::form::suggest::SuggestionQuery;
use kubridge_model::kube::schema::SchemaVersion;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;
use serde_json::Value;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "suggest", input = Json, client = ApiClient)]
pub async fn suggest(
    cluster: String,
    namespace: Option<String>,
    question: SuggestionQuery,
) -> Result<Vec<String>, ApiError> {
    Ok(form::suggest(&connect(&cluster)?, namespace.as_deref(), &question).await?)
}

#[server(endpoint = "exists", input = Json, client = ApiClient)]
pub async fn exists(object: ObjectRef) -> Result<bool, ApiError> {
    Ok(form::exists(&connect(&object.cluster)?, &object).await?)
}

#[server(endpoint = "dropped_keys", input = Json, client = ApiClient)]
pub async fn dropped_keys(collection: ObjectRef, probe: Value) -> Result<Vec<String>, ApiError> {
    Ok(form::dropped_keys(&connect(&collection.cluster)?, &collection, &probe).await?)
}

/// `known` is the hash of the version that the browser has.
#[server(endpoint = "schema", input = Json, client = ApiClient)]
pub async fn schema(
    cluster: String,
    api_version: String,
    kind: String,
    known: String,
) -> Result<Option<SchemaVersion>, ApiError> {
    Ok(connect(&cluster)?.schema(&api_version, &kind, &known).await?)
}

#[server(endpoint = "served", input = Json, client = ApiClient)]
pub async fn served(cluster: String, resource: String) -> Result<ApiResource, ApiError> {
    Ok(connect(&cluster)?.served(&resource).await?)
}
