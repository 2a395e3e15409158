//! Single-use codes, which carry a sign-in from a window to a frame that has cookies of its own.

use kubridge_model::base::error::Error;

use crate::base::clock::now;
use crate::store::{Store, digest, failed, random_word};

const CODE_SECONDS: i64 = 60;

impl Store {
    pub async fn issue_code(&self, ticket: &str) -> Result<String, Error> {
        let code = random_word();
        let lapse = sqlx::query("DELETE FROM sign_in_codes WHERE expires_at <= $1").bind(now());
        lapse.execute(self.pool()).await.map_err(failed)?;
        let insert = sqlx::query("INSERT INTO sign_in_codes (digest, ticket, expires_at) VALUES ($1, $2, $3)");
        insert
            .bind(digest(&code))
            .bind(ticket)
            .bind(now() + CODE_SECONDS)
            .execute(self.pool())
            .await
            .map_err(failed)?;
        Ok(code)
    }

    /// The ticket, for the first caller alone.
    pub async fn redeem_code(&self, code: &str) -> Result<Option<String>, Error> {
        let take =
            sqlx::query_scalar("DELETE FROM sign_in_codes WHERE digest = $1 AND expires_at > $2 RETURNING ticket");
        Ok(take.bind(digest(code)).bind(now()).fetch_all(self.pool()).await.map_err(failed)?.pop())
    }
}
