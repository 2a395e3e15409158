//! What the rules of one namespace share: its rows, who owns whom, and the clock.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::code::Code;
use super::diagnosis::Diagnosis;
use super::facts::{EventFacts, KeptJson, PodFacts, PodSpecFacts, WorkloadFacts};
use super::remedy::Remedy;
use crate::base::nearest::nearest;
use crate::base::resource::{self, ObjectRef, Target};
use crate::base::text::{Label, Text, some_of};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::{Rows, Snapshot};
use crate::kube::pod_template;
use crate::kube::resources::{EVENTS, PODS, VOLUME_CLAIMS, WORKLOADS};
use crate::kube::views::NonEmpty;
use crate::list::row::Cell;
use crate::text;

pub type Row = Arc<CachedRow>;

/// A pod, its ReplicaSet and its Deployment are three. Owner references can form a circle.
const MAX_OWNERS: usize = 4;
/// How many names are compared in one namespace, in search of those that were meant.
const MAX_COMPARISONS: usize = 100_000;

type PodIndex = OnceCell<HashMap<Box<str>, Vec<Row>>>;

pub struct Context<'a> {
    pub snapshot: &'a dyn Snapshot,
    /// Empty for the objects that have none.
    pub namespace: &'a str,
    workloads: OnceCell<HashMap<Box<str>, Row>>,
    living_pods: OnceCell<Option<Vec<Row>>>,
    pods_by_top: PodIndex,
    pods_by_claim: PodIndex,
    comparisons: std::cell::Cell<usize>,
    parsed: RefCell<HashMap<KeptJson, Rc<Value>>>,
    suggestions: RefCell<HashMap<[String; 3], Text>>,
}

/// Whether an object of some name exists.
pub enum Lookup {
    Found(Row),
    /// With the name that was probably meant, or with nothing.
    Absent(Text),
    Unreadable,
}

impl<'a> Context<'a> {
    pub fn new(snapshot: &'a dyn Snapshot, namespace: &'a str) -> Self {
        let (workloads, living_pods, pods_by_top, pods_by_claim, comparisons, parsed, suggestions) = Default::default();
        Self {
            snapshot,
            namespace,
            workloads,
            living_pods,
            pods_by_top,
            pods_by_claim,
            comparisons,
            parsed,
            suggestions,
        }
    }

    /// Of this namespace, unless the resource has none. `None` if they cannot be read.
    pub fn list(&self, resource: &str) -> Option<Rows> {
        self.snapshot.list(resource, Some(self.namespace)).ok()
    }

    /// The same, for a rule that has nothing to say without them.
    pub fn each(&self, resource: &str) -> Rows {
        self.list(resource).unwrap_or_default()
    }

    pub fn find(&self, resource: &str, name: &str) -> Lookup {
        self.find_in(resource, "", name)
    }

    /// An empty `namespace` stands for this one.
    pub fn find_in(&self, resource: &str, namespace: &str, name: &str) -> Lookup {
        let namespace = namespace.non_empty().unwrap_or(self.namespace);
        let Ok(rows) = self.snapshot.list(resource, Some(namespace)) else { return Lookup::Unreadable };
        rows.named(name).cloned().map(Lookup::Found).unwrap_or_else(|| {
            let mut known = self.suggestions.borrow_mut();
            let entry = known.entry([resource, namespace, name].map(str::to_owned));
            let names = || rows.names().take(if self.may_compare(rows.len()) { usize::MAX } else { 0 });
            Lookup::Absent(entry.or_insert_with(|| suggest(name, names())).clone())
        })
    }

    /// Whether a search for the nearest of so many is still within the namespace's budget.
    fn may_compare(&self, count: usize) -> bool {
        self.comparisons.replace(self.comparisons.get().saturating_add(count)) < MAX_COMPARISONS
    }

    /// Whether so many seconds have passed since then. If not, the rules run again when they have.
    pub fn has_lasted(&self, since: i64, seconds: i64) -> bool {
        self.snapshot.has_come(since.saturating_add(seconds))
    }

    pub fn parse(&self, kept: &KeptJson) -> Rc<Value> {
        self.parsed.borrow_mut().entry(kept.clone()).or_insert_with(|| Rc::new(kept.parse())).clone()
    }

    /// A row's object, for a kind that is kept as JSON.
    pub fn object(&self, row: &CachedRow) -> Rc<Value> {
        row.facts().map(|kept| self.parse(kept)).unwrap_or_default()
    }

    /// The workloads above a row, from the nearest up.
    pub fn owners(&self, row: &CachedRow) -> Vec<Row> {
        let above = |row: &CachedRow| {
            let uid = row.owner.as_deref()?;
            let by_uid = || {
                WORKLOADS.iter().flat_map(|kind| self.each(kind).to_vec()).map(|row| (row.uid.clone(), row)).collect()
            };
            self.workloads.get_or_init(by_uid).get(uid).cloned()
        };
        std::iter::successors(above(row), |row| above(row)).take(MAX_OWNERS).collect()
    }

    /// The object that holds a row's template: its topmost workload, or itself.
    pub fn top(&self, row: &Row) -> Row {
        self.owners(row).pop().unwrap_or_else(|| row.clone())
    }

