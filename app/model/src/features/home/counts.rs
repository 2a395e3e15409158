//! What the home page makes of the rows of a cluster.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use crate::base::resource;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::features::home::{HealthCounts, Overview};
use crate::features::rollouts::WorkloadKind;
use crate::kube::health::Health;
use crate::list::Freshness;
use crate::list::row::{Cell, Column};
use crate::text;

/// Each resource with its kind, in the order of the page. Events come last, and get no tile.
pub const WATCHED: [(&str, &str); 7] = [
    ("nodes", "Node"),
    ("daemonsets.apps", "DaemonSet"),
    ("deployments.apps", "Deployment"),
    ("statefulsets.apps", "StatefulSet"),
    ("jobs.batch", "Job"),
    ("pods", "Pod"),
    ("events", "Event"),
];
const SHOWN_ROWS: usize = 12;
/// A pod that is older and not ready is no longer just starting.
const STARTING_TIME: SignedDuration = SignedDuration::from_mins(5);
const NAMESPACE: Label = Label("Namespace", "名称空间");
const OBJECT: Label = Label("Object", "对象");

/// The leading rows of a section, and how many there are in all.
#[derive(Default)]
struct SectionRows {
    rows: Vec<Vec<Cell>>,
    total: usize,
}

impl SectionRows {
    fn add(&mut self, row: impl FnOnce() -> Vec<Cell>) {
        self.total += 1;
        if self.rows.len() < SHOWN_ROWS {
            self.rows.push(row());
        }
    }

    /// `gap` says why rows may be missing, and takes the place of an all-clear.
    fn section(mut self, title: Label, head: &[Label], all_clear: Text, gap: Option<Text>) -> Section {
        self.rows.truncate(SHOWN_ROWS);
        let more = self.total - self.rows.len();
        let note = match (more, gap) {
            (0, gap) => gap.or((self.total == 0).then_some(all_clear)),
            (_, gap) => {
                let Text { en, zh } = gap.unwrap_or(Text::verbatim(""));
                Some(text!("{more} more are in the lists. {en}", "列表中还有 {more} 项。{zh}"))
            }
        };
        Section { note, ..Section::table(title, head, self.rows) }
    }
}

/// A row of a list, with the list's columns.
#[derive(Clone, Copy)]
pub struct CountedRow<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub created: &'a str,
    pub deleting: bool,
    pub health: Health,
    pub node: Option<&'a str>,
    pub columns: &'a [Column],
    pub cells: &'a [Cell],
}

impl<'a> CountedRow<'a> {
    fn column(&self, id: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.id == id)
    }

    fn cell(&self, column: &str) -> &'a Cell {
        self.column(column).and_then(|index| self.cells.get(index)).unwrap_or(&Cell::Empty)
    }
}

/// Takes in the [`WATCHED`] resources in their order, one namespace at a time.
#[derive(Default)]
pub struct OverviewBuilder {
    /// A pod that was created before this has had its [`STARTING_TIME`]. Times in UTC compare as text.
    overdue: String,
    counts: BTreeMap<&'static str, BTreeMap<Health, usize>>,
    freshness: BTreeMap<String, Vec<Freshness>>,
    failing: SectionRows,
    doubtful: SectionRows,
    rolling: SectionRows,
    warnings: SectionRows,
}

impl OverviewBuilder {
    pub fn new(now: Timestamp) -> Self {
        Self { overdue: format!("{:.0}", now - STARTING_TIME), ..Self::default() }
    }

    pub fn add_freshness(&mut self, resource: &str, freshness: Freshness) {
        self.freshness.entry(resource.to_owned()).or_default().push(freshness);
    }

    pub fn add_rows<'a>(&mut self, resource: &str, rows: impl Iterator<Item = CountedRow<'a>>) {
        let Some((resource, kind)) = WATCHED.into_iter().find(|(watched, _)| *watched == resource) else { return };
        if resource == "events" {
            return gather_warnings(rows, &mut self.warnings);
        }
        let counts = self.counts.entry(resource).or_default();
        for entry in rows {
            *counts.entry(entry.health).or_default() += 1;
            let row = || finding(resource, kind, entry);
            match entry.health {
                Health::Failing => self.failing.add(row),
                Health::Warning => self.doubtful.add(row),
                Health::Converging if kind == "Pod" && !entry.deleting && *entry.created < *self.overdue => {
                    self.doubtful.add(row)
                }
                _ => {}
            }
            if *entry.cell("rollout") != Cell::Empty {
                self.rolling.add(row);
            }
        }
    }

    /// `title` names a resource.
    pub fn overview(self, title: fn(&str) -> Text) -> Overview {
        let Self { mut counts, mut freshness, failing: mut unwell, doubtful, rolling, mut warnings, .. } = self;
        let tally = |(resource, _)| {
            let freshness = freshness.remove(resource)?.into_iter().max_by_key(doubt)?;
            let counts = counts.remove(resource).into_iter().flatten().collect();
            Some(HealthCounts { resource: str::to_owned(resource), counts, freshness })
        };
        let tallies: Vec<_> = WATCHED.into_iter().filter_map(tally).collect();
        unwell.total += doubtful.total;
        unwell.rows.extend(doubtful.rows);
        warnings.rows.sort_by_key(|row| Reverse(row.last().cloned()));

        let head = [OBJECT, NAMESPACE, Label("State", "状态"), Label("Details", "详情")];
        let event_head =
            [OBJECT, NAMESPACE, Label("Reason", "原因"), Label("Message", "消息"), Label("Last seen", "最近发生")];
        let unwell_gap = gap(&tallies, title, |resource| resource != "events");
        let rolling_gap = gap(&tallies, title, |resource| WorkloadKind::of(resource).is_some());
        let warnings_gap = gap(&tallies, title, |resource| resource == "events");
        let all_well = text!("Nothing is failing.", "没有异常的对象。");
        let all_done = text!("No rollout is under way.", "没有正在进行的发布。");
        let all_quiet = text!("No recent warnings.", "最近没有警告。");
        let sections = vec![
            unwell.section(Label("Needs attention", "需要关注"), &head, all_well, unwell_gap),
            rolling.section(Label("Rolling out", "正在发布"), &head, all_done, rolling_gap),
            warnings.section(Label("Recent warnings", "最近的警告"), &event_head, all_quiet, warnings_gap),
        ];
        Overview { tallies, sections }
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
    let titles = unread.map(|tally| title(&tally.resource));
    let (en, zh): (Vec<_>, Vec<_>) = titles.map(|title| (title.en, title.zh)).unzip();
    let (en, zh) = (en.join(", "), zh.join("、"));
    if !en.is_empty() {
        return Some(text!("This leaves out what could not be read: {en}.", "未包含无法读取的内容：{zh}。"));
    }
    let syncing = tallies.iter().any(|tally| matches!(tally.freshness, Freshness::Syncing(_)));
    syncing.then(|| text!("Still reading the cluster…", "仍在读取集群…"))
}

