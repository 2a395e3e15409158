//! CPU and memory use.

#[cfg(feature = "ssr")]
use kubridge_backend::features::usage;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::usage::Usage;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::Caller;
use crate::client::ApiClient;

#[server(endpoint = "usage", input = Json, client = ApiClient)]
pub async fn read_usage(objects: Vec<ObjectRef>) -> Result<Vec<Usage>, ApiError> {
    let caller = Caller::current()?;
    Ok(usage::read(&caller.console, &caller.principal, objects).await?)
}
