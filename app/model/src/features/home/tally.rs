//! The home page, from the row cache.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use jiff::{SignedDuration, Timestamp};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource;
use kubridge_model::base::text::{Label, Text};
use kubridge_model::detail::Section;
use kubridge_model::features::home::{Overview, Tally};
use kubridge_model::features::rollouts::Workload;
use kubridge_model::kube::health::Health;
use kubridge_model::list::Freshness;
use kubridge_model::list::row::Cell;
use kubridge_model::{kinds, text};

use crate::cache::{CachedRow, RowStore};
use crate::live::{RowSource, latest};
use crate::{Connection, live};

/// Each resource with its kind, in the order of the page. Events come last, and get no tile.
const WATCHED: [(&str, &str); 7] = [
    ("nodes", "Node"),
    ("daemonsets.apps", "DaemonSet"),
    ("deployments.apps", "Deployment"),
    ("statefulsets.apps", "StatefulSet"),
    ("jobs.batch", "Job"),
    ("pods", "Pod"),
    ("events", "Event"),
];
const MAX_NAMESPACES: usize = 10;
const SHOWN_ROWS: usize = 12;
/// A pod that is older and not ready is no longer just starting.
const STARTING_TIME: SignedDuration = SignedDuration::from_mins(5);
const NAMESPACE: Label = Label("Namespace", "名称空间");
const OBJECT: Label = Label("Object", "对象");

pub fn follow(
    connection: Connection,
    namespaces: Vec<String>,
    with_nodes: bool,
) -> Result<impl Stream<Item = Result<Overview, Error>> + Send, Error> {
    if namespaces.len() > MAX_NAMESPACES {
        return Err(Error::invalid(text!(
            "The overview spans at most {MAX_NAMESPACES} namespaces. Pick fewer, or all namespaces.",
            "概览最多包含 {MAX_NAMESPACES} 个名称空间。请少选一些，或选择全部名称空间。"
        )));
    }
    let mut scopes = Vec::new();
    for (resource, _) in WATCHED.into_iter().filter(|(resource, _)| with_nodes || *resource != "nodes") {
        match namespaces.is_empty() || resource == "nodes" {
            true => scopes.push((resource, None)),
            false => scopes.extend(namespaces.iter().map(|one| (resource, Some(one.clone())))),
        }
    }
    let follow = |(resource, one): &(&str, Option<String>)| {
        live::follow_rows(connection.clone(), (*resource).into(), one.clone())
    };
    let sources = latest(scopes.iter().map(|scope| follow(scope).boxed()).collect(), RowSource::settled);
    Ok(sources.map(move |sources| {
        Ok(overview(&scopes.iter().map(|(resource, _)| *resource).zip(sources).collect::<Vec<_>>()))
    }))
}

/// The leading rows of a section, and how many there are in all.
#[derive(Default)]
struct Found {
    rows: Vec<Vec<Cell>>,
    total: usize,
}

impl Found {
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

fn overview(sources: &[(&str, Option<RowSource>)]) -> Overview {
    let [mut unwell, mut doubtful, mut rolling, mut warnings]: [Found; 4] = Default::default();
    let mut tallies = Vec::new();
    for (resource, kind) in WATCHED {
        let own: Vec<_> = sources.iter().filter(|(found, _)| *found == resource).map(|(_, one)| one.as_ref()).collect();
        if own.is_empty() {
            continue;
        }
        let mut counts = BTreeMap::<Health, usize>::new();
        for rows in own.iter().flatten().filter_map(|source| source.0.as_ref().ok()) {
            rows.read(|store| match resource {
                "events" => gather_warnings(store, &mut warnings),
                _ => {
                    store.entries().for_each(|entry| *counts.entry(entry.health).or_default() += 1);
                    gather(store, kind, [&mut unwell, &mut doubtful, &mut rolling]);
                }
            });
        }
        let states = own.iter().map(|source| source.map_or(Freshness::Syncing(0), RowSource::freshness));
        let freshness = states.max_by_key(doubt).unwrap_or(Freshness::Live);
        tallies.push(Tally { resource: resource.to_owned(), counts: counts.into_iter().collect(), freshness });
    }
    unwell.total += doubtful.total;
    unwell.rows.extend(doubtful.rows);
    warnings.rows.sort_by_key(|row| Reverse(row.last().cloned()));

    let head = [OBJECT, NAMESPACE, Label("State", "状态"), Label("Details", "详情")];
    let event_head =
        [OBJECT, NAMESPACE, Label("Reason", "原因"), Label("Message", "消息"), Label("Last seen", "最近发生")];
    let unwell_gap = gap(&tallies, |resource| resource != "events");
    let rolling_gap = gap(&tallies, |resource| Workload::of(resource).is_some());
    let warnings_gap = gap(&tallies, |resource| resource == "events");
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

fn doubt(freshness: &Freshness) -> u8 {
    match freshness {
        Freshness::Live => 0,
        Freshness::Stale { .. } => 1,
        Freshness::Syncing(_) => 2,
        Freshness::Failed(_) => 3,
    }
}

/// Names the resources that are not wholly known.
fn gap(tallies: &[Tally], counts: fn(&str) -> bool) -> Option<Text> {
    let tallies: Vec<_> = tallies.iter().filter(|tally| counts(&tally.resource)).collect();
    let unread = tallies.iter().filter(|tally| matches!(tally.freshness, Freshness::Failed(_)));
    let titles = unread.map(|tally| kinds::title(&tally.resource));
    let (en, zh): (Vec<_>, Vec<_>) = titles.map(|title| (title.en, title.zh)).unzip();
    let (en, zh) = (en.join(", "), zh.join("、"));
    if !en.is_empty() {
        return Some(text!("This leaves out what could not be read: {en}.", "未包含无法读取的内容：{zh}。"));
    }
    let syncing = tallies.iter().any(|tally| matches!(tally.freshness, Freshness::Syncing(_)));
    syncing.then(|| text!("Still reading the cluster…", "仍在读取集群…"))
}

fn cell<'a>(store: &RowStore, entry: &'a CachedRow, column: &str) -> &'a Cell {
    store.column(column).and_then(|index| entry.cells.get(index)).unwrap_or(&Cell::Empty)
}

