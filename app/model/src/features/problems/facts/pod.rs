//! What is kept of a pod.

use std::sync::Arc;

use arcstr::ArcStr;
use serde_json::Value;

use super::json::KeptJson;
use super::pod_failure::PodFailure;
use super::pod_spec::PodSpecFacts;
use crate::cache::interner::Interner;
use crate::features::devices::facts::Consumer;
use crate::kube::conditions::second_of;
use crate::kube::pod::{ContainerRole, PodStatus, containers, has_ended};
use crate::kube::references::read_at_start;
use crate::kube::views::{self, NonEmpty, Pod};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PodFacts {
    /// kubectl's STATUS.
    pub status: ArcStr,
    /// Seconds since the Unix epoch; `None` while it is not ready.
    pub ready_since: Option<i64>,
    /// The latest start of a running container that reads its configuration only then, or 0.
    pub read_at: i64,
    pub restarted: bool,
    pub finished: bool,
    /// None of its containers has begun to start.
    pub creating: bool,
    /// The node that a DaemonSet made it for, until it is bound.
    pub intended_node: Option<ArcStr>,
    pub spec: Arc<PodSpecFacts>,
    pub trouble: Option<Arc<PodTrouble>>,
    pub consumer: Option<Arc<Consumer>>,
    /// Its metadata and spec as text, if it can register a driver with the kubelet.
    pub driver_manifest: Option<ArcStr>,
}

/// Of a pod that is not ready, or whose container has failed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PodTrouble {
    /// When it was made, or last stopped being ready.
    pub since: i64,
    pub scheduling: Scheduling,
    pub failure: Option<PodFailure>,
    pub unready: Vec<UnreadyContainer>,
    /// The init container that runs.
    pub initializing: Option<UnreadyContainer>,
    /// The readiness gates that are not true.
    pub closed_gates: Vec<String>,
    /// Equal for the pods of one template.
    pub spec: KeptJson,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Scheduling {
    /// No scheduler has said anything about it.
    Unseen,
    Gated,
    /// With the scheduler's words.
    Refused(String),
    /// Other pods are making room for it.
    Preempting,
    #[default]
    Bound,
}

/// A container that runs, and is not ready.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnreadyContainer {
    pub name: String,
    pub running_since: i64,
    /// Its startup probe has passed.
    pub started: bool,
}

impl PodFacts {
    pub fn of(pod: Pod, interner: &mut Interner) -> Self {
        let (status, ready) = (PodStatus::of(pod), pod.condition("Ready"));
        let mut statuses = pod.status().init_container_statuses().iter().chain(pod.status().container_statuses());
        let (failure, unbound) = (PodFailure::of(pod), pod.spec().node_name().is_empty());
        let is_troubled = pod.status().phase() != "Succeeded" && (failure.is_some() || !ready.is_true());
        let registers = pod.spec().volumes().iter().any(|one| one.host_path().path().contains("plugins_registry"));
        let spec = PodSpecFacts::of_pod(pod, interner);
        Self {
            read_at: if spec.read_at_start.is_empty() { 0 } else { read_at(pod) },
            status: interner.word(&status.reason),
            ready_since: ready.is_true().then(|| second_of(ready.last_transition_time())),
            restarted: status.restarts > 0,
            finished: has_ended(pod),
            creating: statuses
                .all(|one| matches!(one.state().waiting().reason(), "ContainerCreating" | "PodInitializing")),
            intended_node: intended_node(pod).filter(|_| unbound).map(Into::into),
            spec,
            trouble: is_troubled.then(|| Arc::new(PodTrouble::of(pod, failure, interner))),
            consumer: Consumer::of(pod).map(Arc::new),
            driver_manifest: registers.then(|| format!("{}{}", pod.metadata().raw(), pod.spec().raw()).into()),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    pub fn failure(&self) -> Option<&PodFailure> {
        self.trouble.as_ref()?.failure.as_ref()
    }
}

impl PodTrouble {
    fn of(pod: Pod, failure: Option<PodFailure>, interner: &mut Interner) -> Self {
        let scheduled = pod.condition("PodScheduled");
        let scheduling = match () {
            () if !pod.spec().node_name().is_empty() => Scheduling::Bound,
            () if !pod.spec().scheduling_gates().is_empty() => Scheduling::Gated,
            () if !pod.status().nominated_node_name().is_empty() => Scheduling::Preempting,
            () if scheduled.is_false() && scheduled.reason() != "SchedulingGated" => {
                Scheduling::Refused(scheduled.message().to_owned())
            }
            () => Scheduling::Unseen,
        };
        let running = |roles: &'static [ContainerRole]| {
            containers(pod.spec()).into_iter().filter(|one| roles.contains(&one.role)).filter_map(move |container| {
                let status = container.status_in(pod);
                let running_since = second_of(status.state().running().started_at().non_empty()?);
                let (name, started) = (container.name().into(), status.started());
                (!status.ready()).then_some(UnreadyContainer { name, running_since, started })
            })
        };
        let gates = pod.spec().readiness_gates().iter().map(|gate| gate.condition_type());
        let since = pod.condition("Ready").last_transition_time().non_empty();
        Self {
            since: second_of(since.unwrap_or(pod.metadata().creation_timestamp())),
            scheduling,
            failure,
            unready: running(&[ContainerRole::Work, ContainerRole::Sidecar]).collect(),
            initializing: running(&[ContainerRole::Init]).next(),
            closed_gates: gates.filter(|gate| !pod.condition(gate).is_true()).map(str::to_owned).collect(),
            spec: KeptJson::of(&common_spec(pod), interner),
        }
    }
}

fn read_at(pod: Pod) -> i64 {
    let readers = containers(pod.spec()).into_iter().filter(|one| !read_at_start(pod.spec(), one).is_empty());
    readers.map(|one| second_of(one.status_in(pod).state().running().started_at())).max().unwrap_or_default()
}

/// Without its node and its token's volume, whose name is random.
fn common_spec(pod: Pod) -> Value {
    let mut spec = pod.spec().raw().clone();
    let Some(fields) = spec.as_object_mut() else { return spec };
    fields.retain(|key, _| key != "nodeName" && key != "hostname");
    if let Some(volumes) = fields.get_mut("volumes").and_then(Value::as_array_mut) {
        volumes.retain(|volume| !views::Volume::of(volume).name().starts_with("kube-api-access-"));
    }
    for list in ["initContainers", "containers"] {
        let all = fields.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        all.filter_map(Value::as_object_mut).for_each(|container| drop(container.remove("volumeMounts")));
    }
    spec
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_unbound_daemon_pod_belongs_to_the_node_in_its_affinity() {
        let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["n7"]}]});
        let affinity = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}});
        assert_eq!(
            PodFacts::of(Pod::of(&json!({"spec": {"affinity": {"nodeAffinity": affinity}}})), &mut Interner::default())
                .intended_node
                .as_deref(),
            Some("n7")
        );
    }

    #[test]
    fn the_pods_of_one_template_share_what_is_kept_of_their_spec() {
        let mut interner = Interner::default();
        let [one, other] = ["a", "b"].map(|own| {
            let token = format!("kube-api-access-{own}");
            let containers = json!([{"name": "app", "volumeMounts": [{"name": token}]}]);
            let pod = json!({"spec": {"nodeName": own, "containers": containers, "volumes": [{"name": token}]}});
            PodFacts::of(Pod::of(&pod), &mut interner)
        });
        assert!(Arc::ptr_eq(&one.spec, &other.spec));
        assert_eq!(one.trouble.unwrap().spec, other.trouble.unwrap().spec);
    }
}
