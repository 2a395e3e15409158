//! What is known about a workload and its surroundings: the input of every rule about its rollout.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::WorkloadKind;
use super::facts::{EventFacts, RolloutPod};
use super::history::{Revision, history};
use crate::base::natural::Natural;
use crate::base::resource::ObjectRef;
use crate::base::route::{Link, ObjectPage, Route};
use crate::base::text::Text;
use crate::kube::views::RollingWorkload;
use crate::list::Freshness;

/// A part that is `None` could not be read, which is never the same as empty.
#[derive(Debug)]
pub struct RolloutSnapshot<'a> {
    pub workload: WorkloadKind,
    pub place: &'a ObjectRef,
    pub object: RollingWorkload<'a>,
    /// Newest first.
    pub revisions: Option<Vec<Revision<'a>>>,
    /// Its own pods alone, by name.
    pub pods: Option<Vec<&'a RolloutPod>>,
    /// Those about the workload itself.
    pub events: Option<Vec<&'a EventFacts>>,
    /// Warnings about pods, its own among them.
    pub warnings: Vec<&'a EventFacts>,
}

impl<'a> RolloutSnapshot<'a> {
    pub fn new(workload: WorkloadKind, place: &'a ObjectRef, object: RollingWorkload<'a>) -> Self {
        Self { workload, place, object, revisions: None, pods: None, events: None, warnings: Vec::new() }
    }

    pub fn with_revisions(self, candidates: Option<impl IntoIterator<Item = &'a Value>>) -> Self {
        Self { revisions: candidates.map(|found| history(self.workload, self.object, found)), ..self }
    }

    /// Keeps the pods that the workload owns, whatever their labels. A Deployment owns them through its revisions,
    /// so those come first.
    pub fn with_pods(self, candidates: Option<impl IntoIterator<Item = &'a RolloutPod>>) -> Self {
        let owners: Option<Vec<&str>> = match self.workload {
            WorkloadKind::Deployment => {
                self.revisions.as_ref().map(|all| all.iter().map(|one| one.object.metadata().uid()).collect())
            }
            _ => Some(vec![self.object.metadata().uid()]),
        };
        // A ReplicaSet forgets a pod that has finished, although the pod stays until it is collected.
        let counted = |pod: &RolloutPod| !pod.state.finished || self.workload != WorkloadKind::Deployment;
        let pods = candidates.zip(owners).map(|(candidates, owners)| {
            let own = candidates.into_iter().filter(|pod| owners.contains(&pod.owner.as_str()) && counted(pod));
            let mut own: Vec<_> = own.collect();
            own.sort_by_key(|pod| Natural(&pod.name));
            own
        });
        Self { pods, ..self }
    }

    pub fn revisions(&self) -> &[Revision<'a>] {
        self.revisions.as_deref().unwrap_or_default()
    }

    pub fn pods(&self) -> &[&'a RolloutPod] {
        self.pods.as_deref().unwrap_or_default()
    }

    pub fn events(&self) -> &[&'a EventFacts] {
        self.events.as_deref().unwrap_or_default()
    }

    pub fn current(&self) -> Option<&Revision<'a>> {
        self.revisions().iter().find(|revision| revision.current)
    }

    /// Whether a revision is known to have had another number before.
    pub fn was_restored(&self, revision: &Revision) -> bool {
        let overtaken = |other: &Revision| other.number < revision.number && other.created() > revision.created();
        !revision.earlier_numbers().is_empty() || self.revisions().iter().any(overtaken)
    }

    pub fn revision_of(&self, pod: &RolloutPod) -> Option<&Revision<'a>> {
        self.revisions().iter().find(|revision| revision.hash() == pod.hash)
    }

    /// Whether the pod has the present template; `None` without the revisions.
    pub fn is_updated(&self, pod: &RolloutPod) -> Option<bool> {
        self.revisions.is_some().then(|| self.revision_of(pod).is_some_and(|revision| revision.current))
    }

    /// A link to a page of an object in the workload's namespace.
    pub fn link(&self, label: Text, resource: &str, name: &str, page: ObjectPage) -> Link {
        Link { label, path: Route::Object(self.place.sibling(resource, name), page).path() }
    }

    pub fn named_link(&self, resource: &str, name: &str) -> Link {
        self.link(Text::verbatim(name), resource, name, ObjectPage::Detail)
    }
}

/// A part of a snapshot that is not live.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissingData {
    /// What the page cannot tell for want of it.
    pub consequence: Text,
    pub freshness: Freshness,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::rollouts::samples::{place, pod, replica_set, workload};

    #[test]
    fn pods_belong_by_owner_and_a_deployments_are_unknown_without_its_replica_sets() {
        let (place, object, revisions) = (place(), workload("box:1"), [replica_set(1, "box:1")]);
        let mut evicted = pod("evicted", "set-1", 1);
        evicted.state.finished = true;
        let pods = [pod("web-10", "set-1", 1), pod("twin", "other", 1), pod("web-9", "set-1", 1), evicted];
        let snapshot = || RolloutSnapshot::new(WorkloadKind::Deployment, &place, RollingWorkload::of(&object));
        let known = snapshot().with_revisions(Some(&revisions)).with_pods(Some(&pods));
        assert_eq!(known.pods().iter().map(|pod| &pod.name).collect::<Vec<_>>(), ["web-9", "web-10"]);
        assert_eq!(snapshot().with_pods(Some(&pods)).pods, None);
    }
}
