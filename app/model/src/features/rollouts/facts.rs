//! What a rollout needs to know of pods, events and nodes. The row cache keeps it beside each row, so that following
//! a workload with thousands of pods costs no watch of its own.

use super::pod_failure::PodFailure;
use crate::features::devices::facts::Consumer;
use crate::kube::views::{self, NonEmpty};

use crate::kube::pod::PodStatus;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RolloutPod {
    pub name: String,
    pub uid: String,
    /// Its controller's uid.
    pub owner: String,
    /// The node that it is on, or that a DaemonSet made it for.
    pub node: String,
    /// Its value of [`Workload::revision_label`](super::Workload::revision_label).
    pub hash: String,
    pub deleting: bool,
    pub state: PodFacts,
}

impl RolloutPod {
    pub fn ready(&self) -> bool {
        self.state.ready_since.is_some()
    }
}

/// The part of a [`RolloutPod`] that its row does not hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PodFacts {
    /// kubectl's STATUS.
    pub status: Box<str>,
    /// Seconds since the Unix epoch; `None` while it is not ready.
    pub ready_since: Option<i64>,
    pub restarted: bool,
    pub finished: bool,
    /// None of its containers has begun to start.
    pub creating: bool,
    /// The node that a DaemonSet made it for, until it is bound.
    pub intended_node: Option<Box<str>>,
    pub pod_failure: Option<Box<PodFailure>>,
    pub consumer: Option<Box<Consumer>>,
}

impl PodFacts {
    pub fn of(pod: views::Pod) -> Self {
        let (status, ready) = (PodStatus::of(pod), pod.condition("Ready"));
        let since = || ready.last_transition_time().parse().map_or(0, jiff::Timestamp::as_second);
        let mut statuses = pod.status().init_container_statuses().iter().chain(pod.status().container_statuses());
        Self {
            status: status.reason.into(),
            ready_since: (ready.is_true()).then(since),
            restarted: status.restarts > 0,
            finished: matches!(pod.status().phase(), "Succeeded" | "Failed"),
            creating: statuses
                .all(|one| matches!(one.state().waiting().reason(), "ContainerCreating" | "PodInitializing")),
            intended_node: intended_node(pod).filter(|_| pod.spec().node_name().non_empty().is_none()).map(Into::into),
            pod_failure: PodFailure::of(pod).map(Box::new),
            consumer: Consumer::of(pod).map(Box::new),
        }
    }
}

/// A DaemonSet's pod names its node in its affinity, and leaves the binding to the scheduler.
fn intended_node(pod: views::Pod<'_>) -> Option<&str> {
    let terms = pod
        .spec()
        .affinity()
        .node_affinity()
        .required_during_scheduling_ignored_during_execution()
        .node_selector_terms();
    terms.iter().find_map(views::NodeSelectorTerm::node_names)?.first()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EventFacts {
    /// The uid of the object that it is about.
    pub about: String,
    pub reason: String,
    pub message: String,
    pub warning: bool,
    /// How many earlier, similar events it stands for. Their own messages are lost.
    pub merged: i64,
    /// RFC 3339 times in UTC, to the second. They differ when the same thing has happened again.
    pub first: String,
    pub last: String,
    /// Orders first occurrences within a second: a recorder ends an event's name with the time in nanoseconds.
    pub born: u64,
    /// Orders last occurrences within a second, as far as the cluster's resource versions count up.
    pub written: u64,
}

impl EventFacts {
    pub fn of(event: views::Event) -> Self {
        let time =
            |found: &str| found.split_once('.').map_or_else(|| found.to_owned(), |(seconds, _)| format!("{seconds}Z"));
        let message = event.message();
        let combined = message.strip_prefix("(combined from similar events): ");
        let suffix = event.metadata().name().rsplit('.').next().unwrap_or_default();
        Self {
            about: event.involved_object().uid().to_owned(),
            reason: event.reason().to_owned(),
            message: combined.unwrap_or(message).to_owned(),
            warning: event.type_() == "Warning",
            merged: combined.map_or(0, |_| (event.count() - 1).max(0)),
            first: match combined {
                Some(_) => time(event.last_timestamp()),
                None => time(event.first_seen()),
            },
            last: time(event.last_seen()),
            born: u64::from_str_radix(suffix, 16).unwrap_or_default(),
            written: event.metadata().resource_version().parse().unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_unbound_daemon_pod_belongs_to_the_node_in_its_affinity() {
        let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["n7"]}]});
        let affinity = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
        assert_eq!(
            PodFacts::of(views::Pod::of(&json!({"spec": {"affinity": {"nodeAffinity": affinity}}})))
                .intended_node
                .as_deref(),
            Some("n7")
        );
    }
}
