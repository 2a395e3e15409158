//! The records of operations. Replicas share nothing else about them.

mod activity;
mod reading;
mod viewer;
mod writing;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::operations::RETENTION_DAYS;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::{Notify, RwLock, watch};
use tokio_util::sync::CancellationToken;

pub(crate) use self::viewer::{Activity, Viewer};
pub(crate) use self::writing::{Admission, Heartbeat};
use crate::store::{Store, failed};

/// Of one user.
pub(crate) const MAX_RUNNING: i64 = 16;
/// An operation whose process has been silent for this long is interrupted, and may send nothing more.
pub(crate) const SILENCE: Duration = Duration::from_secs(15);
/// How long a console that stops waits for the answers to writes that are under way.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) struct Operations {
    store: Store,
    activity: watch::Sender<Activity>,
    /// Tells of a change that this process has made.
    changed: Arc<Notify>,
    pub closing: CancellationToken,
    /// Each operation of this process holds it for reading.
    pub at_work: Arc<RwLock<()>>,
}

#[derive(Serialize)]
pub(crate) struct NewOperation {
    pub kind: &'static str,
    pub object: ObjectRef,
    pub more_objects: usize,
    /// The uid of an object that only one operation may work on at a time, or empty.
    pub subject: String,
    pub options: Value,
    pub items: Vec<NewItem>,
}

#[derive(Serialize)]
pub(crate) struct NewItem {
    pub target: Target,
    /// It must hold no manifest.
    pub request: Value,
}

impl NewOperation {
    /// It is named after its first item.
    pub fn of(kind: &'static str, items: Vec<NewItem>) -> Self {
        let object = items.first().map(|item| item.target.object.clone()).unwrap_or_default();
        let more_objects = items.len().saturating_sub(1);
        Self { kind, object, more_objects, subject: String::new(), options: Value::Null, items }
    }
}

impl From<Target> for NewItem {
    fn from(target: Target) -> Self {
        Self { target, request: Value::Null }
    }
}

impl Operations {
    pub fn new(store: Store) -> Self {
        let (activity, changed, closing, at_work) = Default::default();
        Self { store, activity, changed, closing, at_work }
    }

    /// Has this process's operations end as interrupted.
    pub async fn close(&self) {
        self.closing.cancel();
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.at_work.write()).await;
    }

    pub async fn keep_pruned(self) {
        loop {
            if let Err(error) = self.prune(now_microseconds() - RETENTION_DAYS * 86_400_000_000).await {
                tracing::warn!("cannot drop old operations: {error}");
            }
            tokio::time::sleep(Duration::from_secs(3600)).await;
        }
    }

    /// One at a time, since SQLite has one writer and running operations must not wait.
    async fn prune(&self, oldest: i64) -> Result<(), Error> {
        let old = sqlx::query_scalar::<_, String>("SELECT id FROM operations WHERE started_at < $1 AND seen_at < $1");
        for id in old.bind(oldest).fetch_all(self.store.pool()).await.map_err(failed)? {
            for sql in ["DELETE FROM operation_items WHERE operation = $1", "DELETE FROM operations WHERE id = $1"] {
                sqlx::query(sql).bind(&id).execute(self.store.pool()).await.map_err(failed)?;
            }
        }
        Ok(())
    }
}

fn now_microseconds() -> i64 {
    Timestamp::now().as_microsecond()
}

/// The earliest sign of life that still counts.
fn alive_since() -> i64 {
    now_microseconds() - SILENCE.as_micros() as i64
}

/// Null is stored as nothing. JSON spells out the characters that PostgreSQL refuses.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).ok().filter(|json| json != "null").unwrap_or_default()
}

#[cfg(test)]
mod tests;
