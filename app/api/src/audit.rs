//! The audit log.

use kubridge_model::audit::{Found, Search};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::Caller;

#[server(endpoint = "audit", input = Json)]
pub async fn search_audit(search: Search) -> Result<Found, ApiError> {
    let caller = Caller::current()?;
    Ok(caller.console.search_audit(&caller.principal, &search).await?)
}

#[server(endpoint = "set-audit-retention", input = Json)]
pub async fn set_audit_retention(days: String) -> Result<(), ApiError> {
    let caller = Caller::current()?;
    Ok(caller.console.set_audit_retention(&caller.principal, &days).await?)
}
