//! Testing and forwarding ports.

#[cfg(feature = "ssr")]
use kubridge_backend::features::network::{self, forwards};
use kubridge_model::features::network::ports::{PortRef, PortTest};
use leptos::prelude::server;
use leptos::server_fn::codec::Json;

#[cfg(feature = "ssr")]
use crate::caller::{Caller, connect};
use crate::client::ApiClient;
use crate::{ApiError, WriteError};

#[server(endpoint = "test-port", input = Json, client = ApiClient)]
pub async fn test_port(to: PortRef, path: Option<String>) -> Result<PortTest, ApiError> {
    Ok(network::test_port(&connect(&to.object.cluster)?, &to, path.as_deref()).await?)
}

/// Gives the local port.
#[server(endpoint = "start-forward", input = Json, client = ApiClient)]
pub async fn start_forward(to: PortRef, local_port: Option<u16>) -> Result<u16, WriteError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(forwards::start(&console, &principal, to, local_port).await?)
}

#[server(endpoint = "stop-forward", input = Json, client = ApiClient)]
pub async fn stop_forward(id: String) -> Result<(), WriteError> {
    let Caller { console, principal } = Caller::current()?;
    Ok(forwards::stop(&console, &principal, &id).await?)
}
