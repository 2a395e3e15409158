//! Counting and logging requests. Queries, headers and bodies hold tokens, codes and passwords, and are never read.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::metrics;
use crate::state::AppState;

pub const TARGET: &str = "kubridge::request";
const PROBE: &str = "probe";
const LONGEST_PATH: usize = 300;

/// The time is that until the reply begins, so a stream's length does not count.
pub async fn observe(
    State(state): State<Arc<AppState>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (began, version) = (Instant::now(), request.version());
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let response = next.run(request).await;
    let (path, status, elapsed) = (uri.path(), response.status(), began.elapsed());
    let class = class(path.strip_prefix(&state.base_path).unwrap_or(path));
    metrics::count_request(class, status, elapsed);

    let path = &path[..path.floor_char_boundary(LONGEST_PATH)];
    let (status, ms) = (status.as_u16(), elapsed.as_millis() as u64);
    if class != PROBE {
        tracing::info!(target: TARGET, %method, path, status, ms, ?version, peer = %peer.ip(), "request");
    }
    response
}

/// One of a fixed few, so that no caller can add to the metrics' labels.
fn class(path: &str) -> &'static str {
    match path.split('/').skip(1).take(2).collect::<Vec<_>>()[..] {
        ["healthz" | "readyz" | "metrics"] => PROBE,
        ["assets", _] => "asset",
        ["api", "stream"] => "stream",
        ["api", "logs" | "log" | "terminal" | "file"] => "container",
        ["api", "cd.kuboard.cn"] => "pipeline",
        ["api", _] => "api",
        _ => "page",
    }
}
