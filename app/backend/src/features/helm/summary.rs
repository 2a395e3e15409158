//! The little of a revision that its labels do not tell and that is no secret. It is kept for all who may list its Secret.

use std::collections::HashMap;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::helm::records::Record;
use kubridge_model::features::helm::{Chart, ReleaseRevision, RevisionRef};
use kubridge_model::kube::conditions::second_of;
use parking_lot::Mutex;

use super::stored::{self, Stored};
use crate::Connection;

/// Then all are forgotten.
const MAX_KEPT: usize = 10_000;
const MAX_CHARACTERS: usize = 250;
const PHRASES: [&str; 6] = [
    "Initial install underway",
    "Install complete",
    "Preparing upgrade",
    "Upgrade complete",
    "Deletion in progress (or silently failed)",
    "Uninstallation complete",
];

/// By the Secret's uid, its status and the time of its last write.
#[derive(Default)]
struct Summaries(Mutex<HashMap<Key, Result<ReleaseRevision, Error>>>);

type Key = (Box<str>, String, i64);

/// With the reason, if it holds only what the labels tell.
pub async fn of(connection: &Connection, record: &Record) -> (ReleaseRevision, Option<Error>) {
    let (number, status, row) = (record.number, record.status().to_owned(), &record.row);
    let (kept, key) = (connection.shared::<Summaries>(), (row.uid.clone(), status.clone(), row.written));
    let labelled = ReleaseRevision { number, status, updated: row.creation_time(), ..ReleaseRevision::default() };
    let known = kept.0.lock().get(&key).cloned();
    let summary = match known {
        Some(known) => known,
        None => {
            let (revision, base) =
                (RevisionRef { release: record.release(connection.cluster_id()), number }, labelled.clone());
            let read = stored::read(connection, &revision, |stored| summarize(stored, base)).await;
            if read.as_ref().err().is_none_or(|error| error.kind == ErrorKind::Invalid) {
                let mut kept = kept.0.lock();
                if kept.len() >= MAX_KEPT {
                    kept.clear();
                }
                kept.insert(key, read.clone());
            }
            read
        }
    };
    summary.map_or_else(|error| (labelled, Some(error)), |summary| (summary, None))
}

fn summarize(Stored { info, chart, tool, .. }: Stored, labelled: ReleaseRevision) -> ReleaseRevision {
    let Chart { name, version, app_version } = chart.metadata;
    let [name, version, app_version] =
        [name, version, app_version].map(|one| one.chars().take(MAX_CHARACTERS).collect());
    let is_fixed = |words: &String| {
        PHRASES.contains(&words.as_str())
            || words.strip_prefix("Rollback to ").is_some_and(|to| to.parse::<u32>().is_ok())
    };
    let deployed =
        jiff::Timestamp::from_second(second_of(&info.last_deployed)).ok().filter(|time| time.as_second() > 0);
    ReleaseRevision {
        updated: deployed.map_or(labelled.updated, |time| time.to_string()),
        chart: Some(Chart { name, version, app_version }),
        description: Some(info.description).filter(is_fixed),
        tool,
        ..labelled
    }
}
