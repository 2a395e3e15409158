//! Dropping the records that are older than the log's retention.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use kubridge_model::base::audit::DEFAULT_RETENTION_DAYS;
use kubridge_model::base::error::Error;

use crate::store::{Store, failed};

pub const SETTING: &str = "audit-retention-days";
const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

pub async fn days(store: &Store) -> Result<u32, Error> {
    Ok(store.setting(SETTING).await?.unwrap_or(DEFAULT_RETENTION_DAYS))
}

pub async fn keep_pruned(store: Store) {
    loop {
        if let Err(error) = prune(&store).await {
            tracing::warn!("cannot drop old audit records: {error}");
        }
        tokio::time::sleep(PRUNE_INTERVAL).await;
    }
}

pub async fn prune(store: &Store) -> Result<(), Error> {
    let kept = SignedDuration::from_hours(24 * i64::from(days(store).await?));
    let oldest = (Timestamp::now() - kept).as_microsecond();
    // In parts, since SQLite has one writer at a time and new records must not wait.
    let sql = "DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < $1 LIMIT 5000)";
    while sqlx::query(sql).bind(oldest).execute(store.pool()).await.map_err(failed)?.rows_affected() > 0 {}
    Ok(())
}
