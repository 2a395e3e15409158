//! Sign-ins: each is a row, and ends when that expires or is deleted.

use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::SignInRecord;
use kubridge_model::identity::user::User;
use sqlx::Row;

use super::users::Record;
use super::{Accounts, Visitor};
use crate::base::clock::{now, rfc3339};
use crate::store::{failed, random_word};

const MAX_AGENT_CHARACTERS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignedIn {
    pub id: String,
    pub user: Arc<User>,
    /// In Unix seconds.
    pub expires: i64,
}

impl Accounts {
    /// For a user whose password or provider has just been checked.
    pub(super) async fn begin(&self, user: Arc<User>, visitor: &Visitor) -> Result<SignedIn, Error> {
        let (pool, id, now) = (self.store.pool(), random_word(), now());
        let expires = now + self.policy.sign_in_seconds;
        sqlx::query("DELETE FROM sign_ins WHERE expires_at <= $1").bind(now).execute(pool).await.map_err(failed)?;
        let insert = sqlx::query(
            "INSERT INTO sign_ins (id, user_name, address, agent, created_at, expires_at) \
             VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let agent: String = visitor.agent.chars().take(MAX_AGENT_CHARACTERS).collect();
        let insert = insert.bind(&id).bind(&user.name).bind(visitor.address.to_string()).bind(agent);
        insert.bind(now).bind(expires).execute(pool).await.map_err(failed)?;
        let seen = sqlx::query("UPDATE users SET seen_at = $1 WHERE name = $2").bind(now).bind(&user.name);
        seen.execute(pool).await.map_err(failed)?;
        Ok(SignedIn { id, user, expires })
    }

    /// The sign-in with its user as they are now, unless it has ended.
    pub async fn resume(&self, id: &str) -> Result<Option<SignedIn>, Error> {
        let select = sqlx::query(
            "SELECT users.*, sign_ins.expires_at FROM sign_ins JOIN users ON users.name = sign_ins.user_name \
             WHERE sign_ins.id = $1 AND sign_ins.expires_at > $2",
        );
        let row = select.bind(id).bind(now()).fetch_optional(self.store.pool()).await.map_err(failed)?;
        let Some(row) = row else { return Ok(None) };
        let expires = row.try_get("expires_at").map_err(failed)?;
        Ok(self.identity(&Record::read(&row)?).ok().map(|user| SignedIn { id: id.to_owned(), user, expires }))
    }

    /// A proxy's user has no cookie, so their requests share one sign-in, which their streams end with.
    pub(super) async fn shared_sign_in(&self, user: &Arc<User>) -> Result<Option<SignedIn>, Error> {
        let select = sqlx::query_as::<_, (String, i64)>(
            "SELECT id, expires_at FROM sign_ins WHERE user_name = $1 AND expires_at > $2 ORDER BY id LIMIT 1",
        );
        let found = select.bind(&user.name).bind(now()).fetch_optional(self.store.pool()).await.map_err(failed)?;
        Ok(found.map(|(id, expires)| SignedIn { id, user: user.clone(), expires }))
    }

    pub(super) async fn end(&self, id: &str) -> Result<(), Error> {
        let delete = sqlx::query("DELETE FROM sign_ins WHERE id = $1").bind(id);
        delete.execute(self.store.pool()).await.map_err(failed).map(drop)
    }

    /// The sign-ins of one user or of all, newest first, each with its user's name.
    pub(super) async fn sign_ins(&self, of: Option<&str>) -> Result<Vec<(String, SignInRecord)>, Error> {
        let select = sqlx::query_as::<_, (String, String, String, String, i64, i64)>(
            "SELECT user_name, id, address, agent, created_at, expires_at FROM sign_ins \
             WHERE expires_at > $1 AND ($2 = '' OR user_name = $2) ORDER BY created_at DESC",
        );
        let rows = select.bind(now()).bind(of.unwrap_or_default()).fetch_all(self.store.pool()).await;
        let records = rows.map_err(failed)?.into_iter().map(|(user, id, address, agent, created, expires)| {
            (user, SignInRecord { id, address, agent, created: rfc3339(created), expires: rfc3339(expires) })
        });
        Ok(records.collect())
    }
}
