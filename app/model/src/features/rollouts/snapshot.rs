//! What is known about a workload and its surroundings: the input of every rule about its rollout.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::WorkloadKind;
use super::history::{Revision, history};
use super::pod::RolloutPod;
use crate::base::natural::Natural;
use crate::base::resource::{ObjectRef, Target};
use crate::base::route::{Link, ObjectPage, Route};
use crate::base::text::Text;
use crate::features::problems::Code;
use crate::features::problems::facts::{EventFacts, WorkloadFacts};
use crate::kube::health::Health;
#[cfg(feature = "server")]
use crate::kube::resources::PODS;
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
    /// Those that affect it, the worst first.
    pub problems: &'a [RolloutProblem],
}

/// As much of a problem as its rollout reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RolloutProblem {
    pub code: Code,
    pub health: Health,
    pub sentence: Text,
    /// Its details and the cluster's own words, in English.
    pub evidence: String,
    /// A pod whose deletion clears the way.
    pub blocker: Option<Target>,
    /// The uids of the pods that it affects.
    pub pods: HashSet<String>,
}

impl RolloutProblem {
    /// `None` for a hint or a note.
    #[cfg(feature = "server")]
    pub fn of(cluster: &str, diagnosis: &crate::features::problems::diagnosis::Diagnosis) -> Option<Self> {
        let blocker = |step| if let crate::features::problems::Step::Replace(pod) = step { Some(pod) } else { None };
        let said = diagnosis.particulars();
        let evidence = said.details.iter().map(|detail| detail.sentence.en.as_str()).chain([said.quote.as_str()]);
        Some(Self {
            code: diagnosis.code,
            health: diagnosis.severity.health()?,
            sentence: diagnosis.sentence.clone(),
            evidence: evidence.collect::<Vec<_>>().join(" "),
            blocker: diagnosis.steps.iter().map(|remedy| remedy.step(cluster)).find_map(blocker),
            pods: diagnosis.affected.iter().filter(|row| row.is(PODS)).map(|row| row.uid.to_string()).collect(),
        })
    }

    /// For a reader who may get a workload but not list it, so that no rule sees it.
    pub fn refusal(workload: WorkloadKind, object: &Value, events: &[EventFacts]) -> Option<Self> {
        let (evidence, _) =
            WorkloadFacts::of(workload.resource(), object, &mut Default::default()).refusal(|| events.to_vec())?;
        let sentence = crate::text!("The cluster refuses to admit the new pods.", "集群拒绝创建新的容器组。");
        Some(Self {
            code: Code::Refused,
            health: Health::Failing,
            sentence,
            evidence,
            blocker: None,
            pods: HashSet::new(),
        })
    }

    /// The API server will not let the controller create what the rollout needs.
    pub fn is_refusal(&self) -> bool {
        use Code::*;
        matches!(self.code, Quota | LimitRange | PodSecurity | WebhookDown | AccountMissing | Refused)
    }
}

impl<'a> RolloutSnapshot<'a> {
    pub fn new(workload: WorkloadKind, place: &'a ObjectRef, object: RollingWorkload<'a>) -> Self {
        Self { workload, place, object, revisions: None, pods: None, events: None, problems: &[] }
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

    pub fn blocker(&self) -> Option<&'a Target> {
        self.problems.iter().find_map(|problem| problem.blocker.as_ref())
    }

    pub fn is_stuck(&self) -> bool {
        self.problems.iter().any(|problem| problem.health == Health::Failing)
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
