//! The evidence for a problem that each reader fetches with their own rights.

#[cfg(feature = "ssr")]
use kubridge_backend::features::problems;
use kubridge_model::features::problems::LogSource;
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

use crate::ApiError;
#[cfg(feature = "ssr")]
use crate::caller::connect;
use crate::client::ApiClient;

#[server(endpoint = "last-log-lines", input = Json, client = ApiClient)]
pub async fn last_log_lines(source: LogSource) -> Result<String, ApiError> {
    Ok(problems::last_log_lines(&connect(&source.container.pod.cluster)?, &source).await?)
}
