//! One-step changes to an object.

#[cfg(feature = "ssr")]
use kubridge_backend::actions;
use kubridge_model::actions::{Presence, Propagation};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::kube::image::ImageChange;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "delete", input = Json, client = ApiClient)]
pub async fn delete(target: Target, propagation: Propagation) -> Result<(), WriteError> {
    Ok(actions::delete(&connect(&target.object.cluster)?, &target, propagation).await?)
}

#[server(endpoint = "presence", input = Json, client = ApiClient)]
pub async fn check_presence(target: Target) -> Result<Presence, ApiError> {
    Ok(actions::presence(&connect(&target.object.cluster)?, &target).await?)
}

#[server(endpoint = "forget", input = Json, client = ApiClient)]
pub async fn forget(target: Target) -> Result<(), WriteError> {
    Ok(actions::forget(&connect(&target.object.cluster)?, &target).await?)
}

#[server(endpoint = "restart", input = Json, client = ApiClient)]
pub async fn restart(target: Target) -> Result<Option<Text>, WriteError> {
    Ok(actions::restart(&connect(&target.object.cluster)?, &target).await?)
}

#[server(endpoint = "set-images", input = Json, client = ApiClient)]
pub async fn set_images(target: Target, changes: Vec<ImageChange>) -> Result<(), WriteError> {
    Ok(actions::set_images(&connect(&target.object.cluster)?, &target, &changes).await?)
}
