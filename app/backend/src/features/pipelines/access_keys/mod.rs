//! Making, listing and ending access keys. The store holds a digest of each secret, and never the secret.

mod bearer;
#[cfg(test)]
mod tests;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::pipelines::access_keys::{AccessKey, NewKey};
use kubridge_model::text;
use sqlx::Row;
use sqlx::any::AnyRow;

pub use self::bearer::{Bearer, authenticate};
use crate::base::clock::{now, rfc3339};
use crate::store::audit::AuditEntry;
use crate::store::{self, failed};
use crate::{Console, Principal};

const ID_LENGTH: usize = 16;
const MAX_KEYS_PER_USER: i64 = 100;
/// Who disabled a key.
const BY_OWNER: i64 = 1;
const BY_ADMINISTRATOR: i64 = 2;
const DAY: i64 = 24 * 60 * 60;

/// The caller's own, or everyone's for an administrator. Newest first.
pub async fn list(console: &Console, who: &Principal) -> Result<Vec<AccessKey>, Error> {
    let sql = "SELECT * FROM access_keys WHERE owner = $1 OR $2 = 1 ORDER BY created_at DESC, id";
    let query = sqlx::query(sql).bind(owner(who)).bind(i64::from(who.require_administrator().is_ok()));
    query.fetch_all(console.store().pool()).await.map_err(failed)?.iter().map(read).collect()
}

/// Gives `<key>.<secret>`, this once.
pub async fn create(console: &Console, who: &Principal, key: &NewKey) -> Result<String, Error> {
    key.check().map_err(Error::invalid)?;
    key.limits.clusters.iter().try_for_each(|cluster| console.connect(who, cluster).map(drop))?;
    let (mut id, secret, name) = (store::random_word(), store::random_word(), key.name.trim());
    id.truncate(ID_LENGTH);
    let limits = serde_json::to_string(&key.limits).map_err(Error::internal)?;
    let insert = async {
        let sql = "INSERT INTO access_keys
            (id, secret_digest, name, owner, limits, disabled, created_at, expires_at, used_at)
            SELECT $1, $2, $3, $4, $5, 0, $6, $7, 0 WHERE (SELECT COUNT(*) FROM access_keys WHERE owner = $4) < $8";
        let query = sqlx::query(sql).bind(id.as_str()).bind(store::digest(&secret)).bind(name).bind(owner(who));
        let query = query.bind(limits.as_str()).bind(now()).bind(now() + i64::from(key.days) * DAY);
        let done = query.bind(MAX_KEYS_PER_USER).execute(console.store().pool()).await.map_err(failed)?;
        (done.rows_affected() == 1).then_some(()).ok_or_else(|| {
            Error::invalid(text!(
                "You have {MAX_KEYS_PER_USER} access keys, which is the most. Revoke one first.",
                "您已有 {MAX_KEYS_PER_USER} 个访问密钥，达到了上限。请先撤销一个。"
            ))
        })
    };
    let entry = AuditEntry::new("create-access-key", &title(name, &id)).detail(&format!("{} days, {limits}", key.days));
    console.audited(who, entry, insert).await?;
    Ok(format!("{id}.{secret}"))
}

pub async fn set_disabled(console: &Console, who: &Principal, id: &str, disabled: bool) -> Result<(), Error> {
    let entry = entry(console, who, id, if disabled { "disable-access-key" } else { "enable-access-key" }).await?;
    let level = if who.require_administrator().is_ok() { BY_ADMINISTRATOR } else { BY_OWNER };
    let query = sqlx::query("UPDATE access_keys SET disabled = $1 WHERE id = $2 AND disabled <= $3");
    let query = query.bind(if disabled { level } else { 0 }).bind(id).bind(level);
    let update = async {
        (query.execute(console.store().pool()).await.map_err(failed)?.rows_affected() == 1).then_some(()).ok_or_else(
            || {
                let message = text!(
                    "An administrator disabled this key, and only an administrator can enable it.",
                    "此密钥已被管理员禁用，只有管理员才能重新启用。"
                );
                Error::new(ErrorKind::Forbidden, message)
            },
        )
    };
    console.audited(who, entry, update).await
}

pub async fn revoke(console: &Console, who: &Principal, id: &str) -> Result<(), Error> {
    let entry = entry(console, who, id, "revoke-access-key").await?;
    let query = sqlx::query("DELETE FROM access_keys WHERE id = $1").bind(id);
    console.audited(who, entry, async { query.execute(console.store().pool()).await.map(drop).map_err(failed) }).await
}

/// The record of a change to a key, if it is the caller's to change. To anyone else the key does not exist.
async fn entry(console: &Console, who: &Principal, id: &str, action: &str) -> Result<AuditEntry, Error> {
    let found = find_access_key(console, id).await?.map(|(key, _)| key);
    let key = found.filter(|key| key.owner == owner(who) || who.require_administrator().is_ok()).ok_or_else(|| {
        let message = text!("This access key no longer exists.", "此访问密钥已不存在。");
        Error::new(ErrorKind::NotFound, message)
    })?;
    let detail = if key.owner.is_empty() { String::new() } else { format!("owner {}", key.owner) };
    Ok(AuditEntry::new(action, &title(&key.name, id)).detail(&detail))
}

/// With the digest of its secret.
async fn find_access_key(console: &Console, id: &str) -> Result<Option<(AccessKey, String)>, Error> {
    if id.len() != ID_LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(None);
    }
    let query = sqlx::query("SELECT * FROM access_keys WHERE id = $1").bind(id);
    let row = query.fetch_optional(console.store().pool()).await.map_err(failed)?;
    row.map(|row| Ok((read(&row)?, row.try_get("secret_digest").map_err(failed)?))).transpose()
}

fn read(row: &AnyRow) -> Result<AccessKey, Error> {
    let text = |column: &str| row.try_get::<String, _>(column).map_err(failed);
    let number = |column: &str| row.try_get::<i64, _>(column).map_err(failed);
    Ok(AccessKey {
        id: text("id")?,
        name: text("name")?,
        owner: text("owner")?,
        limits: serde_json::from_str(&text("limits")?).map_err(Error::internal)?,
        expires: rfc3339(number("expires_at")?),
        expired: number("expires_at")? <= now(),
        disabled: number("disabled")? != 0,
        last_used: Some(number("used_at")?).filter(|seconds| *seconds > 0).map(rfc3339),
    })
}

fn owner(who: &Principal) -> &str {
    who.user().map_or("", |user| &user.name)
}

/// How the audit log names a key.
fn title(name: &str, id: &str) -> String {
    format!("access key {id} ({name})")
}
