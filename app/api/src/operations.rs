//! Starting, stopping and retrying operations. Their progress is a topic.

#[cfg(feature = "ssr")]
use kubridge_backend::{actions, operations, runners};
use kubridge_model::kinds::operations::OperationRequest;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::WriteError;
#[cfg(feature = "ssr")]
use crate::caller::Caller;
use crate::client::ApiClient;

/// The endpoints that act once however often a request arrives.
pub const REPEATABLE: [&str; 3] = ["/start-operation", "/retry-operation", "/run-action"];

#[server(endpoint = "start-operation", input = Json, client = ApiClient)]
pub async fn start(id: String, request: OperationRequest) -> Result<(), WriteError> {
    Ok(runners::start(Caller::current()?.starter(id), request).await.map(drop)?)
}

#[server(endpoint = "stop-operation", input = Json, client = ApiClient)]
pub async fn stop(id: String) -> Result<(), WriteError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(operations::stop(&console, &principal, &id).await?)
}

/// Gives the id of the retry.
#[server(endpoint = "retry-operation", input = Json, client = ApiClient)]
pub async fn retry(id: String) -> Result<String, WriteError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(actions::retry(&console, &principal, &id).await?)
}
