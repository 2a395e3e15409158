//! Whether this replica should be sent requests. Clusters do not count: one that is down is down for every replica,
//! and the console is where people look to find that out.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;

use crate::state::AppState;

pub async fn ready(State(state): State<Arc<AppState>>) -> (StatusCode, &'static str) {
    if state.readiness.is_withdrawn() {
        (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n")
    } else if state.readiness.database_answers(state.console.store()).await {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n")
    }
}
