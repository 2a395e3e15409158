//! The write path of forms, YAML and rollbacks.

#[cfg(feature = "ssr")]
use kubridge_backend::review;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::review::{Change, EditableObject, Proposal, Review};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "open-object", input = Json, client = ApiClient)]
pub async fn open_object(object: ObjectRef) -> Result<EditableObject, ApiError> {
    Ok(review::open_for_form(&connect(&object.cluster)?, &object).await?)
}

#[server(endpoint = "review", input = Json, client = ApiClient)]
pub async fn review_change(proposal: Proposal) -> Result<Review, ApiError> {
    Ok(review::preview(&connect(&proposal.change.object.cluster)?, proposal).await?)
}

#[server(endpoint = "commit", input = Json, client = ApiClient)]
pub async fn commit(change: Change) -> Result<ObjectRef, WriteError> {
    Ok(review::commit(&connect(&change.object.cluster)?, change).await?)
}
