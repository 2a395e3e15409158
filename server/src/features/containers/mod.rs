//! The routes that stream from and to containers. The cookie signs each in, so no URL holds a credential.

mod interrupt;
mod logs;
mod query;
mod socket;
mod terminal;
mod transfer;

use std::sync::Arc;

use axum::Router;
use axum::routing::get;

use crate::state::AppState;

/// Over HTTP/2, a WebSocket opens with CONNECT.
pub fn routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/api/logs", get(logs::follow).connect(logs::follow))
        .route("/api/log", get(transfer::download_log))
        .route("/api/terminal", get(terminal::open).connect(terminal::open))
        .route("/api/file", get(transfer::download).put(transfer::upload))
}
