//! Managing clusters. A credential only ever travels to the server.

#[cfg(feature = "ssr")]
use kubridge_backend::features::admin::clusters;
use kubridge_model::base::cluster::{ClusterMarks, ConnectionReport, ManagedCluster};
use kubridge_model::base::edit::Edit;
use kubridge_model::features::admin::clusters::{ContextChoice, CredentialInput};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "clusters", input = Json, client = ApiClient)]
pub async fn managed_clusters() -> Result<Vec<ManagedCluster>, ApiError> {
    let caller = Caller::current()?;
    Ok(clusters::list(&caller.console, &caller.principal).await?)
}

#[server(endpoint = "check-cluster", input = Json, client = ApiClient)]
pub async fn check_cluster(id: String) -> Result<ConnectionReport, ApiError> {
    let caller = Caller::current()?;
    Ok(clusters::test_connection(&caller.console, &caller.principal, &id).await?)
}

#[server(endpoint = "offered-contexts", input = Json, client = ApiClient)]
pub async fn offered_contexts(text: String) -> Result<Vec<ContextChoice>, ApiError> {
    let caller = Caller::current()?;
    Ok(clusters::contexts_in(&caller.principal, text).await?)
}

/// `id` is empty for a new cluster.
#[server(endpoint = "check-credential", input = Json, client = ApiClient)]
pub async fn check_credential(id: String, offer: CredentialInput) -> Result<ConnectionReport, ApiError> {
    let caller = Caller::current()?;
    Ok(clusters::test_credential(&caller.console, &caller.principal, &id, offer).await?)
}

#[server(endpoint = "import-cluster", input = Json, client = ApiClient)]
pub async fn import_cluster(id: String, marks: ClusterMarks, offer: CredentialInput) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    Ok(clusters::import(&caller.console, &caller.principal, &id, &marks, offer).await?)
}

#[server(endpoint = "mark-cluster", input = Json, client = ApiClient)]
pub async fn mark_cluster(id: String, marks: Edit<ClusterMarks>) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    Ok(clusters::mark(&caller.console, &caller.principal, &id, &marks).await?)
}

/// `server` is the address that the page showed, which the cluster must still have.
#[server(endpoint = "replace-credential", input = Json, client = ApiClient)]
pub async fn replace_credential(id: String, server: Option<String>, offer: CredentialInput) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    if let Some(shown) = server {
        clusters::require_address(&caller.console, &caller.principal, &id, &shown).await?;
    }
    Ok(clusters::replace_credential(&caller.console, &caller.principal, &id, offer).await?)
}

/// `server` is as for [`replace_credential`].
#[server(endpoint = "remove-cluster", input = Json, client = ApiClient)]
pub async fn remove_cluster(id: String, server: Option<String>) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    if let Some(shown) = server {
        clusters::require_address(&caller.console, &caller.principal, &id, &shown).await?;
    }
    Ok(clusters::remove(&caller.console, &caller.principal, &id).await?)
}
