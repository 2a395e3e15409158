//! The changes to one object, and those just before a problem.

#[cfg(feature = "ssr")]
use kubridge_backend::features::changes;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::changes::{EarlierChange, ObjectChange};
use kubridge_model::features::problems::Problem;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::Caller;
use crate::client::ApiClient;

#[server(endpoint = "object-changes", input = Json, client = ApiClient)]
pub async fn object_changes(object: ObjectRef) -> Result<Vec<ObjectChange>, ApiError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(changes::of_object(&console, &principal, &object).await?)
}

#[server(endpoint = "changes-before", input = Json, client = ApiClient)]
pub async fn changes_before(problem: Problem) -> Result<Vec<EarlierChange>, ApiError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(changes::before(&console, &principal, &problem).await?)
}
