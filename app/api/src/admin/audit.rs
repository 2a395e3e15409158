//! The audit log.

use kubridge_model::base::edit::Edit;
use kubridge_model::features::admin::audit::{Found, Search};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::{ApiError, WriteError};

#[server(endpoint = "audit", input = Json)]
pub async fn search_audit(search: Search) -> Result<Found, ApiError> {
    let caller = Caller::current()?;
    Ok(caller.console.search_audit(&caller.principal, &search).await?)
}

#[server(endpoint = "audit-retention", input = Json)]
pub async fn audit_retention() -> Result<u32, ApiError> {
    let caller = Caller::current()?;
    Ok(caller.console.audit_retention(&caller.principal).await?)
}

#[server(endpoint = "set-audit-retention", input = Json)]
pub async fn set_audit_retention(days: Edit<u32>) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    Ok(caller.console.set_audit_retention(&caller.principal, days).await?)
}
