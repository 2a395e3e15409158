//! One-step changes to an object.

#[cfg(feature = "ssr")]
use kubridge_backend::actions;
use kubridge_model::actions::delete::Presence;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::kinds::ActionRequest;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::caller::{Caller, connect};
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

/// An operation of one item, which is waited for.
#[server(endpoint = "run-action", input = Json, client = ApiClient)]
pub async fn run(id: String, target: Target, request: ActionRequest) -> Result<Option<Text>, WriteError> {
    Ok(actions::run_once(Caller::current()?.starter(id), target, request).await?)
}

#[server(endpoint = "presence", input = Json, client = ApiClient)]
pub async fn check_presence(target: Target) -> Result<Presence, ApiError> {
    Ok(actions::presence(&connect(&target.object.cluster)?, &target).await?)
}

#[server(endpoint = "forget", input = Json, client = ApiClient)]
pub async fn forget(targets: Vec<Target>) -> Result<(), WriteError> {
    let caller = Caller::current()?;
    for target in targets {
        actions::forget(&caller.connect(&target.object.cluster)?, &target).await?;
    }
    Ok(())
}
