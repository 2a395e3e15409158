//! The table of users, and those whom a provider or a proxy vouches for.

use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::AccountSource;
use kubridge_model::identity::claims::Claim;
use kubridge_model::identity::user::User;
use kubridge_model::text;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::{Accounts, signed_out};
use crate::base::clock::now;
use crate::store::failed;

/// A proxy vouches with every request. Only so often is that written down.
const SEEN_SECONDS: i64 = 60;

pub(super) struct Record {
    pub name: String,
    pub source: AccountSource,
    pub subject: String,
    pub groups: Vec<String>,
    pub administrator: bool,
    pub disabled: bool,
    pub password_hash: String,
    pub password_temporary: bool,
    /// The last sign-in, or 0.
    pub seen_at: i64,
}

impl Record {
    pub fn read(row: &AnyRow) -> Result<Self, Error> {
        let text = |column| row.try_get::<String, _>(column).map_err(failed);
        let number = |column| row.try_get::<i64, _>(column).map_err(failed);
        let source = text("source")?;
        let source = AccountSource::ALL.into_iter().find(|known| known.key() == source);
        Ok(Self {
            name: text("name")?,
            source: source.ok_or_else(|| Error::internal("a user has an unknown source"))?,
            subject: text("subject")?,
            groups: serde_json::from_str(&text("group_names")?).map_err(Error::internal)?,
            administrator: number("administrator")? != 0,
            disabled: number("disabled")? != 0,
            password_hash: text("password_hash")?,
            password_temporary: number("password_temporary")? != 0,
            seen_at: number("seen_at")?,
        })
    }
}

pub(super) fn as_json(groups: &[String]) -> String {
    serde_json::Value::from(groups).to_string()
}

impl Accounts {
    pub(super) async fn find(&self, name: &str) -> Result<Option<Record>, Error> {
        let row = sqlx::query("SELECT * FROM users WHERE name = $1").bind(name).fetch_optional(self.store.pool()).await;
        row.map_err(failed)?.as_ref().map(Record::read).transpose()
    }

    /// Whether the name was free.
    pub(super) async fn insert(&self, record: &Record) -> Result<bool, Error> {
        let inserted = sqlx::query(
            "INSERT INTO users \
             (name, source, subject, group_names, administrator, disabled, password_hash, password_temporary, seen_at) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (name) DO NOTHING",
        )
        .bind(&record.name)
        .bind(record.source.key())
        .bind(&record.subject)
        .bind(as_json(&record.groups))
        .bind(i64::from(record.administrator))
        .bind(i64::from(record.disabled))
        .bind(&record.password_hash)
        .bind(i64::from(record.password_temporary))
        .bind(record.seen_at);
        Ok(inserted.execute(self.store.pool()).await.map_err(failed)?.rows_affected() == 1)
    }

    /// Every way in ends here, so a disabled user, or one of a source that was switched off, has none.
    pub(super) fn identity(&self, record: &Record) -> Result<Arc<User>, Error> {
        let Record { name, groups, .. } = record;
        if record.disabled || self.policy.owner(name) != Some(record.source) {
            return Err(signed_out(text!(
                "The user {name} is disabled. Ask an administrator of this console.",
                "用户 {name} 已被禁用。请联系此控制台的管理员。"
            )));
        }
        let administrator = record.administrator || self.policy.names_administrator(name, groups);
        Ok(Arc::new(User { name: name.clone(), groups: groups.clone(), administrator }))
    }

    /// Takes a provider's or a proxy's word for who someone is, and remembers their groups.
    pub(super) async fn accept_claim(&self, claim: Claim) -> Result<Arc<User>, Error> {
        let name = self.policy.qualify(claim.source, &claim.name)?;
        let claimed = Record {
            name: name.clone(),
            source: claim.source,
            subject: claim.subject,
            groups: self.policy.qualify_groups(claim.source, &claim.groups)?,
            administrator: false,
            disabled: false,
            password_hash: String::new(),
            password_temporary: false,
            seen_at: now(),
        };
        let mut known = self.find(&name).await?;
        if known.is_none() {
            // Of two first requests, only one inserts.
            self.insert(&claimed).await?;
            known = self.find(&name).await?;
        }
        let known = known.filter(|known| (known.source, &known.subject) == (claimed.source, &claimed.subject));
        let known = known.ok_or_else(|| {
            signed_out(text!(
                "The name {name} belonged to someone else. An administrator of this console must remove that user first.",
                "名称 {name} 此前属于其他人。需要先由此控制台的管理员删除该用户。"
            ))
        })?;
        let recent = claimed.source == AccountSource::Proxy && claimed.seen_at - known.seen_at < SEEN_SECONDS;
        if !recent || known.groups != claimed.groups {
            let update = sqlx::query("UPDATE users SET group_names = $1, seen_at = $2 WHERE name = $3");
            let update = update.bind(as_json(&claimed.groups)).bind(claimed.seen_at).bind(&name);
            update.execute(self.store.pool()).await.map_err(failed)?;
        }
        self.identity(&Record { disabled: known.disabled, ..claimed })
    }
}
