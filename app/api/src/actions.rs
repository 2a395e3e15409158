//! One-step changes to an object.

use kubridge_model::actions::{Presence, Propagation};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::kube::image::ImageChange;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::{ApiError, WriteError};

#[server(endpoint = "delete", input = Json)]
pub async fn delete(target: Target, propagation: Propagation) -> Result<(), WriteError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.delete(&target, propagation).await?)
}

#[server(endpoint = "presence", input = Json)]
pub async fn check_presence(target: Target) -> Result<Presence, ApiError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.presence(&target).await?)
}

#[server(endpoint = "forget", input = Json)]
pub async fn forget(target: Target) -> Result<(), WriteError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.forget(&target).await?)
}

#[server(endpoint = "restart", input = Json)]
pub async fn restart(target: Target) -> Result<Option<Text>, WriteError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.restart(&target).await?)
}

#[server(endpoint = "set-images", input = Json)]
pub async fn set_images(target: Target, changes: Vec<ImageChange>) -> Result<(), WriteError> {
    Ok(Caller::current()?.connect(&target.object.cluster)?.set_images(&target, &changes).await?)
}
