//! The users of a shared console. What needs the sign-in itself, or its cookie, is a route of the server's.

#[cfg(feature = "ssr")]
use kubridge_backend::identity;
use kubridge_model::identity::accounts::{AccountChange, Directory, Profile};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "users", input = Json, client = ApiClient)]
pub async fn list_users() -> Result<Directory, ApiError> {
    let Caller { console, principal, .. } = Caller::current()?;
    Ok(identity::directory(&console, &principal).await?)
}

/// Gives the generated password, which is not kept.
#[server(endpoint = "create-account", input = Json, client = ApiClient)]
pub async fn create_account(name: String, profile: Profile) -> Result<String, WriteError> {
    let Caller { console, principal, .. } = Caller::current()?;
    Ok(identity::create_account(&console, &principal, &name, &profile).await?)
}

/// Gives the generated password, if the change makes one.
#[server(endpoint = "change-account", input = Json, client = ApiClient)]
pub async fn change_account(name: String, change: AccountChange) -> Result<Option<String>, WriteError> {
    let Caller { console, principal, .. } = Caller::current()?;
    Ok(identity::change_account(&console, &principal, &name, &change).await?)
}

#[server(endpoint = "revoke-sign-in", input = Json, client = ApiClient)]
pub async fn revoke_sign_in(name: String, id: String) -> Result<(), WriteError> {
    let Caller { console, principal, .. } = Caller::current()?;
    Ok(identity::revoke_sign_in(&console, &principal, &name, &id).await?)
}
