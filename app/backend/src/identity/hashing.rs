//! Argon2id, off the threads that serve requests.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use kubridge_model::base::error::Error;

use crate::base::pool::Pool;

/// Each hash takes 19 MiB and a core, which a crowd of callers must not multiply.
static POOL: Pool = Pool::new(2);

pub async fn hash(password: &str) -> Result<String, Error> {
    let password = password.to_owned();
    let hashed =
        POOL.run_blocking(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()));
    hashed.await?.map_err(Error::internal)
}

/// Takes as long without a hash as with one, so that the time does not tell which names exist.
pub async fn verify(password: &str, hash: Option<&str>) -> Result<bool, Error> {
    let Some(hash) = hash.and_then(|hash| PasswordHash::new(hash).ok()) else {
        return self::hash(password).await.map(|_| false);
    };
    let password = password.to_owned();
    POOL.run_blocking(move || Argon2::default().verify_password(password.as_bytes(), &hash).is_ok()).await
}
