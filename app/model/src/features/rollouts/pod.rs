//! A pod, as a rollout sees it.

use crate::cache::verdicts::Verdict;
use crate::features::problems::facts::PodFacts;
use crate::kube::health::Health;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RolloutPod {
    pub name: String,
    pub uid: String,
    /// Its controller's uid.
    pub owner: String,
    /// The node that it is on, or that a DaemonSet made it for.
    pub node: String,
    /// Its value of [`WorkloadKind::revision_label`](super::WorkloadKind::revision_label).
    pub hash: String,
    pub deleting: bool,
    pub state: PodFacts,
    /// `None` unless a problem affects it.
    pub verdict: Option<Verdict>,
}

impl RolloutPod {
    pub fn ready(&self) -> bool {
        self.state.ready_since.is_some()
    }

    pub fn is_failing(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.health == Health::Failing)
    }

    pub fn problem(&self) -> Option<&crate::base::text::Text> {
        self.verdict.as_ref()?.problem.as_deref()
    }
}
