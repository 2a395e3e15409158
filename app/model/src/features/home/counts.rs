//! What the home page makes of the rows of a cluster, beside its problems.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::error::Error;
use crate::base::resource::{self, ApiResource};
use crate::base::text::{Label, Text};
use crate::cache::analysis::{Analysis, Outcome, Scope};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::Snapshot;
use crate::cache::verdicts::Verdicts;
use crate::detail::Section;
use crate::features::home::{HealthCounts, Overview};
use crate::features::rollouts::WorkloadKind;
use crate::kube::health::Health;
use crate::kube::resources::{DAEMON_SETS, DEPLOYMENTS, EVENTS, JOBS, NODES, PODS, STATEFUL_SETS};
use crate::list::Freshness;
use crate::list::row::Cell;
use crate::text;

/// In the order of the page. Events come last, and get no tile.
const WATCHED: [&str; 7] = [NODES, DAEMON_SETS, DEPLOYMENTS, STATEFUL_SETS, JOBS, PODS, EVENTS];
const SHOWN_ROWS: usize = 12;
const NAMESPACE: Label = Label("Namespace", "名称空间");
const OBJECT: Label = Label("Object", "对象");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Count(pub Scope);

/// The leading rows of a section, and how many there are in all.
#[derive(Clone, Default, PartialEq)]
struct SectionRows {
    rows: Vec<Vec<Cell>>,
    total: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Counts {
    /// By each row's own health.
    healths: BTreeMap<(&'static str, Health), usize>,
    rolling: SectionRows,
    warnings: SectionRows,
}

impl Analysis for Count {
    type Memo = ();
    type Part = Counts;
    type Report = Counts;

    const PACE: Duration = Duration::from_millis(500);

    fn scope(&self) -> &Scope {
        &self.0
    }

    fn is_subject(&self, served: &ApiResource) -> bool {
        WATCHED.contains(&served.resource.as_str())
    }

    fn is_change(before: &CachedRow, after: &CachedRow) -> bool {
        before.health != after.health || (!before.is(PODS) && before.cells != after.cells)
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> Counts {
        let mut counts = Counts::default();
        for rows in snapshot.subjects(namespace) {
            let Some(resource) = WATCHED.into_iter().find(|resource| rows[0].is(resource)) else { continue };
            let cell_of = |column| {
                let index = snapshot.column(resource, column);
                move |row: &CachedRow| index.and_then(|index| row.cells.get(index)).cloned().unwrap_or_default()
            };
            if resource == EVENTS {
                let [object, reason, message, seen] = ["object", "reason", "message", "last-seen"].map(cell_of);
                let mut warnings: Vec<_> = rows
                    .iter()
                    .filter(|row| row.health == Health::Warning)
                    .map(|row| (Reverse(seen(row)), row))
                    .collect();
                counts.warnings.total = warnings.len();
                warnings.sort_by(|(one, _), (other, _)| one.cmp(other));
                let line = |(_, row): &(_, &std::sync::Arc<CachedRow>)| {
                    vec![object(row), Cell::text(namespace), reason(row), message(row), seen(row)]
                };
                counts.warnings.rows = warnings.iter().take(SHOWN_ROWS).map(line).collect();
                continue;
            }
            let ([ready, rollout], kind) =
                (["ready", "rollout"].map(cell_of), snapshot.resource(resource).map_or("", |served| &served.kind));
            for row in rows.iter() {
                *counts.healths.entry((resource, row.health)).or_default() += 1;
                if WorkloadKind::of(resource).is_some() && rollout(row) != Cell::Empty {
                    // Its health is told once, among the problems.
                    let ready = if let Cell::Ratio(_, ready, desired) = ready(row) {
                        Cell::Ratio(Health::Neutral, ready, desired)
                    } else {
                        Cell::Empty
                    };
                    let line = || {
                        vec![
                            Cell::object(resource::split(resource).1, kind, namespace, &row.name),
                            Cell::text(namespace),
                            ready,
                            rollout(row),
                        ]
                    };
                    counts.rolling.rows.extend((counts.rolling.total < SHOWN_ROWS).then(line));
                    counts.rolling.total += 1;
                }
            }
        }
        counts
    }

    fn report(&self, parts: &[&Counts]) -> Counts {
        sum(parts)
    }
}

fn sum(parts: &[&Counts]) -> Counts {
    let mut healths = BTreeMap::new();
    for (key, count) in parts.iter().flat_map(|part| &part.healths) {
        *healths.entry(*key).or_default() += count;
    }
    let rolling = parts.iter().flat_map(|part| &part.rolling.rows).take(SHOWN_ROWS).cloned().collect();
    let mut warnings: Vec<_> = parts.iter().flat_map(|part| &part.warnings.rows).collect();
    warnings.sort_by_key(|row| Reverse(row.last()));
    Counts {
        healths,
        rolling: SectionRows { rows: rolling, total: parts.iter().map(|part| part.rolling.total).sum() },
        warnings: SectionRows {
            rows: warnings.into_iter().take(SHOWN_ROWS).cloned().collect(),
            total: parts.iter().map(|part| part.warnings.total).sum(),
        },
    }
}

/// One scope's share of the page.
pub struct Share<'a> {
    pub scope: &'a Scope,
    pub counts: Option<&'a Result<Outcome<Counts>, Error>>,
    pub verdicts: Option<&'a Verdicts>,
}

/// `title` names a resource.
pub fn overview(shares: &[Share], title: fn(&str) -> Text) -> Overview {
    let all = sum(&shares.iter().filter_map(|share| Some(&*share.counts?.as_ref().ok()?.report)).collect::<Vec<_>>());
    let tally = |resource: &'static str| {
        let covers = |share: &&Share| {
            *share.scope == Scope::Everything || (*share.scope == Scope::ClusterObjects) == (resource == NODES)
        };
        let freshness = shares.iter().filter(covers).map(|share| share.freshness(resource)).max_by_key(doubt)?;
        let own = all.healths.iter().filter(|((counted, _), _)| *counted == resource);
        let mut counts: BTreeMap<_, _> = own.map(|((_, health), count)| (*health, *count)).collect();
        for share in shares.iter().filter(covers) {
            let Some(verdicts) = share.verdicts else { continue };
            for (row, verdict) in
                verdicts.overruled(resource).iter().filter_map(|row| Some((row, verdicts.get(&row.uid)?)))
            {
                // The verdicts can be a moment ahead of the counts.
                if let Some(count @ 1..) = counts.get_mut(&row.health) {
                    *count -= 1;
                    *counts.entry(verdict.health).or_default() += 1;
                }
            }
        }
        Some(HealthCounts {
            resource: resource.to_owned(),
            counts: counts.into_iter().filter(|(_, count)| *count > 0).collect(),
            freshness,
        })
    };
    let tallies: Vec<_> = WATCHED.into_iter().filter_map(tally).collect();
    let head = [OBJECT, NAMESPACE, Label("Ready", "就绪"), Label("Progress", "进度")];
    let event_head =
        [OBJECT, NAMESPACE, Label("Reason", "原因"), Label("Message", "消息"), Label("Last seen", "最近发生")];
    let rolling_gap = gap(&tallies, title, |resource| WorkloadKind::of(resource).is_some());
    let warnings_gap = gap(&tallies, title, |resource| resource == EVENTS);
    let all_done = text!("No rollout is under way.", "没有正在进行的发布。");
    let all_quiet = text!("No recent warnings.", "最近没有警告。");
    let sections = vec![
        all.rolling.section(Label("Rolling out", "正在发布"), &head, all_done, rolling_gap),
        all.warnings.section(Label("Recent warnings", "最近的警告"), &event_head, all_quiet, warnings_gap),
    ];
    Overview { tallies, sections }
}

impl Share<'_> {
    fn freshness(&self, resource: &str) -> Freshness {
        match self.counts {
            None => Freshness::Syncing(0),
            Some(Err(error)) => Freshness::Failed(error.clone()),
            Some(Ok(outcome)) => outcome
                .gaps
                .iter()
                .find(|gap| gap.resource == resource || gap.resource.is_empty())
                .map_or(Freshness::Live, |gap| gap.freshness.clone()),
        }
    }
}