fn gather(store: &RowStore, kind: &str, [failing, doubtful, rolling]: [&mut Found; 3]) {
    // Times in UTC compare as text.
    let overdue = format!("{:.0}", Timestamp::now() - STARTING_TIME);
    for entry in store.entries() {
        let row = || finding(store, kind, entry);
        match entry.health {
            Health::Failing => failing.add(row),
            Health::Warning => doubtful.add(row),
            Health::Converging if kind == "Pod" && !entry.deleting && *entry.created < *overdue => doubtful.add(row),
            _ => {}
        }
        if *cell(store, entry, "rollout") != Cell::Empty {
            rolling.add(row);
        }
    }
}

fn finding(store: &RowStore, kind: &str, entry: &CachedRow) -> Vec<Cell> {
    let cell = |column| cell(store, entry, column).clone();
    let details = match (kind, cell("ready"), cell("restarts"), cell("failed")) {
        ("DaemonSet", Cell::Ratio(_, _, 0), ..) => Cell::words(text!("It matches no node", "没有匹配的节点")),
        ("Pod", Cell::Ratio(_, ready, total), ..) if entry.health == Health::Converging => {
            Cell::words(text!("{ready} of {total} containers ready", "{ready}/{total} 个容器就绪"))
        }
        ("Pod", _, Cell::Count(count @ 1.., _), _) => Cell::words(text!("Restarts: {count}", "已重启 {count} 次")),
        ("Pod", ..) => entry.node.as_ref().map_or(Cell::Empty, |node| Cell::words(text!("On {node}", "位于 {node}"))),
        ("Job", .., Cell::Number(count @ 1..)) => Cell::words(text!("Failed pods: {count}", "已失败 {count} 次")),
        _ => cell("rollout"),
    };
    let object = Cell::object(resource::split(&store.collection.resource).1, kind, &entry.namespace, &entry.name);
    let state = cell(if store.column("status").is_some() { "status" } else { "ready" });
    vec![object, Cell::text(&entry.namespace), state, details]
}

/// Adds the newest of one store; those of all stores are sorted afterwards.
fn gather_warnings(store: &RowStore, found: &mut Found) {
    let mut warnings: Vec<&Arc<CachedRow>> = store.entries().filter(|entry| entry.health == Health::Warning).collect();
    found.total += warnings.len();
    warnings.sort_by_cached_key(|entry| Reverse(cell(store, entry, "last-seen")));
    found.rows.extend(warnings.into_iter().take(SHOWN_ROWS).map(|entry| {
        let [object, reason, message, seen] =
            ["object", "reason", "message", "last-seen"].map(|column| cell(store, entry, column).clone());
        vec![object, Cell::text(&entry.namespace), reason, message, seen]
    }));
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::cache::store_of;

    /// How many are failing, doubtful and rolling out.
    fn totals(resource: &str, kind: &str, objects: Vec<Value>) -> [usize; 3] {
        let mut found: [Found; 3] = Default::default();
        gather(&store_of(resource, objects), kind, found.each_mut());
        found.map(|found| found.total)
    }

    #[test]
    fn a_pod_that_is_still_not_ready_after_its_starting_time_needs_attention() {
        let pod = |name: &str, age: SignedDuration| {
            let metadata = json!({"name": name, "creationTimestamp": format!("{:.0}", Timestamp::now() - age)});
            json!({"metadata": metadata, "spec": {"containers": [{}]}, "status": {"phase": "Running"}})
        };
        let pods = vec![pod("new", SignedDuration::ZERO), pod("old", STARTING_TIME * 2)];
        assert_eq!(totals("pods", "Pod", pods), [0, 1, 0]);
    }

    #[test]
    fn a_rollout_without_a_ready_pod_is_both_failing_and_rolling_out() {
        assert_eq!(totals("deployments.apps", "Deployment", vec![json!({"spec": {"replicas": 2}})]), [1, 0, 1]);
    }
}
