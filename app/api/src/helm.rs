//! What a Helm release's page reads on request.

#[cfg(feature = "ssr")]
use kubridge_backend::features::helm;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::helm::{Drift, ReleaseText, RevisionRef};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

/// Of revision `before`, if there is one to compare with, and of revision `number`.
#[server(endpoint = "release-texts", input = Json, client = ApiClient)]
pub async fn release_texts(
    release: ObjectRef,
    before: Option<i64>,
    number: i64,
    wanted: ReleaseText,
) -> Result<[String; 2], ApiError> {
    Ok(helm::texts(&connect(&release.cluster)?, &release, before, number, wanted).await?)
}

#[server(endpoint = "release-drift", input = Json, client = ApiClient)]
pub async fn release_drift(revision: RevisionRef) -> Result<Drift, ApiError> {
    Ok(helm::drift(&connect(&revision.release.cluster)?, &revision).await?)
}
