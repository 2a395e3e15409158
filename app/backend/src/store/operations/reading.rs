//! Reading operations, each as far as its viewer may see it.

use std::time::Duration;

use jiff::Timestamp;
use kubridge_model::base::audit::storable;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::paging::clamp_page;
use kubridge_model::base::resource::Target;
use kubridge_model::kinds::operations::{LASTING, title};
use kubridge_model::operations::{
    Item, ItemState, OPERATIONS_A_PAGE, Operation, OperationList, OperationState, RETENTION_DAYS, check_id,
};
use kubridge_model::text;
use serde_json::Value;
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};

use super::{Operations, Viewer, now_microseconds};
use crate::store::failed;

/// Most single actions are over before this.
const MOMENT: Duration = Duration::from_secs(1);
/// How long the result of a drain or an update stays on its object's page.
const LASTING_FOR: Duration = Duration::from_secs(24 * 3600);
/// Every query of operations binds its viewer first.
const VISIBLE: &str = "(who = $1 OR $2 = 1)";

impl Operations {
    pub async fn page(&self, viewer: &Viewer, page: usize) -> Result<OperationList, Error> {
        let count =
            sqlx::query_scalar::<_, i64>(AssertSqlSafe(format!("SELECT COUNT(*) FROM operations WHERE {VISIBLE}")));
        let total = count
            .bind(&viewer.name)
            .bind(i64::from(viewer.sees_all))
            .fetch_one(self.store.pool())
            .await
            .map_err(failed)? as usize;
        let page = clamp_page(page, total, OPERATIONS_A_PAGE);
        let rest = format!(
            "AND id <> $3 ORDER BY started_at DESC LIMIT {OPERATIONS_A_PAGE} OFFSET {}",
            page * OPERATIONS_A_PAGE
        );
        Ok(OperationList { operations: self.select(viewer, &rest, "").await?, page, total })
    }

    pub async fn running(&self, viewer: &Viewer) -> Result<Vec<Operation>, Error> {
        let rest = format!("AND who = $3 AND state = 'running' AND started_at < {} ORDER BY started_at", ago(MOMENT));
        self.select(viewer, &rest, &viewer.name).await
    }

    pub async fn about(&self, viewer: &Viewer, uid: &str) -> Result<Vec<Operation>, Error> {
        let (kinds, uid) = (format!("'{}'", LASTING.join("', '")), storable(uid, usize::MAX));
        let has_item = "id IN (SELECT operation FROM operation_items WHERE uid = $3)";
        let rest = format!(
            "AND $3 <> '' AND (subject = $3 OR {has_item}) AND seen_at > {} \
             AND (kind IN ({kinds}) OR (state = 'running' AND started_at < {})) ORDER BY started_at DESC LIMIT 5",
            ago(LASTING_FOR),
            ago(MOMENT)
        );
        let found = self.select(viewer, &rest, &uid).await?.into_iter().enumerate();
        Ok(found.filter(|(index, one)| *index == 0 || one.is_running()).map(|(_, one)| one).collect())
    }

    pub async fn find(&self, viewer: &Viewer, id: &str) -> Result<Operation, Error> {
        check_id(id)?;
        self.select(viewer, "AND id = $3", id).await?.pop().ok_or_else(|| {
            let message = text!(
                "There is no operation {id} that you may see. Records are kept for {RETENTION_DAYS} days.",
                "没有您可以查看的操作 {id}。记录保留 {RETENTION_DAYS} 天。"
            );
            Error::new(ErrorKind::NotFound, message)
        })
    }

    pub async fn options(&self, operation: &Operation) -> Result<Value, Error> {
        let select =
            sqlx::query_scalar::<_, String>("SELECT options FROM operations WHERE id = $1").bind(&operation.id);
        Ok(serde_json::from_str(&select.fetch_one(self.store.pool()).await.map_err(failed)?).unwrap_or_default())
    }

    /// Failures first, each with its stored request.
    pub async fn items(&self, operation: &Operation, skip: usize, take: usize) -> Result<Vec<(Item, Value)>, Error> {
        let ranks: String =
            ItemState::ALL.map(|state| format!("WHEN '{}' THEN {} ", state.code(), state as usize)).concat();
        let sql = format!(
            "SELECT position, object, uid, state, note, request FROM operation_items WHERE operation = $1 \
             ORDER BY CASE state {ranks} END, position LIMIT {take} OFFSET {skip}"
        );
        let select = sqlx::query_as::<_, (i64, String, String, String, String, String)>(AssertSqlSafe(sql));
        let rows = select.bind(&operation.id).fetch_all(self.store.pool()).await.map_err(failed)?;
        let items = rows.into_iter().map(|(position, object, uid, state, note, request)| {
            let target = Target { object: serde_json::from_str(&object).map_err(Error::internal)?, uid };
            let (state, note) =
                (ItemState::named(&state).unwrap_or(ItemState::Unknown), serde_json::from_str(&note).ok());
            Ok((
                Item { position: position as usize, target, state, note },
                serde_json::from_str(&request).unwrap_or_default(),
            ))
        });
        items.collect()
    }

    /// `rest` is made of constants and numbers, and takes `word` as `$3`.
    async fn select(&self, viewer: &Viewer, rest: &str, word: &str) -> Result<Vec<Operation>, Error> {
        let select = sqlx::query(AssertSqlSafe(format!("SELECT * FROM operations WHERE {VISIBLE} {rest}")));
        let select = select.bind(&viewer.name).bind(i64::from(viewer.sees_all)).bind(word);
        let mut all = Vec::new();
        for row in select.fetch_all(self.store.pool()).await.map_err(failed)? {
            let mut operation = read(&row, viewer).map_err(failed)?;
            let sql = "SELECT state, COUNT(*) FROM operation_items WHERE operation = $1 GROUP BY state";
            let counts = sqlx::query_as::<_, (String, i64)>(sql).bind(&operation.id);
            for (state, count) in counts.fetch_all(self.store.pool()).await.map_err(failed)? {
                operation.counts[ItemState::named(&state).unwrap_or(ItemState::Unknown) as usize] += count as usize;
            }
            all.push(operation);
        }
        Ok(all)
    }
}

fn ago(time: Duration) -> i64 {
    now_microseconds() - time.as_micros() as i64
}

fn read(row: &AnyRow, viewer: &Viewer) -> Result<Operation, sqlx::Error> {
    let text = |column: &str| row.try_get::<String, _>(column);
    let state = OperationState::named(&text("state")?).unwrap_or(OperationState::Interrupted);
    let interrupted = || {
        text!(
            "The console that ran it has stopped, or lost its database. It does not resume by itself.",
            "执行它的控制台已停止，或与数据库断开。它不会自行恢复。"
        )
    };
    Ok(Operation {
        id: text("id")?,
        is_own: text("who")? == viewer.name,
        who: text("who")?,
        title: title(&text("kind")?),
        kind: text("kind")?,
        object: serde_json::from_str(&text("object")?).unwrap_or_default(),
        more_objects: row.try_get::<i64, _>("more_objects")? as usize,
        state,
        is_stopping: !text("stop")?.is_empty(),
        note: if state == OperationState::Interrupted {
            Some(interrupted())
        } else {
            serde_json::from_str(&text("note")?).ok()
        },
        started: Timestamp::from_microsecond(row.try_get("started_at")?).unwrap_or_default().to_string(),
        counts: Default::default(),
    })
}
