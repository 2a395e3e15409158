//! What a pod's own status says has gone wrong on its node.

use crate::kube::conditions::second_of;
use crate::kube::pod::{Container, ContainerRole, containers};
use crate::kube::resources::{CONFIG_MAPS, SECRETS};
use crate::kube::views::{ContainerStateTerminated, NonEmpty, Pod};

const PULL_FAILURES: [&str; 7] = [
    "ErrImagePull",
    "ImagePullBackOff",
    "ErrImageNeverPull",
    "InvalidImageName",
    "ImageInspectError",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];
/// After a run of this many seconds the kubelet forgets a container's crashes.
const STABLE_RUN: i64 = 600;
/// The least that a container must run again before its crash loop counts as over.
const LEAST_PROBATION: i64 = 15;
/// The kubelet thins out repeated events, so one that is this much older than an exit still explains it.
const EVENT_LAG_SECONDS: i64 = 600;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PodFailure {
    pub cause: FailureCause,
    /// Empty for a failure of the whole pod.
    pub container: String,
    /// The cluster's own words.
    pub quote: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailureCause {
    ImagePull {
        image: String,
        reason: String,
    },
    Exit(Exit),
    CannotStart,
    PostStartHook,
    /// A ConfigMap or a Secret, or one key of it.
    Missing {
        resource: &'static str,
        name: String,
        key: Option<String>,
    },
    /// The node evicted or refused it.
    Ended {
        reason: String,
    },
}

/// A container's last run. Times are in seconds since the Unix epoch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exit {
    pub code: i64,
    pub out_of_memory: bool,
    pub at: i64,
    pub restarts: i64,
    /// Whether the kubelet files its log under the previous container.
    pub is_previous: bool,
    /// If it runs again: when it will have run for long enough to count as mended.
    pub mended_at: Option<i64>,
}

impl Exit {
    /// Whether the code is one that a container gives when the kubelet stops it.
    pub fn may_be_a_stop(&self) -> bool {
        matches!(self.code, 0 | 137 | 143)
    }

    /// Whether an event that was last seen at this second is recent enough to explain it.
    pub fn may_follow_from(&self, event: i64) -> bool {
        event + EVENT_LAG_SECONDS >= self.at
    }
}

impl PodFailure {
    pub fn of(pod: Pod) -> Option<Self> {
        let (failed, reason) = (pod.status().phase() == "Failed", pod.status().reason().non_empty());
        let ended = |reason: &str| Self {
            cause: FailureCause::Ended { reason: reason.to_owned() },
            container: String::new(),
            quote: pod.status().message().to_owned(),
        };
        if let Some(reason) = reason.filter(|_| failed) {
            return Some(ended(reason));
        }
        let all = containers(pod.spec());
        let failures = all.iter().filter_map(|container| of_container(container, pod));
        failures.min_by_key(Self::is_running).or_else(|| failed.then(|| ended("Failed")))
    }

    fn is_running(&self) -> bool {
        matches!(self.cause, FailureCause::Exit(Exit { mended_at: Some(_), .. }))
    }
}

impl FailureCause {
    /// Reads the kubelet's `secret "db" not found` and `couldn't find key url in ConfigMap shop/settings`.
    pub fn missing(message: &str) -> Option<Self> {
        let words: Vec<&str> = message.split_whitespace().collect();
        let (kind, name, key) = match words[..] {
            [.., kind, name, "not", "found"] => (kind, name.trim_matches('"'), None),
            [.., "find", "key", key, "in", kind, name] => (kind, name.rsplit('/').next()?, Some(key.to_owned())),
            _ => return None,
        };
        let resource = match kind.to_lowercase().as_str() {
            "secret" => SECRETS,
            "configmap" => CONFIG_MAPS,
            _ => return None,
        };
        Some(Self::Missing { resource, name: name.to_owned(), key })
    }
}

fn of_container(container: &Container, pod: Pod) -> Option<PodFailure> {
    let status = container.status_in(pod);
    let failure =
        |cause, quote: &str| Some(PodFailure { cause, container: container.name().into(), quote: quote.into() });
    let (state, last) = (status.state(), status.last_state().terminated());
    let (waiting, message) = (state.waiting().reason(), state.waiting().message());
    let ended = match waiting {
        _ if container.role == ContainerRole::Ephemeral => return None,
        _ if PULL_FAILURES.contains(&waiting) => {
            return failure(
                FailureCause::ImagePull { image: container.image().into(), reason: waiting.into() },
                message,
            );
        }
        "" if state.terminated().exists() => state.terminated(),
        "PostStartHookError" => return failure(FailureCause::PostStartHook, message),
        "" | "CrashLoopBackOff" => last,
        "ContainerCreating" | "PodInitializing" => return None,
        _ => return failure(FailureCause::missing(message).unwrap_or(FailureCause::CannotStart), message),
    };
    let exit = Exit {
        code: ended.exit_code().or((waiting == "CrashLoopBackOff").then_some(UNKNOWN_CODE))?,
        out_of_memory: ended.reason() == "OOMKilled",
        at: second_of(ended.finished_at()),
        restarts: status.restart_count(),
        is_previous: !state.terminated().exists(),
        mended_at: None,
    };
    let runs_once =
        container.role == ContainerRole::Init || matches!(pod.spec().restart_policy(), "Never" | "OnFailure");
    let is_stopped_sidecar = container.role == ContainerRole::Sidecar && is_over(pod);
    match state.running().started_at().non_empty().map(second_of) {
        _ if is_stopped_sidecar || (exit.code == 0 && runs_once && !exit.out_of_memory) => None,
        Some(running_since) => {
            let mended_at = mended_at(pod, &exit, ended, running_since)?;
            failure(FailureCause::Exit(Exit { mended_at: Some(mended_at), ..exit }), ended.message())
        }
        None if matches!(ended.reason(), "StartError" | "ContainerCannotRun") => {
            failure(FailureCause::CannotStart, ended.message())
        }
        None => failure(FailureCause::Exit(exit), ended.message()),
    }
}

