//! The audit log.

#[cfg(feature = "ssr")]
use kubridge_backend::features::admin::audit;
use kubridge_model::base::edit::Edit;
use kubridge_model::features::admin::audit::{AuditPage, AuditSearch};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "audit", input = Json, client = ApiClient)]
pub async fn search_audit(search: AuditSearch) -> Result<AuditPage, ApiError> {
    let caller = Caller::current()?;
    Ok(audit::search(&caller.console, &caller.principal, &search).await?)
}

#[server(endpoint = "audit-retention", input = Json, client = ApiClient)]
pub async fn audit_retention() -> Result<u32, ApiError> {
    let caller = Caller::current()?;
    Ok(audit::retention_days(&caller.console, &caller.principal).await?)
}

#[server(endpoint = "set-audit-retention", input = Json, client = ApiClient)]
pub async fn set_audit_retention(days: Edit<u32>) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    Ok(audit::set_retention(&caller.console, &caller.principal, days).await?)
}