fn finding(resource: &str, kind: &str, entry: CountedRow) -> Vec<Cell> {
    let cell = |column| entry.cell(column).clone();
    let details = match (kind, cell("ready"), cell("restarts"), cell("failed")) {
        ("DaemonSet", Cell::Ratio(_, _, 0), ..) => Cell::words(text!("It matches no node", "没有匹配的节点")),
        ("Pod", Cell::Ratio(_, ready, total), ..) if entry.health == Health::Converging => {
            Cell::words(text!("{ready} of {total} containers ready", "{ready}/{total} 个容器就绪"))
        }
        ("Pod", _, Cell::Count(count @ 1.., _), _) => Cell::words(text!("Restarts: {count}", "已重启 {count} 次")),
        ("Pod", ..) => entry.node.map_or(Cell::Empty, |node| Cell::words(text!("On {node}", "位于 {node}"))),
        ("Job", .., Cell::Number(count @ 1..)) => Cell::words(text!("Failed pods: {count}", "已失败 {count} 次")),
        _ => cell("rollout"),
    };
    let object = Cell::object(resource::split(resource).1, kind, entry.namespace, entry.name);
    let state = cell(if entry.column("status").is_some() { "status" } else { "ready" });
    vec![object, Cell::text(entry.namespace), state, details]
}

/// Adds the newest of one namespace; those of all namespaces are sorted afterwards.
fn gather_warnings<'a>(rows: impl Iterator<Item = CountedRow<'a>>, found: &mut SectionRows) {
    let mut warnings: Vec<_> = rows.filter(|entry| entry.health == Health::Warning).collect();
    found.total += warnings.len();
    warnings.sort_by_cached_key(|entry| Reverse(entry.cell("last-seen")));
    found.rows.extend(warnings.into_iter().take(SHOWN_ROWS).map(|entry| {
        let [object, reason, message, seen] =
            ["object", "reason", "message", "last-seen"].map(|column| entry.cell(column).clone());
        vec![object, Cell::text(entry.namespace), reason, message, seen]
    }));
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::kinds::{self, ColumnSpec};
    use crate::kube::views::Object;

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;

    /// How many are failing, doubtful and rolling out.
    fn totals(resource: &str, objects: Vec<Value>) -> [usize; 3] {
        let (table, mut census) = (kinds::kind(resource).table.unwrap(), OverviewBuilder::new(NOW));
        let columns: Vec<_> = table.columns.iter().map(ColumnSpec::column).collect();
        for object in &objects {
            let (metadata, summary) = (Object::of(object).metadata(), (table.summarize)(object));
            let row = CountedRow {
                namespace: "",
                name: metadata.name(),
                created: metadata.creation_timestamp(),
                deleting: false,
                health: summary.health,
                node: None,
                columns: &columns,
                cells: &summary.cells,
            };
            census.add_rows(resource, [row].into_iter());
        }
        [census.failing, census.doubtful, census.rolling].map(|found| found.total)
    }

    #[test]
    fn a_pod_that_is_still_not_ready_after_its_starting_time_needs_attention() {
        let pod = |name: &str, age: SignedDuration| {
            let metadata = json!({"name": name, "creationTimestamp": format!("{:.0}", NOW - age)});
            json!({"metadata": metadata, "spec": {"containers": [{}]}, "status": {"phase": "Running"}})
        };
        let pods = vec![pod("new", SignedDuration::ZERO), pod("old", STARTING_TIME * 2)];
        assert_eq!(totals("pods", pods), [0, 1, 0]);
    }

    #[test]
    fn a_rollout_without_a_ready_pod_is_both_failing_and_rolling_out() {
        assert_eq!(totals("deployments.apps", vec![json!({"spec": {"replicas": 2}})]), [1, 0, 1]);
    }
}
