//! One moment's view of a workload's surroundings, copied out of the row cache so that no rule runs under its lock.

use std::sync::Arc;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::facts::{EventFacts, RolloutPod};
use kubridge_model::features::rollouts::placement::NodeFacts;
use kubridge_model::features::rollouts::snapshot::RolloutSnapshot;
use kubridge_model::kinds::facts::Facts;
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
        let entries = self.0.items.as_ref()?.iter();
        Some(
            entries
                .filter_map(|entry| if let Facts::Node(node) = &entry.facts { Some(&**node) } else { None })
                .collect(),
        )
    }
}

pub struct RelatedObjects {
    pub workload: WorkloadKind,
    pub revisions: MaybeListed<Arc<Value>>,
    pub pods: MaybeListed<RolloutPod>,
    /// About the workload, and about those of its pods that are not ready.
    pub events: MaybeListed<EventFacts>,
}

impl RelatedObjects {
    pub fn read(
        workload: WorkloadKind,
        object: &Value,
        revisions: &Objects,
        pods: Option<&RowSource>,
        events: Option<&RowSource>,
    ) -> Self {
        let uid = Object::of(object).metadata().uid();
        let owners = revisions.items.iter().map(|revision| Object::of(revision).metadata().uid()).chain([uid]);
        let pods = MaybeListed::cached(pods, |store| {
            owners.flat_map(|owner| store.owned_by(owner)).filter_map(|entry| pod(workload, entry)).collect()
        });
        let unready = pods.items.iter().flatten().filter(|pod| !pod.ready()).map(|pod| pod.uid.as_str());
        let events = MaybeListed::cached(events, |store| {
            let entries = unready.chain([uid]).flat_map(|about| store.owned_by(about));
            entries
                .filter_map(|entry| if let Facts::Event(event) = &entry.facts { Some((**event).clone()) } else { None })
                .collect()
        });
        Self {
            workload,
            revisions: MaybeListed::new(revisions.freshness.clone(), || revisions.items.clone()),
            pods,
            events,
        }
    }

    pub fn snapshot<'a>(&'a self, place: &'a ObjectRef, object: &'a Value) -> RolloutSnapshot<'a> {
        let mut snapshot = RolloutSnapshot::new(self.workload, place, RollingWorkload::of(object))
            .with_revisions(self.revisions.items.as_ref().map(|all| all.iter().map(Arc::as_ref)))
            .with_pods(self.pods.items.as_ref());
        if let Some(events) = &self.events.items {
            let (own, warnings) = events.iter().partition(|event| event.about == Object::of(object).metadata().uid());
            (snapshot.events, snapshot.warnings) = (Some(own), warnings);
        }
        snapshot
    }
}

fn pod(workload: WorkloadKind, entry: &CachedRow) -> Option<RolloutPod> {
    let Facts::Pod(state) = &entry.facts else { return None };
    Some(RolloutPod {
        name: entry.name.to_string(),
        uid: entry.uid.to_string(),
        owner: entry.owner.as_deref()?.to_owned(),
        node: entry.node.as_deref().or(state.intended_node.as_deref()).unwrap_or_default().to_owned(),
        hash: entry.label(workload.revision_label()).unwrap_or_default().to_owned(),
        deleting: entry.deleting,
        state: (**state).clone(),
    })
}
