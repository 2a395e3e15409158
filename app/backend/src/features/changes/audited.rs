//! The writes to a cluster that the audit log holds. Only the console's administrators get any.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::features::changes::authors::{AuditedWrite, SLACK_SECONDS};
use kubridge_model::kinds::audit_label;
use sqlx::AssertSqlSafe;

use crate::{Connection, Console, store};

/// The newest so many are read.
pub const MAX_RECORDS: usize = 2000;
const MICROSECONDS: i64 = 1_000_000;
/// These change no object.
const NO_WRITES: &str =
    "'open-terminal', 'close-terminal', 'test-port', 'forward-port', 'stop-forward', 'stop-operation'";

/// The newest first.
pub async fn in_namespaces(
    console: &Console,
    connection: &Connection,
    namespaces: &[String],
    since: i64,
) -> Result<Vec<AuditedWrite>, Error> {
    read(console, connection, "namespace", namespaces, since).await
}

pub async fn of_objects(
    console: &Console,
    connection: &Connection,
    objects: &[ObjectRef],
    since: i64,
) -> Result<Vec<AuditedWrite>, Error> {
    let targets =
        objects.iter().flat_map(|one| ["", "/scale"].map(|part| format!("{}/{}{part}", one.resource, one.name)));
    let mut found = read(console, connection, "target", &targets.collect::<Vec<_>>(), since).await?;
    found.retain(|record| objects.contains(&record.object));
    Ok(found)
}

/// Those whose `column` has one of the `values`, or all if there are none.
async fn read(
    console: &Console,
    connection: &Connection,
    column: &'static str,
    values: &[String],
    since: i64,
) -> Result<Vec<AuditedWrite>, Error> {
    if connection.user().is_some_and(|user| !user.administrator) {
        return Ok(Vec::new());
    }
    let places: Vec<_> = (0..values.len()).map(|index| format!("${}", index + 3)).collect();
    let narrowing = if places.is_empty() { String::new() } else { format!("AND {column} IN ({})", places.join(", ")) };
    let sql = AssertSqlSafe(format!(
        "SELECT at, who, action, namespace, target, detail FROM audit
        WHERE at >= $1 AND cluster = $2 AND outcome = 'done' AND action NOT IN ({NO_WRITES}) {narrowing}
        ORDER BY at DESC, id DESC LIMIT {MAX_RECORDS}"
    ));
    // Records bear the console's time, and changes the cluster's.
    let offset = connection.clock_offset().as_secs();
    let query = sqlx::query_as(sql)
        .bind(since.saturating_sub(offset + SLACK_SECONDS).saturating_mul(MICROSECONDS))
        .bind(connection.cluster_id());
    let query = values.iter().fold(query, |query, value| query.bind(value.replace('\0', "")));
    let rows: Vec<(i64, String, String, String, String, String)> =
        query.fetch_all(console.store().pool()).await.map_err(store::failed)?;
    let served = connection.discovery().await?.preferred();
    let record = |(at, who, action, namespace, target, detail): (i64, _, String, String, String, _)| {
        let mut parts = target.split('/');
        let (resource, name) = (parts.next()?, parts.next()?);
        let kind = served.iter().find(|one| one.resource == resource)?.kind.clone();
        let collection = connection.collection(resource, Some(namespace.as_str()).filter(|one| !one.is_empty()));
        let label = audit_label(&action).map_or_else(|| Text::verbatim(&action), Text::from);
        Some(AuditedWrite {
            label,
            at: at / MICROSECONDS + offset,
            who,
            action,
            object: collection.sibling(resource, name),
            kind,
            detail,
        })
    };
    Ok(rows.into_iter().filter_map(record).collect())
}
