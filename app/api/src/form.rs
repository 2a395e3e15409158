//! What a form asks while the user types.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::form::suggest::Question;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::Caller;

#[server(endpoint = "suggest", input = Json)]
pub async fn suggest(cluster: String, namespace: Option<String>, question: Question) -> Result<Vec<String>, ApiError> {
    Ok(Caller::current()?.connect(&cluster)?.suggest(namespace.as_deref(), &question).await?)
}

#[server(endpoint = "exists", input = Json)]
pub async fn exists(object: ObjectRef) -> Result<bool, ApiError> {
    Ok(Caller::current()?.connect(&object.cluster)?.exists(&object).await?)
}
