//! One moment's view of a workload's surroundings, copied out of the row cache so that no rule runs under its lock.

use std::collections::HashSet;
use std::sync::Arc;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::cache::analysis::Outcome;
use kubridge_model::features::problems::diagnosis::Diagnosis;
use kubridge_model::features::problems::facts::{EventFacts, PodFacts};
use kubridge_model::features::problems::report::Report;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::pod::RolloutPod;
use kubridge_model::features::rollouts::snapshot::{RolloutProblem, RolloutSnapshot};
use kubridge_model::kube::placement::NodeFacts;
use kubridge_model::kube::views::{Object, RollingWorkload};
use kubridge_model::list::Freshness;
use serde_json::Value;

use crate::cache::{CachedRow, RowStore};
use crate::live::{Objects, RowSource};

/// `items` is `None` unless all of them are known, though perhaps from a while ago.
pub struct MaybeListed<T> {
    pub items: Option<Vec<T>>,
    pub freshness: Freshness,
}

impl<T> MaybeListed<T> {
    fn new(freshness: Freshness, items: impl FnOnce() -> Vec<T>) -> Self {
        Self { items: matches!(freshness, Freshness::Live | Freshness::Stale { .. }).then(items), freshness }
    }

    fn cached(source: Option<&RowSource>, pick: impl FnOnce(&RowStore) -> Vec<T>) -> Self {
        match source.map(|source| &source.0) {
            Some(Ok(rows)) => rows.read(|store| Self::new(store.freshness.clone(), || pick(store))),
            Some(Err(error)) => Self::new(Freshness::Failed(error.clone()), Vec::new),
            None => Self::new(Freshness::Syncing(0), Vec::new),
        }
    }
}

pub struct Nodes(pub MaybeListed<Arc<CachedRow>>);

impl Nodes {
    pub fn read(source: Option<&RowSource>) -> Self {
        Self(MaybeListed::cached(source, |store| store.entries().cloned().collect()))
    }

    pub fn all(&self) -> Option<Vec<&NodeFacts>> {
        Some(self.0.items.as_ref()?.iter().filter_map(|entry| entry.facts()).collect())
    }
}

pub struct RelatedObjects {
    pub workload: WorkloadKind,
    pub revisions: MaybeListed<Arc<Value>>,
    pub pods: MaybeListed<RolloutPod>,
    /// About the workload itself.
    pub events: MaybeListed<EventFacts>,
    pub problems: Vec<RolloutProblem>,
}

impl RelatedObjects {
    pub fn read(
        cluster: &str,
        workload: WorkloadKind,
        object: &Value,
        revisions: &Objects,
        pods: Option<&RowSource>,
        events: Option<&RowSource>,
        diagnosed: Option<&Outcome<Report>>,
    ) -> Self {
        let report = diagnosed.map(|outcome| &*outcome.report);
        let uid = Object::of(object).metadata().uid();
        let owners = revisions.items.iter().map(|revision| Object::of(revision).metadata().uid()).chain([uid]);
        let pods = MaybeListed::cached(pods, |store| {
            owners.flat_map(|owner| store.owned_by(owner)).filter_map(|entry| pod(workload, entry, report)).collect()
        });
        let events = MaybeListed::cached(events, |store| {
            store.owned_by(uid).filter_map(|entry| entry.facts().cloned()).collect()
        });
        let own: HashSet<_> =
            pods.items.iter().flatten().filter(|pod| pod.verdict.is_some()).map(|pod| pod.uid.as_str()).collect();
        let is_unlisted = diagnosed.is_some_and(|outcome| outcome.has_failed(workload.resource()));
        let is_own = |diagnosis: &&Diagnosis| {
            diagnosis.affects(uid) || (is_unlisted && diagnosis.affected.iter().any(|row| own.contains(&*row.uid)))
        };
        let problems = report
            .iter()
            .flat_map(|report| &report.diagnoses)
            .map(AsRef::as_ref)
            .filter(is_own)
            .filter_map(|diagnosis| RolloutProblem::of(cluster, diagnosis));
        let refusal =
            is_unlisted.then(|| RolloutProblem::refusal(workload, object, events.items.as_deref().unwrap_or_default()));
        let problems = refusal.flatten().into_iter().chain(problems).collect();
        Self {
            workload,
            revisions: MaybeListed::new(revisions.freshness.clone(), || revisions.items.clone()),
            pods,
            events,
            problems,
        }
    }

    pub fn snapshot<'a>(&'a self, place: &'a ObjectRef, object: &'a Value) -> RolloutSnapshot<'a> {
        let snapshot = RolloutSnapshot::new(self.workload, place, RollingWorkload::of(object))
            .with_revisions(self.revisions.items.as_ref().map(|all| all.iter().map(Arc::as_ref)))
            .with_pods(self.pods.items.as_ref());
        RolloutSnapshot {
            events: self.events.items.as_ref().map(|all| all.iter().collect()),
            problems: &self.problems,
            ..snapshot
        }
    }
}

fn pod(workload: WorkloadKind, entry: &CachedRow, report: Option<&Report>) -> Option<RolloutPod> {
    let state: &PodFacts = entry.facts()?;
    Some(RolloutPod {
        name: entry.name.to_string(),
        uid: entry.uid.to_string(),
        owner: entry.owner.as_deref()?.to_owned(),
        node: entry.node.as_deref().or(state.intended_node.as_deref()).unwrap_or_default().to_owned(),
        hash: entry.label(workload.revision_label()).unwrap_or_default().to_owned(),
        deleting: entry.is_deleting(),
        state: state.clone(),
        verdict: report
            .and_then(|report| report.verdicts.get(&entry.uid))
            .filter(|verdict| verdict.problem.is_some())
            .cloned(),
    })
}