impl SectionRows {
    /// `gap` says why rows may be missing, and takes the place of an all-clear.
    fn section(self, title: Label, head: &[Label], all_clear: Text, gap: Option<Text>) -> Section {
        let note = match self.total - self.rows.len() {
            0 => gap.or((self.total == 0).then_some(all_clear)),
            more => Some(text!("{more} more are in the lists.", "列表中还有 {more} 项。").then(gap)),
        };
        Section { note, ..Section::table(title, head, self.rows) }
    }
}

fn doubt(freshness: &Freshness) -> u8 {
    match freshness {
        Freshness::Live => 0,
        Freshness::Stale { .. } => 1,
        Freshness::Syncing(_) => 2,
        Freshness::Failed(_) => 3,
    }
}

/// Names the resources that are not wholly known.
fn gap(tallies: &[HealthCounts], title: fn(&str) -> Text, counts: fn(&str) -> bool) -> Option<Text> {
    let tallies: Vec<_> = tallies.iter().filter(|tally| counts(&tally.resource)).collect();
    let unread = tallies.iter().filter(|tally| matches!(tally.freshness, Freshness::Failed(_)));
    let Text { en, zh } = Text::list(unread.map(|tally| title(&tally.resource)));
    if !en.is_empty() {
        return Some(text!("This leaves out what could not be read: {en}.", "未包含无法读取的内容：{zh}。"));
    }
    let syncing = tallies.iter().any(|tally| matches!(tally.freshness, Freshness::Syncing(_)));
    syncing.then(|| text!("Still reading the cluster…", "仍在读取集群…"))
}
