//! Calls to the server's own sign-in routes, which set cookies and so are no server functions.

use gloo_net::http::Request;
use kubridge_api::client::{ORIGIN_KEY, origin_key};
use kubridge_api::{ApiError, WriteError};
use kubridge_model::base::error::Error;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::runtime::router;

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T, Error> {
    let reply = exchange(path, serde_json::to_string(body).map_err(Error::internal)?).await?;
    serde_json::from_str(&reply).map_err(offline)
}

/// [`post`] for a call that changes something.
pub async fn write(path: &str, body: &impl Serialize) -> Result<(), Error> {
    post(path, body).await.map_err(|error| WriteError::of_call(error).0)
}

async fn exchange(path: &str, body: String) -> Result<String, Error> {
    let request = Request::post(&format!("{}{path}", router::base()))
        .header("content-type", "application/json")
        .header(ORIGIN_KEY, &origin_key());
    let reply = request.body(body).map_err(offline)?.send().await.map_err(offline)?;
    let text = reply.text().await.map_err(offline)?;
    if reply.ok() { Ok(text) } else { Err(serde_json::from_str(&text).unwrap_or_else(|_| offline(reply.status()))) }
}

fn offline(cause: impl ToString) -> Error {
    ApiError::from_server_fn_error(ServerFnErrorErr::Request(cause.to_string())).0
}
