//! Access keys for pipelines.

#[cfg(feature = "ssr")]
use kubridge_backend::features::pipelines::access_keys;
use kubridge_model::features::pipelines::access_keys::{AccessKey, NewKey};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "access-keys", input = Json, client = ApiClient)]
pub async fn list_access_keys() -> Result<Vec<AccessKey>, ApiError> {
    let caller = Caller::current()?;
    Ok(access_keys::list(&caller.console, &caller.principal).await?)
}

#[server(endpoint = "create-access-key", input = Json, client = ApiClient)]
pub async fn create_access_key(key: NewKey) -> Result<String, WriteError> {
    let caller = Caller::current()?;
    Ok(access_keys::create(&caller.console, &caller.principal, &key).await?)
}

#[server(endpoint = "disable-access-key", input = Json, client = ApiClient)]
pub async fn disable_access_key(id: String, disabled: bool) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    Ok(access_keys::set_disabled(&caller.console, &caller.principal, &id, disabled).await?)
}

#[server(endpoint = "revoke-access-key", input = Json, client = ApiClient)]
pub async fn revoke_access_key(id: String) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    Ok(access_keys::revoke(&caller.console, &caller.principal, &id).await?)
}
