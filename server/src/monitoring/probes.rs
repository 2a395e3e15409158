//! Whether this replica should be sent requests. Clusters do not count: one that is down is down for every replica,
//! and the console is where people look to find that out.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use kubridge_backend::store::Store;

use crate::routes::Server;

const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Readiness {
    withdrawn: AtomicBool,
    database_down: AtomicBool,
}

impl Readiness {
    /// For good: the process is about to stop.
    pub fn withdraw(&self) {
        self.withdrawn.store(true, Relaxed);
    }

    /// The cause may name hosts and users, so it goes to the log, once, and not to the caller.
    pub async fn database_answers(&self, store: &Store) -> bool {
        let failure = match tokio::time::timeout(DATABASE_TIMEOUT, store.ping()).await {
            Ok(answer) => answer.err().map(|error| error.detail.unwrap_or_default()),
            Err(_) => Some(format!("no answer in {} s", DATABASE_TIMEOUT.as_secs())),
        };
        match (self.database_down.swap(failure.is_some(), Relaxed), &failure) {
            (false, Some(cause)) => tracing::error!(cause, "the database does not answer"),
            (true, None) => tracing::info!("the database answers again"),
            _ => {}
        }
        failure.is_none()
    }
}

pub async fn ready(State(server): State<Arc<Server>>) -> (StatusCode, &'static str) {
    if server.readiness.withdrawn.load(Relaxed) {
        (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n")
    } else if server.readiness.database_answers(server.console.store()).await {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n")
    }
}
