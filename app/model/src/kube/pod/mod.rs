//! A pod's state: the STATUS, READY and RESTARTS of `kubectl get pods`, and the state of each container.

mod containers;

pub use self::containers::{Container, ContainerRole, containers};
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::views::{ContainerStatus, NonEmpty, Pod};

pub fn has_ended(pod: Pod) -> bool {
    matches!(pod.status().phase(), "Succeeded" | "Failed")
}

/// Whether a pod takes requests. One that has ended is not expected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    NotReady,
    Finished,
}

impl Readiness {
    pub const ALL: [Self; 3] = [Self::Ready, Self::NotReady, Self::Finished];
    /// The id of the column that holds its [`word`](Self::word).
    pub const COLUMN: &str = "readiness";

    pub fn of(pod: Pod) -> Self {
        match () {
            () if has_ended(pod) => Self::Finished,
            () if pod.condition("Ready").is_true() => Self::Ready,
            () => Self::NotReady,
        }
    }

    pub fn word(self) -> &'static str {
        ["Ready", "NotReady", "Finished"][self as usize]
    }

    pub fn label(self) -> Label {
        [Label("Ready", "就绪"), Label("Not Ready", "未就绪"), Label("Finished", "已结束")][self as usize]
    }
}

/// A container's state in one word, from its entry in the pod's status.
pub fn container_state(status: ContainerStatus) -> (Health, String) {
    match stopped_reason(status) {
        Some(reason) => (health_of(&reason), reason),
        None if !status.state().running().exists() => (Health::Converging, "Waiting".to_owned()),
        None => (if status.ready() { Health::Healthy } else { Health::Converging }, "Running".to_owned()),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PodStatus {
    pub reason: String,
    pub ready: i64,
    pub total: i64,
    pub restarts: i64,
    /// When the last of the counted restarts happened, in RFC 3339; empty if that is not known.
    pub last_restart: String,
    pub health: Health,
}

impl PodStatus {
    /// Each rule overrides those before it, as in the Table output of API servers after 1.34.
    pub fn of(pod: Pod) -> Self {
        let phase = pod.status().phase();
        let mut reason = pod.status().reason().non_empty().unwrap_or(phase).to_owned();
        if pod.condition("PodScheduled").reason() == "SchedulingGated" {
            "SchedulingGated".clone_into(&mut reason);
        }

        let all = containers(pod.spec());
        let init = Initialization::of(pod, &all);
        let (mut ready, mut restarts) = (init.ready_sidecars, init.restarts);
        let initialized = init.blocked.is_none() || pod.condition("Initialized").is_true();
        reason = init.blocked.unwrap_or(reason);
        let mut last_restart = init.last_restart;
        if initialized {
            let work = pod.status().container_statuses();
            let running = work.iter().filter(|status| status.ready() && status.state().running().exists());
            let running = running.count() as i64;
            ready += running;
            restarts = init.sidecar_restarts + work.iter().map(|status| status.restart_count()).sum::<i64>();
            last_restart = work.iter().map(restarted_at).fold(init.last_sidecar_restart, Ord::max);
            reason = work.iter().find_map(stopped_reason).unwrap_or(reason);
            if reason == "Completed" {
                let failed =
                    work.iter().find(|status| status.state().terminated().exit_code().unwrap_or_default() != 0);
                reason = match failed.and_then(stopped_reason) {
                    _ if running > 0 && pod.condition("Ready").is_true() => "Running".to_owned(),
                    Some(failure) => failure,
                    None if running > 0 => "NotReady".to_owned(),
                    None => reason,
                };
            }
        }

        if pod.metadata().is_deleting() {
            if pod.status().reason() == "NodeLost" {
                "Unknown".clone_into(&mut reason);
            } else if !has_ended(pod) {
                "Terminating".clone_into(&mut reason);
            }
        }

        let total =
            all.iter().filter(|one| matches!(one.role, ContainerRole::Work | ContainerRole::Sidecar)).count() as i64;
        let health = match reason.as_str() {
            // Its node is lost, or a readiness gate is shut.
            "Running" if ready == total && pod.condition("Ready").is_false() => Health::Warning,
            "Running" if ready == total => Health::Healthy,
            "Pending" if pod.condition("PodScheduled").is_false() => Health::Warning,
            "Completed" if phase == "Failed" => Health::Failing,
            // The word is that of the first container alone, and a later one may be waiting to start again.
            "Completed" => {
                let states = pod.status().container_statuses().iter().map(|one| container_state(one).0);
                states.min().unwrap_or_default()
            }
            other => health_of(other),
        };
        Self { reason, ready, total, restarts, last_restart: last_restart.to_owned(), health }
    }
}

/// How far the init containers have come.
#[derive(Default)]
struct Initialization<'a> {
    /// The status to show, while one of them holds the pod back.
    blocked: Option<String>,
    ready_sidecars: i64,
    restarts: i64,
    sidecar_restarts: i64,
    last_restart: &'a str,
    last_sidecar_restart: &'a str,
}

impl<'a> Initialization<'a> {
    fn of(pod: Pod<'a>, all: &[Container]) -> Self {
        let mut init = Self::default();
        for (index, status) in pod.status().init_container_statuses().iter().enumerate() {
            let sidecar = all.iter().any(|one| one.role == ContainerRole::Sidecar && one.name() == status.name());
            init.restarts += status.restart_count();
            init.last_restart = init.last_restart.max(restarted_at(status));
            if sidecar {
                init.sidecar_restarts += status.restart_count();
                init.last_sidecar_restart = init.last_sidecar_restart.max(restarted_at(status));
            }
            if status.state().terminated().exit_code() == Some(0) {
                continue;
            }
            if sidecar && status.started() {
                init.ready_sidecars += i64::from(status.ready());
                continue;
            }
            init.blocked = Some(match stopped_reason(status).filter(|reason| reason != "PodInitializing") {
                Some(reason) => format!("Init:{reason}"),
                None => format!("Init:{index}/{}", pod.spec().init_containers().len()),
            });
            break;
        }
        init
    }
}

fn restarted_at(status: ContainerStatus<'_>) -> &str {
    status.last_state().terminated().finished_at()
}

/// Why a container waits or has ended.
fn stopped_reason(status: ContainerStatus) -> Option<String> {
    let ended = status.state().terminated();
    match status.state().waiting().reason().non_empty().or(ended.reason().non_empty()) {
        Some(reason) => Some(reason.to_owned()),
        None if !ended.exists() => None,
        None if ended.signal() != 0 => Some(format!("Signal:{}", ended.signal())),
        None => Some(format!("ExitCode:{}", ended.exit_code().unwrap_or_default())),
    }
}

/// Kubernetes has few words for waiting and ever more for failing, so an unknown word is a failure.
fn health_of(reason: &str) -> Health {
    let counting_up = reason.strip_prefix("Init:").is_some_and(|rest| rest.contains('/'));
    match reason.trim_start_matches("Init:") {
        "Completed" | "Succeeded" => Health::Neutral,
        "SchedulingGated" | "NotReady" | "Unknown" => Health::Warning,
        "" | "Running" | "Pending" | "ContainerCreating" | "PodInitializing" | "Terminating" => Health::Converging,
        _ if counting_up => Health::Converging,
        _ => Health::Failing,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn running(name: &str) -> Value {
        json!({"name": name, "ready": true, "started": true, "restartCount": 1, "state": {"running": {}}})
    }

    fn waiting(name: &str, reason: &str) -> Value {
        json!({"name": name, "restartCount": 4, "state": {"waiting": {"reason": reason}}})
    }

    fn status_of(init: Value, work: Value, restart_policy: Option<&str>) -> (String, i64, i64, i64, Health) {
        let status = PodStatus::of(Pod::of(&json!({
            "spec": {"initContainers": [{"name": "first", "restartPolicy": restart_policy}], "containers": [{"name": "main"}]},
            "status": {"phase": "Running", "initContainerStatuses": [init], "containerStatuses": [work]},
        })));
        (status.reason, status.ready, status.total, status.restarts, status.health)
    }

    #[test]
    fn a_ready_sidecar_and_a_ready_container_are_running_two_of_two() {
        let status = status_of(running("first"), running("main"), Some("Always"));
        assert_eq!(status, ("Running".into(), 2, 2, 2, Health::Healthy));
    }

    #[test]
    fn an_unfinished_init_container_holds_the_pod_back() {
        let blocked = || waiting("main", "PodInitializing");
        assert_eq!(status_of(running("first"), blocked(), None), ("Init:0/1".into(), 0, 1, 1, Health::Converging));
        let crashing = status_of(waiting("first", "CrashLoopBackOff"), blocked(), None);
        assert_eq!(crashing, ("Init:CrashLoopBackOff".into(), 0, 1, 4, Health::Failing));
    }

    #[test]
    fn a_completed_first_container_does_not_hide_the_failure_of_another() {
        let ended = |code: i64, reason: &str| json!({"state": {"terminated": {"exitCode": code, "reason": reason}}});
        let cases = [
            ("Failed", vec![ended(1, "Error"), ended(137, "OOMKilled")], "Error", Health::Failing),
            ("Running", vec![running("b"), ended(137, "OOMKilled")], "OOMKilled", Health::Failing),
            ("Running", vec![waiting("b", "CrashLoopBackOff")], "Completed", Health::Failing),
            ("Succeeded", vec![ended(0, "Completed")], "Completed", Health::Neutral),
        ];
        for (phase, others, reason, health) in cases {
            let work = [vec![ended(0, "Completed")], others].concat();
            let status = PodStatus::of(Pod::of(&json!({"status": {"phase": phase, "containerStatuses": work}})));
            assert_eq!((status.reason.as_str(), status.health), (reason, health));
        }
    }

    #[test]
    fn a_pod_that_is_not_ready_is_not_healthy_though_its_containers_are() {
        let status = PodStatus::of(Pod::of(&json!({
            "spec": {"containers": [{"name": "main"}]},
            "status": {
                "phase": "Running",
                "conditions": [{"type": "Ready", "status": "False"}],
                "containerStatuses": [running("main")],
            },
        })));
        assert_eq!((status.reason.as_str(), status.ready, status.health), ("Running", 1, Health::Warning));
    }

    #[test]
    fn a_waiting_container_overrides_the_phase() {
        let done = json!({"name": "first", "restartCount": 9, "state": {"terminated": {"exitCode": 0}}});
        let status = status_of(done, waiting("main", "ImagePullBackOff"), None);
        assert_eq!(status, ("ImagePullBackOff".into(), 0, 1, 4, Health::Failing));
    }
}
