//! Recording an operation's course.

use kubridge_model::base::audit::storable;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::operations::{ItemState, OperationState};
use sqlx::AnyConnection;

use super::{MAX_RUNNING, NewItem, NewOperation, Operations, alive_since, json, now_microseconds};
use crate::store::{digest, failed};

const MAX_UID_CHARACTERS: usize = 128;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    New,
    /// The same user has asked for the same under this id.
    Repeated,
    /// The id stands for another request.
    IdTaken,
    SubjectTaken,
    TooMany,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Heartbeat {
    Continue,
    Stop(Text),
    TooLate,
}

impl Operations {
    pub async fn admit(&self, id: &str, who: &str, new: &NewOperation) -> Result<Admission, Error> {
        self.interrupt_silent().await?;
        let digest = digest(&json(&(who, new)));
        let mut transaction = self.store.pool().begin().await.map_err(failed)?;
        let sql = "INSERT INTO operations VALUES ($1, $2, $3, $4, $5, $6, $7, $9, 'running', '', '', $8, $8) ON CONFLICT DO NOTHING";
        let insert =
            sqlx::query(sql).bind(id).bind(who).bind(new.kind).bind(json(&new.object)).bind(new.more_objects as i64);
        let insert = insert
            .bind(storable(&new.subject, MAX_UID_CHARACTERS))
            .bind(json(&new.options))
            .bind(now_microseconds())
            .bind(&digest);
        if insert.execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
            let known = sqlx::query_scalar::<_, String>("SELECT digest FROM operations WHERE id = $1").bind(id);
            return Ok(match known.fetch_optional(&mut *transaction).await.map_err(failed)? {
                Some(known) if known == digest => Admission::Repeated,
                Some(_) => Admission::IdTaken,
                None => Admission::SubjectTaken,
            });
        }
        let running =
            sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM operations WHERE state = 'running' AND who = $1")
                .bind(who);
        if running.fetch_one(&mut *transaction).await.map_err(failed)? > MAX_RUNNING {
            return Ok(Admission::TooMany);
        }
        insert_items(&mut transaction, id, 0, &new.items).await?;
        let seen = sqlx::query("UPDATE operations SET seen_at = $2 WHERE id = $1").bind(id).bind(now_microseconds());
        seen.execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)?;
        self.changed.notify_one();
        Ok(Admission::New)
    }

    /// `first` is the position of the first of them.
    pub async fn add_items(&self, id: &str, first: usize, items: &[NewItem]) -> Result<(), Error> {
        let mut transaction = self.store.pool().begin().await.map_err(failed)?;
        insert_items(&mut transaction, id, first, items).await?;
        transaction.commit().await.map_err(failed)
    }

    pub async fn beat(&self, id: &str) -> Result<Heartbeat, Error> {
        let sql =
            "UPDATE operations SET seen_at = $2 WHERE id = $1 AND state = 'running' AND seen_at >= $3 RETURNING stop";
        let beat = sqlx::query_scalar::<_, String>(sql).bind(id).bind(now_microseconds()).bind(alive_since());
        Ok(match beat.fetch_all(self.store.pool()).await.map_err(failed)?.first() {
            Some(stop) => serde_json::from_str(stop).map_or(Heartbeat::Continue, Heartbeat::Stop),
            None => Heartbeat::TooLate,
        })
    }

    /// Marks an item as being sent, unless the operation may send nothing more. That and the check are one statement.
    pub async fn claim_item(&self, id: &str, position: usize) -> Result<bool, Error> {
        let sql =
            "UPDATE operation_items SET state = 'sending', note = '' WHERE operation = $1 AND position = $2 AND EXISTS
            (SELECT 1 FROM operations WHERE id = $1 AND state = 'running' AND stop = '' AND seen_at >= $3)";
        let claim = sqlx::query(sql).bind(id).bind(position as i64).bind(alive_since());
        let is_claimed = claim.execute(self.store.pool()).await.map_err(failed)?.rows_affected() > 0;
        self.changed.notify_one();
        Ok(is_claimed)
    }

    pub async fn set_item(
        &self,
        id: &str,
        position: usize,
        state: ItemState,
        note: Option<&Text>,
    ) -> Result<(), Error> {
        let sql = "UPDATE operation_items SET state = $3, note = $4 WHERE operation = $1 AND position = $2";
        let update = sqlx::query(sql).bind(id).bind(position as i64).bind(state.code()).bind(json(&note));
        update.execute(self.store.pool()).await.map_err(failed).map(|_| self.changed.notify_one())
    }

    pub async fn set_item_object(&self, id: &str, position: usize, object: &ObjectRef) -> Result<(), Error> {
        let update = sqlx::query("UPDATE operation_items SET object = $3 WHERE operation = $1 AND position = $2");
        update
            .bind(id)
            .bind(position as i64)
            .bind(json(object))
            .execute(self.store.pool())
            .await
            .map(drop)
            .map_err(failed)
    }

    pub async fn set_note(&self, id: &str, note: Option<&Text>) -> Result<(), Error> {
        let update = sqlx::query("UPDATE operations SET note = $2 WHERE id = $1 AND state = 'running'")
            .bind(id)
            .bind(json(&note));
        update.execute(self.store.pool()).await.map_err(failed).map(|_| self.changed.notify_one())
    }

    pub async fn request_stop(&self, id: &str, why: &Text) -> Result<(), Error> {
        let sql = "UPDATE operations SET stop = $2 WHERE id = $1 AND state = 'running' AND stop = ''";
        let update = sqlx::query(sql).bind(id).bind(json(why));
        update.execute(self.store.pool()).await.map_err(failed).map(|_| self.changed.notify_one())
    }

    /// The first end counts.
    pub async fn end(&self, id: &str, state: OperationState, note: Option<&Text>) -> Result<(), Error> {
        let mut transaction = self.store.pool().begin().await.map_err(failed)?;
        let sql = "UPDATE operations SET state = $2, note = $3 WHERE id = $1 AND state = 'running'";
        sqlx::query(sql)
            .bind(id)
            .bind(state.code())
            .bind(json(&note))
            .execute(&mut *transaction)
            .await
            .map_err(failed)?;
        let sql = "UPDATE operation_items SET state = CASE state WHEN 'held' THEN 'failed' ELSE 'unknown' END
            WHERE operation = $1 AND state IN ('held', 'sending', 'awaited')";
        sqlx::query(sql).bind(id).execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed).map(|()| self.changed.notify_one())
    }

    pub(super) async fn interrupt_silent(&self) -> Result<(), Error> {
        let silent =
            sqlx::query_scalar::<_, String>("SELECT id FROM operations WHERE state = 'running' AND seen_at < $1");
        for id in silent.bind(alive_since()).fetch_all(self.store.pool()).await.map_err(failed)? {
            self.end(&id, OperationState::Interrupted, None).await?;
        }
        Ok(())
    }
}

async fn insert_items(connection: &mut AnyConnection, id: &str, first: usize, items: &[NewItem]) -> Result<(), Error> {
    for (position, NewItem { target, request }) in (first as i64..).zip(items) {
        let insert = sqlx::query(
            "INSERT INTO operation_items VALUES ($1, $2, $3, $4, $5, 'not-sent', '') ON CONFLICT DO NOTHING",
        )
        .bind(id)
        .bind(position);
        let insert =
            insert.bind(json(&target.object)).bind(storable(&target.uid, MAX_UID_CHARACTERS)).bind(json(request));
        insert.execute(&mut *connection).await.map_err(failed)?;
    }
    Ok(())
}
