//! The console's own data, in SQLite or PostgreSQL. All SQL is written for both: `$1`, `TEXT` and `BIGINT`.

pub(crate) mod audit;
mod error;
mod migrations;
pub(crate) mod operations;
mod pool;
mod secret;
mod sqlite;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use kubridge_model::base::error::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AnyPool;
use tempfile::TempDir;

use self::error::unusable;
pub use self::error::{StoreError, failed};
use self::pool::postgres;
pub use self::secret::{Secret, digest, random_word};
use self::sqlite::create_folder;

const KEY_FILE: &str = "secret.key";
/// The setting that tells which key the database belongs to.
const KEY_CHECK: &str = "key-check";
/// How long a stop waits for the queries under way.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Location {
    /// Holds the database and the key, unless they are named below. It is made if it is needed.
    pub folder: PathBuf,
    /// `postgres://…`
    pub database_url: Option<String>,
    pub key_file: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    /// The folder of a SQLite database.
    folder: Option<Arc<Path>>,
    secret: Arc<Secret>,
    _temporary: Option<Arc<TempDir>>,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(Location { folder, database_url, key_file }: Location) -> Result<Self, StoreError> {
        let key_file = match key_file {
            Some(file) => file,
            None => {
                let file = folder.join(KEY_FILE);
                create_folder(&folder)
                    .and_then(|()| Secret::create(&file))
                    .map_err(|cause| unusable(&folder, cause))?;
                file
            }
        };
        let secret = Arc::new(Secret::read(&key_file)?);
        let (pool, folder) = match database_url {
            Some(url) => (postgres(url.trim()).await?, None),
            None => (sqlite::open(&folder).await?, Some(folder.into())),
        };
        let store = Self { pool, folder, secret, _temporary: None };
        store.check_key(&key_file).await?;
        Ok(store)
    }

    /// For tests: a store that goes when its last user does.
    pub async fn temporary() -> Result<Self, StoreError> {
        let folder = TempDir::new().map_err(|cause| StoreError(format!("cannot make a temporary folder: {cause}")))?;
        let store = Self::open(Location { folder: folder.path().join("data"), ..Location::default() }).await?;
        Ok(Self { _temporary: Some(Arc::new(folder)), ..store })
    }

    /// Ends the store for all its users. A SQLite database is then one complete file.
    pub async fn close(&self) -> Result<(), StoreError> {
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.pool.close()).await;
        match &self.folder {
            Some(folder) => sqlite::checkpoint(folder).await,
            None => Ok(()),
        }
    }

    pub fn pool(&self) -> &AnyPool {
        &self.pool
    }

    pub fn secret(&self) -> &Secret {
        &self.secret
    }

    /// Whether the database answers now.
    pub async fn ping(&self) -> Result<(), Error> {
        self.setting::<String>(KEY_CHECK).await.map(drop)
    }

    pub async fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let query = sqlx::query_scalar::<_, String>("SELECT value FROM settings WHERE name = $1").bind(name);
        let found = query.fetch_optional(&self.pool).await.map_err(failed)?;
        found.map(|json| serde_json::from_str(&json)).transpose().map_err(Error::internal)
    }

    pub async fn set_setting(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let sql = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value";
        self.write_setting(sql, name, serde_json::to_string(value)).await
    }

    /// Leaves a value that is already there.
    pub async fn seed_setting(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let sql = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO NOTHING";
        self.write_setting(sql, name, serde_json::to_string(value)).await
    }

    /// Replaces a value by what `change` makes of it, with no other write in between. `default` stands for a
    /// value that was never saved.
    pub async fn update_setting<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        default: T,
        change: impl FnOnce(T) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let json = |value: &T| serde_json::to_string(value).map_err(Error::internal);
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        // A write comes first, because that takes the lock in both databases.
        let sql = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = settings.value";
        sqlx::query(sql).bind(name).bind(json(&default)?).execute(&mut *transaction).await.map_err(failed)?;
        let read = sqlx::query_scalar::<_, String>("SELECT value FROM settings WHERE name = $1").bind(name);
        let current = read.fetch_one(&mut *transaction).await.map_err(failed)?;
        let changed = change(serde_json::from_str(&current).map_err(Error::internal)?)?;
        let update = sqlx::query("UPDATE settings SET value = $2 WHERE name = $1").bind(name).bind(json(&changed)?);
        update.execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed).map(|()| changed)
    }

    async fn write_setting(
        &self,
        sql: &'static str,
        name: &str,
        json: serde_json::Result<String>,
    ) -> Result<(), Error> {
        let query = sqlx::query(sql).bind(name).bind(json.map_err(Error::internal)?);
        query.execute(&self.pool).await.map(drop).map_err(failed)
    }

    /// With the wrong key, a replica would start and then fail on whatever the others had sealed.
    async fn check_key(&self, key_file: &Path) -> Result<(), StoreError> {
        let own = hex::encode(&self.secret.derive(KEY_CHECK)[..16]);
        let stored = async {
            self.seed_setting(KEY_CHECK, &own).await?;
            self.setting::<String>(KEY_CHECK).await
        };
        match stored.await {
            Ok(Some(stored)) if stored == own => Ok(()),
            Ok(_) => Err(StoreError(format!(
                "the database belongs to another key than {}; restore that key, or name it with --key-file",
                key_file.display()
            ))),
            Err(error) => Err(StoreError(format!("cannot use the database: {}", error.detail.unwrap_or_default()))),
        }
    }
}
