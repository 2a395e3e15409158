//! The pool of connections to the database.

use std::time::Duration;

use sqlx::AnyPool;
use sqlx::any::AnyPoolOptions;

use super::{StoreError, migrations};

const CONNECTIONS: u32 = 8;

const TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn pool_options() -> AnyPoolOptions {
    sqlx::any::install_default_drivers();
    AnyPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(TIMEOUT)
}

/// The URL holds a password, so no message repeats it.
pub(super) async fn postgres(url: &str) -> Result<AnyPool, StoreError> {
    if !["postgres://", "postgresql://"].iter().any(|scheme| url.starts_with(scheme)) {
        return Err(StoreError("the database URL must look like postgres://USER:PASSWORD@HOST/DATABASE".to_owned()));
    }
    let pool = pool_options().connect(url).await.map_err(|cause| match cause {
        sqlx::Error::PoolTimedOut => StoreError(format!("PostgreSQL took no connection in {} s", TIMEOUT.as_secs())),
        cause => StoreError(format!("cannot connect to PostgreSQL: {cause}")),
    })?;
    migrations::run(&pool).await.map(|()| pool)
}
