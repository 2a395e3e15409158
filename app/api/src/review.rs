//! The write path of forms, YAML and rollbacks.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::review::{Change, Opened, Proposal, Review};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::Caller;
use crate::{ApiError, WriteError};

#[server(endpoint = "open-object", input = Json)]
pub async fn open_object(object: ObjectRef) -> Result<Opened, ApiError> {
    Ok(Caller::current()?.connect(&object.cluster)?.open_for_edit(&object).await?)
}

#[server(endpoint = "review", input = Json)]
pub async fn review_change(proposal: Proposal) -> Result<Review, ApiError> {
    Ok(Caller::current()?.connect(&proposal.change.object.cluster)?.review(proposal).await?)
}

#[server(endpoint = "commit", input = Json)]
pub async fn commit(change: Change) -> Result<ObjectRef, WriteError> {
    Ok(Caller::current()?.connect(&change.object.cluster)?.commit(change).await?)
}
