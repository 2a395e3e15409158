//! Noticing that operations move, on this replica or another. One task asks the database for all viewers.

use std::time::Duration;

use kubridge_model::base::error::Error;
use tokio::sync::watch;

use super::{Activity, Operations};
use crate::store::failed;

/// How soon another replica's progress shows here.
const POLL: Duration = Duration::from_secs(1);
const PACE: Duration = Duration::from_millis(100);

impl Operations {
    /// It changes at each step of a running operation.
    pub fn activity(&self) -> watch::Receiver<Activity> {
        self.activity.subscribe()
    }

    pub async fn keep_watching(self) {
        loop {
            let _ = tokio::time::timeout(POLL, self.changed.notified()).await;
            if self.activity.receiver_count() > 0 {
                // Without a database, viewers are woken to find that out for themselves.
                let new = self.read_activity().await.unwrap_or_else(|_| Activity {
                    latest: super::now_microseconds(),
                    ..self.activity.borrow().clone()
                });
                self.activity.send_if_modified(|last| std::mem::replace(last, new) != *last || !last.users.is_empty());
            }
            tokio::time::sleep(PACE).await;
        }
    }

    async fn read_activity(&self) -> Result<Activity, Error> {
        let latest = sqlx::query_scalar("SELECT COALESCE(MAX(started_at), 0) FROM operations");
        let latest = latest.fetch_one(self.store.pool()).await.map_err(failed)?;
        let users = sqlx::query_scalar("SELECT DISTINCT who FROM operations WHERE state = 'running'");
        let users: Vec<String> = users.fetch_all(self.store.pool()).await.map_err(failed)?;
        if !users.is_empty() {
            self.interrupt_silent().await?;
        }
        Ok(Activity { users, latest })
    }
}
