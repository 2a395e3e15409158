//! Which objects have changed lately. The row cache tells only when; what changed is read for those that a page shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use arcstr::ArcStr;
use jiff::Timestamp;

use super::{ChangesQuery, DEFAULT_SINCE};
use crate::base::duration;
use crate::base::error::Error;
use crate::base::resource::ApiResource;
use crate::base::text::half_width;
use crate::cache::analysis::{Analysis, Scope};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::Snapshot;
use crate::cache::unchecked::{Source, reports};
use crate::features::helm::records::Record;
use crate::features::problems::report::is_diagnosed;
use crate::kube::resources::*;
use crate::list::search_words;
use crate::text;

/// What an operator does to these matters as much as if a person had. Other objects that have a controller are routine.
const TOLD_WHEN_OWNED: [&str; 9] =
    [CONFIG_MAPS, SECRETS, DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, CRON_JOBS, SERVICES, INGRESSES, NETWORK_POLICIES];
/// Programs keep their state in these.
const CHURN: [&str; 4] = [
    "ciliumendpoints.cilium.io",
    "ciliumidentities.cilium.io",
    "ciliumnodes.cilium.io",
    "volumeattachments.storage.k8s.io",
];
/// Every namespace is given these.
const GIVEN: [(&str, &str); 2] = [(CONFIG_MAPS, "kube-root-ca.crt"), (SERVICE_ACCOUNTS, "default")];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recent(pub Scope);

/// An object, and the second of its latest change.
#[derive(Clone, Debug, PartialEq)]
pub struct Changed {
    pub at: i64,
    pub row: Arc<CachedRow>,
}

impl Analysis for Recent {
    type Memo = ();
    type Part = Vec<Changed>;
    /// The latest first.
    type Report = Vec<Changed>;

    const PACE: Duration = Duration::from_millis(500);

    fn scope(&self) -> &Scope {
        &self.0
    }

    fn is_subject(&self, served: &ApiResource) -> bool {
        let resource = served.resource.as_str();
        (is_diagnosed(resource) || resource == CONTROLLER_REVISIONS)
            && !CHURN.contains(&resource)
            && served.supports("watch")
    }

    fn is_change(before: &CachedRow, after: &CachedRow) -> bool {
        before.written != after.written
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> Self::Part {
        let (subjects, mut revised) = (snapshot.subjects(namespace), HashMap::<&ArcStr, i64>::new());
        let rows = || subjects.iter().flat_map(|rows| rows.iter());
        for row in rows().filter(|row| row.is(REPLICA_SETS) || row.is(CONTROLLER_REVISIONS)) {
            if let Some(owner) = &row.owner {
                let latest = revised.entry(owner).or_default();
                *latest = row.written.max(row.created).max(*latest);
            }
        }
        let changed = rows().filter(|row| is_told(row)).filter_map(|row| {
            // Helm rewrites a revision's Secret whenever its status changes.
            let written = if Record::of(row).is_some() { 0 } else { row.written };
            let at = written.max(row.created).max(revised.get(&ArcStr::from(&*row.uid)).copied().unwrap_or_default());
            let is_given = GIVEN.contains(&(&row.resource, &row.name)) && written == 0;
            (!is_given).then(|| Changed { at, row: row.clone() })
        });
        changed.collect()
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        let mut all: Vec<_> = parts.iter().flat_map(|part| part.iter()).cloned().collect();
        all.sort_by_key(|one| Reverse(one.at));
        all
    }
}

fn is_told(row: &CachedRow) -> bool {
    row.owner.is_none() || TOLD_WHEN_OWNED.contains(&&*row.resource)
}

/// The part of a [`ChangesQuery`] that picks objects and times.
pub struct Filter {
    namespaces: Vec<String>,
    words: Vec<String>,
    pub since: i64,
}

impl Filter {
    pub fn new(query: &ChangesQuery, now: i64) -> Result<Self, Error> {
        Ok(Self {
            namespaces: query.namespaces.clone(),
            words: search_words(&query.search)?,
            since: since(&query.since, now)?,
        })
    }

    pub fn takes(&self, resource: &str, namespace: &str, name: &str) -> bool {
        (self.namespaces.is_empty() || self.namespaces.iter().any(|one| one == namespace))
            && self
                .words
                .iter()
                .all(|word| [resource, namespace, name].iter().any(|part| part.to_lowercase().contains(word)))
    }

    /// So many of the objects that changed last, each with its cluster.
    pub fn latest<'a>(&self, sources: &'a [Source<Vec<Changed>>], count: usize) -> Vec<(&'a str, &'a Changed)> {
        let mut found = BTreeMap::new();
        for (cluster, report) in reports(sources) {
            let within = report.iter().take_while(|one| one.at >= self.since);
            let taken = within.filter(|Changed { row, .. }| self.takes(&row.resource, &row.namespace, &row.name));
            found.extend(taken.take(count).map(|one| ((Reverse(one.at), cluster, &one.row.uid), (cluster, one))));
        }
        found.into_values().take(count).collect()
    }
}

fn since(typed: &str, now: i64) -> Result<i64, Error> {
    let narrow: String = typed.trim().chars().map(half_width).collect();
    let given = if narrow.is_empty() { DEFAULT_SINCE } else { &narrow };
    // In a URL that was typed, the plus of an offset arrives as a space.
    let time = || [given, &given.replace(' ', "+")].iter().find_map(|one| one.parse().ok()).map(Timestamp::as_second);
    duration::seconds(given).map(|length| now - length).or_else(time).ok_or_else(|| {
        Error::invalid(text!(
            "“since” takes a length of time, such as 30m, 2h or 7d, or a time such as 2026-05-01T08:00:00Z.",
            "“since” 应为时长（如 30m、2h、7d）或时间（如 2026-05-01T08:00:00Z）。"
        ))
    })
}

#[test]
fn since_is_a_length_or_a_time() {
    let now = 1_000_000;
    for (typed, before) in
        [("", 86_400), ("90s", 90), ("1h30m", 5400), (" ２h ", 7200), ("7d", 604_800), ("2 hours ago", 7200)]
    {
        assert_eq!(since(typed, now), Ok(now - before), "{typed}");
    }
    for typed in
        ["1970-01-01T01:00:00Z", "1970-01-01T09:00:00+08:00", "1970-01-01T09:00:00 08:00", "1970-01-01 01:00:00Z"]
    {
        assert_eq!(since(typed, now), Ok(3600), "{typed}");
    }
    assert!(
        ["yesterday", "5", "1970-01-01", "2 months", "99999999999999d"].iter().all(|typed| since(typed, now).is_err())
    );
}