    /// A row and the workloads above it.
    pub fn lineage(&self, row: &Row) -> Vec<Row> {
        [vec![row.clone()], self.owners(row)].concat()
    }

    /// Of a fault in the template of a pod or a workload.
    pub fn diagnose(&self, code: Code, row: &Row, sentence: Text) -> Diagnosis {
        Diagnosis::new(code, &self.top(row), sentence).affecting(self.lineage(row))
    }

    /// The latest first. Without the right to read them there are none.
    pub fn events(&self, row: &CachedRow) -> Vec<EventFacts> {
        let rows = self.snapshot.owned_by(EVENTS, &row.namespace, &row.uid).unwrap_or_default();
        let mut events: Vec<EventFacts> = rows.with().map(|(_, event): (_, &EventFacts)| event.clone()).collect();
        events.sort_by(|one, other| (&other.last, other.written).cmp(&(&one.last, one.written)));
        events
    }

    pub fn place(&self, row: &CachedRow) -> ObjectRef {
        row.object_ref(self.snapshot.cluster())
    }

    pub fn target(&self, row: &CachedRow) -> Target {
        row.target(self.snapshot.cluster())
    }

    pub fn kind(&self, resource: &str) -> &str {
        self.snapshot.resource(resource).map_or("", |served| &served.kind)
    }

    /// Like `Deployment web`.
    pub fn name(&self, row: &CachedRow) -> String {
        format!("{} {}", self.kind(&row.resource), row.name)
    }

    pub fn link(&self, row: &CachedRow) -> Cell {
        Cell::object(resource::split(&row.resource).1, self.kind(&row.resource), &row.namespace, &row.name)
    }

    /// `field` gives a path below the pod's spec. It is asked of the template, to which admission has added nothing.
    /// `None` for a pod by itself, whose spec cannot be edited.
    pub fn edit_template(
        &self,
        row: &Row,
        label: Label,
        field: impl FnOnce(&PodSpecFacts) -> Option<String>,
    ) -> Option<Remedy> {
        let top = self.top(row);
        let spec = pod_template::spec_path(&top.resource);
        let field = field(&top.facts::<WorkloadFacts>()?.spec)?;
        Some(Remedy::edit(&top, &format!("{spec}.{field}"), label))
    }

    pub fn edit_container(&self, row: &Row, container: &str, field: &str, label: Label) -> Option<Remedy> {
        self.edit_template(row, label, |spec| Some(format!("{}.{field}", spec.container_path(container)?)))
    }

    /// The pods that have not ended.
    pub fn living_pods(&self) -> Option<&[Row]> {
        let living =
            |pods: Rows| pods.with::<PodFacts>().filter(|(_, pod)| !pod.finished).map(|(row, _)| row.clone()).collect();
        self.living_pods.get_or_init(|| self.list(PODS).map(living)).as_deref()
    }

    /// The living pods whose [`top`](Self::top) is this workload.
    pub fn pods_of(&self, workload: &CachedRow) -> &[Row] {
        self.look_up(&self.pods_by_top, &workload.uid, |pod| {
            pod.facts::<PodFacts>().filter(|pod| !pod.finished).map(|_| self.top(pod).uid.clone()).into_iter().collect()
        })
    }

    /// Those that name a volume claim.
    pub fn users_of(&self, claim: &CachedRow) -> impl Iterator<Item = &Row> {
        self.holders_of(claim).iter().filter(|pod| pod.facts::<PodFacts>().is_some_and(|pod| !pod.finished))
    }

    /// With the pods that have ended, which keep a claim from being deleted too.
    pub fn holders_of(&self, claim: &CachedRow) -> &[Row] {
        self.look_up(&self.pods_by_claim, &claim.name, |pod| {
            pod.facts::<PodFacts>().iter().flat_map(|pod| pod.spec.names_of(VOLUME_CLAIMS)).map(Into::into).collect()
        })
    }

    fn look_up<'i>(&self, index: &'i PodIndex, key: &str, keys: impl Fn(&Row) -> Vec<Box<str>>) -> &'i [Row] {
        let index = index.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for pod in self.each(PODS).iter() {
                keys(pod).into_iter().for_each(|key| index.entry(key).or_default().push(pod.clone()));
            }
            index
        });
        index.get(key).map_or(&[], Vec::as_slice)
    }
}

/// "Did you mean", or nothing.
pub fn suggest<'n>(name: &str, names: impl Iterator<Item = &'n str>) -> Text {
    nearest(name, names).map_or_else(|| Text::verbatim(""), |near| text!("Did you mean {near}?", "是否想写 {near}？"))
}

/// The same, or else the few names that there are.
pub fn suggest_or_list<'n>(name: &str, names: impl Iterator<Item = &'n str>) -> Text {
    let names: Vec<_> = names.collect();
    let (suggestion, all) = (suggest(name, names.iter().copied()), some_of(&names));
    match (suggestion.en.is_empty(), names.is_empty()) {
        (false, _) => suggestion,
        (_, true) => text!("There are none at all.", "一个都没有。"),
        _ => text!("These exist: {all}.", "现有：{all}。"),
    }
}
