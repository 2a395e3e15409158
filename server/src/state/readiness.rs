//! What `/readyz` and the metrics say of this replica.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use kubridge_backend::store::Store;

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

    pub fn is_withdrawn(&self) -> bool {
        self.withdrawn.load(Relaxed)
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
