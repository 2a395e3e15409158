//! The schema, step by step. The database keeps each step's checksum, so a released step is never edited.

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyPool, SqlSafeStr};

use super::StoreError;

/// The same SQL runs on SQLite and on PostgreSQL.
const STEPS: &[(i64, &str, &str)] = &[
    // One line for each file.
    (1, "settings", include_str!("../../migrations/0001_settings.sql")),
    (2, "sign-in", include_str!("../../migrations/0002_sign_in.sql")),
    (3, "clusters", include_str!("../../migrations/0003_clusters.sql")),
    (4, "access keys", include_str!("../../migrations/0004_access_keys.sql")),
    (5, "audit", include_str!("../../migrations/0005_audit.sql")),
    (6, "operations", include_str!("../../migrations/0006_operations.sql")),
    (7, "menu entries", include_str!("../../migrations/0007_menu_entries.sql")),
    (8, "access page", include_str!("../../migrations/0008_access_page.sql")),
];

/// Of the first so many steps.
pub(super) fn migrator(steps: usize) -> Migrator {
    let steps = STEPS[..steps].iter().map(|(version, name, sql)| {
        Migration::new(*version, (*name).into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(steps.collect())
}

pub(super) async fn run(pool: &AnyPool) -> Result<(), StoreError> {
    migrator(STEPS.len()).run(pool).await.map_err(|error| match error {
        MigrateError::VersionMissing(version) => StoreError(format!(
            "the database was written by a newer Kubridge (format {version}); run that one, or restore a backup"
        )),
        other => StoreError(format!("cannot bring the database up to date: {other}")),
    })
}
