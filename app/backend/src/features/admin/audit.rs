//! Reading the audit log, and dropping what is older than its retention.

use jiff::Timestamp;
use kubridge_model::base::audit::storable;
use kubridge_model::base::audit::{AuditResult, DEFAULT_RETENTION_DAYS};
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::paging::clamp_page;
use kubridge_model::base::text::Label;
use kubridge_model::features::admin::audit;
use kubridge_model::features::admin::audit::{AuditPage, AuditRecord, AuditSearch, PAGE_SIZE, labels};
use kubridge_model::kinds::audit_labels;
use kubridge_model::text;
use sqlx::any::AnyArguments;
use sqlx::{Arguments, AssertSqlSafe};

use crate::store::audit::{AuditEntry, retention};
use crate::{Console, Principal, store};

const MAX_WORDS: usize = 16;
const MAX_SEARCH_CHARACTERS: usize = 1000;
const MICROSECONDS: i64 = 1_000_000;

type Row = (i64, String, String, String, String, String, String, String);

pub async fn search(console: &Console, who: &Principal, search: &AuditSearch) -> Result<AuditPage, Error> {
    who.require_administrator()?;
    let pool = console.store().pool();
    let (condition, arguments) = filter(search)?;
    let sql = AssertSqlSafe(format!("SELECT COUNT(*) FROM audit WHERE {condition}"));
    let total: i64 = sqlx::query_scalar_with(sql, arguments).fetch_one(pool).await.map_err(store::failed)?;
    let total = total as usize;
    let page = clamp_page(search.page, total, PAGE_SIZE);
    let sql = AssertSqlSafe(format!(
        "SELECT at, who, action, cluster, namespace, target, detail, outcome FROM audit WHERE {condition}
        ORDER BY at DESC, id DESC LIMIT {PAGE_SIZE} OFFSET {}",
        page * PAGE_SIZE
    ));
    let rows: Vec<Row> = sqlx::query_as_with(sql, filter(search)?.1).fetch_all(pool).await.map_err(store::failed)?;
    let retention_days = retention::days(console.store()).await?;
    Ok(AuditPage { records: rows.into_iter().map(record).collect(), total, page, retention_days })
}

pub async fn retention_days(console: &Console, who: &Principal) -> Result<u32, Error> {
    who.require_administrator()?;
    retention::days(console.store()).await
}

/// Older records go at once.
pub async fn set_retention(console: &Console, who: &Principal, days: Edit<u32>) -> Result<(), Error> {
    let detail = days.clone().changed().map(|days| format!("days={days}")).unwrap_or_default();
    let work = async {
        who.require_administrator()?;
        audit::checked_retention(days.after)?;
        let merge = |current| days.merge(current).ok_or_else(|| retention_conflict(current));
        console.store().update_setting(retention::SETTING, DEFAULT_RETENTION_DAYS, merge).await
    };
    console.audited(who, AuditEntry::new("change-setting", "audit-retention").detail(&detail), work).await?;
    retention::prune(console.store()).await
}

fn retention_conflict(days: u32) -> Error {
    let message = text!(
        "The retention was changed to {days} days after you opened this, so nothing was saved. Save again to replace it.",
        "保留期限在您打开之后已被改为 {days} 天，因此未保存。再次保存将覆盖它。"
    );
    Error::new(ErrorKind::Conflict, message)
}

/// The condition holds placeholders and our own codes, and nothing that was typed.
fn filter(search: &AuditSearch) -> Result<(String, AnyArguments), Error> {
    if search.words.chars().count() > MAX_SEARCH_CHARACTERS || search.words.split_whitespace().count() > MAX_WORDS {
        return Err(Error::invalid(text!(
            "A search takes at most {MAX_WORDS} words and {MAX_SEARCH_CHARACTERS} characters.",
            "搜索内容最多包含 {MAX_WORDS} 个词、{MAX_SEARCH_CHARACTERS} 个字符。"
        )));
    }
    let (mut condition, mut arguments) = ("at >= $1 AND at < $2".to_owned(), AnyArguments::default());
    for seconds in [search.since.unwrap_or(0), search.until.unwrap_or(i64::MAX)] {
        arguments.add(seconds.saturating_mul(MICROSECONDS)).map_err(Error::internal)?;
    }
    if let Some(outcome) = search.outcome {
        arguments.add(outcome.code()).map_err(Error::internal)?;
        condition += " AND outcome = $3";
    }
    for word in search.words.to_lowercase().split_whitespace() {
        let literal = storable(word, usize::MAX).replace('!', "!!").replace('%', "!%").replace('_', "!_");
        arguments.add(format!("%{literal}%")).map_err(Error::internal)?;
        condition += &format!(" AND (words LIKE ${} ESCAPE '!'{})", arguments.len(), labelled(word));
    }
    Ok((condition, arguments))
}

/// The alternatives for records whose user, action or result is shown with `word`, in either language.
fn labelled(word: &str) -> String {
    let shows = |Label(en, zh): Label| en.to_lowercase().contains(word) || zh.contains(word);
    let owner = shows(labels::OWNER).then_some(("who", ""));
    let actions = audit_labels().filter(|(_, label)| shows(*label)).map(|(code, _)| ("action", code));
    let outcomes = AuditResult::ALL.into_iter().filter(|outcome| shows(labels::outcome(*outcome)));
    let matches = owner.into_iter().chain(actions).chain(outcomes.map(|outcome| ("outcome", outcome.code())));
    matches.map(|(column, code)| format!(" OR {column} = '{code}'")).collect()
}

fn record((at, who, action, cluster, namespace, target, detail, outcome): Row) -> AuditRecord {
    let time = format!("{:.3}", Timestamp::from_microsecond(at).unwrap_or_default());
    let outcome = AuditResult::named(&outcome).unwrap_or(AuditResult::Unknown);
    AuditRecord { time, who, action, cluster, namespace, target, detail, outcome }
}
