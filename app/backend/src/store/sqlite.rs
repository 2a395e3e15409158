//! Opening and closing the SQLite database in the data folder, which several processes may share.

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::path::Path;
use std::time::Duration;

use kubridge_model::base::resource::path_segment;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};
use tokio::time::Instant;

use super::error::unusable;
use super::pool::pool_options;
use super::{StoreError, migrations};

pub(super) const DATABASE_FILE: &str = "kubridge.db";
const LOCK_FILE: &str = "kubridge.lock";
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
const LOCK_POLL: Duration = Duration::from_millis(20);

/// Connects, and brings the schema up to date.
pub(super) async fn open(folder: &Path) -> Result<AnyPool, StoreError> {
    create_folder(folder).map_err(|cause| unusable(folder, cause))?;
    // sqlx locks only PostgreSQL for its migrations.
    let _lock = lock(folder, LOCK_TIMEOUT).await?;
    let file = folder.join(DATABASE_FILE);
    // Closing a second handle to an open database would drop this process's locks on it.
    if !file.exists() {
        open_private(&file).map_err(|cause| unusable(folder, cause))?;
    }
    let failed = |cause| StoreError(format!("cannot open the database {}: {cause}", file.display()));
    let pool = pool_options().connect(&url(folder)?).await.map_err(failed)?;
    // Readers then never wait for a writer. The default `synchronous = FULL` puts each commit on the disk.
    pool.execute("PRAGMA journal_mode = WAL").await.map_err(failed)?;
    migrations::run(&pool).await.map(|()| pool)
}

/// Moves the write-ahead log into the database file. SQLite then deletes the log, unless another process has it open.
pub(super) async fn checkpoint(folder: &Path) -> Result<(), StoreError> {
    let _lock = lock(folder, LOCK_TIMEOUT).await?;
    let failed = |cause| StoreError(format!("cannot close the database in {}: {cause}", folder.display()));
    let mut connection = AnyConnection::connect(&url(folder)?).await.map_err(failed)?;
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.map_err(failed)?;
    connection.close().await.map_err(failed)
}

/// Other processes wait for as long as the file is kept.
pub(super) async fn lock(folder: &Path, timeout: Duration) -> Result<File, StoreError> {
    let file = open_private(&folder.join(LOCK_FILE)).map_err(|cause| unusable(folder, cause))?;
    let deadline = Instant::now() + timeout;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => tokio::time::sleep(LOCK_POLL).await,
            Err(TryLockError::WouldBlock) => {
                return Err(unusable(folder, "it is in use by another Kubridge that is starting or stopping"));
            }
            Err(TryLockError::Error(cause)) => return Err(unusable(folder, cause)),
        }
    }
}

/// The file is private even in a folder that is not. SQLite gives its journals the database's mode.
fn open_private(file: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).truncate(false).open(file)
}

fn url(folder: &Path) -> Result<String, StoreError> {
    let file = std::path::absolute(folder.join(DATABASE_FILE)).map_err(|cause| unusable(folder, cause))?;
    Ok(format!("sqlite:{}", path_segment(&file.to_string_lossy())))
}

pub(super) fn create_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