/// Whether its work has ended for good. The kubelet then stops its sidecars, before it reports the pod's end.
fn is_over(pod: Pod) -> bool {
    let policy = pod.spec().restart_policy();
    let is_final = |code| policy == "Never" || (policy == "OnFailure" && code == 0);
    let mut exits = pod.status().container_statuses().iter().map(|one| one.state().terminated().exit_code());
    pod.status().phase() == "Failed" || exits.all(|code| code.is_some_and(is_final))
}

/// Stands for the exit code of a crash whose container the node has already removed.
pub const UNKNOWN_CODE: i64 = -1;

/// A container in a crash loop looks well between its crashes, so it must outlast its last run by as much again.
/// `None` if its last exit says nothing about the present.
fn mended_at(pod: Pod, exit: &Exit, ended: ContainerStateTerminated, running_since: i64) -> Option<i64> {
    let (run, ready) = (exit.at - second_of(ended.started_at()), pod.condition("Ready"));
    let unready_since_then = !ready.is_true() && second_of(ready.last_transition_time()) <= running_since;
    match run < STABLE_RUN && (exit.restarts > 1 || unready_since_then) {
        _ if exit.out_of_memory && unready_since_then => Some(running_since + STABLE_RUN),
        true => Some(running_since + (2 * run).clamp(LEAST_PROBATION, STABLE_RUN)),
        false => exit.out_of_memory.then_some(0),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn time(second: i64) -> String {
        jiff::Timestamp::from_second(second).unwrap().to_string()
    }

    fn cause(list: &str, mut status: Value, ready: Value) -> Option<FailureCause> {
        status["name"] = json!("app");
        let statuses = if list == "containers" { "containerStatuses" } else { "initContainerStatuses" };
        let pod = json!({"spec": {list: [{"name": "app"}]}, "status": {statuses: [status], "conditions": [ready]}});
        PodFailure::of(Pod::of(&pod)).map(|failure| failure.cause)
    }

    #[test]
    fn what_a_container_waits_for_is_read_from_the_kubelets_words() {
        let config = |message: &str| {
            let waiting = json!({"reason": "CreateContainerConfigError", "message": message});
            cause("containers", json!({"state": {"waiting": waiting}}), Value::Null).unwrap()
        };
        let missing = |resource, name: &str, key: Option<&str>| FailureCause::Missing {
            resource,
            name: name.into(),
            key: key.map(str::to_owned),
        };
        assert_eq!(config("secret \"db\" not found"), missing(SECRETS, "db", None));
        assert_eq!(config("couldn't find key url in ConfigMap shop/app"), missing(CONFIG_MAPS, "app", Some("url")));
        assert_eq!(config("container has runAsNonRoot and image will run as root"), FailureCause::CannotStart);
    }

    #[test]
    fn a_sidecar_may_be_stopped_once_the_work_has_ended() {
        let blamed = |policy: &str, work: Value| {
            let sidecar = json!({"name": "proxy", "restartPolicy": "Always"});
            let spec = json!({"restartPolicy": policy, "initContainers": [sidecar], "containers": [{"name": "app"}]});
            let stopped = json!({"name": "proxy", "state": {"terminated": {"exitCode": 143}}});
            let status =
                json!({"initContainerStatuses": [stopped], "containerStatuses": [{"name": "app", "state": work}]});
            PodFailure::of(Pod::of(&json!({"spec": spec, "status": status}))).map(|failure| failure.container)
        };
        let ended = |code: i64| json!({"terminated": {"exitCode": code}});
        assert_eq!([blamed("Never", ended(0)), blamed("OnFailure", ended(0))], [None, None]);
        assert_eq!(blamed("Never", ended(1)).unwrap(), "app");
        assert_eq!(blamed("Never", json!({"running": {"startedAt": time(1)}})).unwrap(), "proxy");
    }

    #[test]
    fn an_init_container_may_end_well_and_a_working_one_may_not() {
        let ended = |list, code| cause(list, json!({"state": {"terminated": {"exitCode": code}}}), Value::Null);
        let exit = |code| Some(FailureCause::Exit(Exit { code, ..Exit::default() }));
        assert_eq!(
            [ended("initContainers", 0), ended("initContainers", 2), ended("containers", 0)],
            [None, exit(2), exit(0)]
        );
    }

    #[test]
    fn a_container_that_runs_again_is_on_probation_only_after_a_short_run_or_an_oom_kill() {
        let mended_at = |reason: &str, run: i64, restarts: i64, ready: &str| {
            let last =
                json!({"reason": reason, "exitCode": 137, "startedAt": time(1000 - run), "finishedAt": time(1000)});
            let state = json!({"running": {"startedAt": time(1010)}});
            let status = json!({"restartCount": restarts, "state": state, "lastState": {"terminated": last}});
            let ready = json!({"type": "Ready", "status": ready, "lastTransitionTime": time(1000)});
            let Some(FailureCause::Exit(exit)) = cause("containers", status, ready) else { return None };
            exit.mended_at
        };
        assert_eq!(mended_at("Error", 30, 2, "True"), Some(1070));
        assert_eq!(mended_at("Error", 1, 1, "False"), Some(1025));
        assert_eq!([mended_at("Error", 30, 1, "True"), mended_at("Error", 900, 5, "False")], [None, None]);
        assert_eq!(
            [mended_at("OOMKilled", 900, 1, "True"), mended_at("OOMKilled", 900, 1, "False")],
            [Some(0), Some(1610)]
        );
    }
}
