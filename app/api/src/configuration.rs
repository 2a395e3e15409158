//! The certificate in a TLS Secret.

#[cfg(feature = "ssr")]
use kubridge_backend::features::configuration;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "certificate", input = Json, client = ApiClient)]
pub async fn certificate(secret: ObjectRef, typed: Option<String>) -> Result<Section, ApiError> {
    Ok(configuration::certificate(&connect(&secret.cluster)?, &secret, typed).await?)
}
