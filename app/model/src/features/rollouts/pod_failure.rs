//! What keeps one pod from becoming ready, read from its status and from its warning events.

use crate::base::text::Text;
use crate::kube::health::Health;
use crate::kube::pod::{Container, ContainerRole, containers};
use crate::kube::views::{ContainerStatus, NonEmpty, Pod};
use crate::text;

const PULL_FAILURES: [&str; 7] = [
    "ErrImagePull",
    "ImagePullBackOff",
    "ErrImageNeverPull",
    "InvalidImageName",
    "ImageInspectError",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];

/// Pods that fail in the same way have equal causes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailureCause {
    ImagePull {
        container: String,
        image: String,
    },
    Crash {
        container: String,
        exit_code: i64,
    },
    OutOfMemory {
        container: String,
        limit: Option<String>,
    },
    CannotStart {
        container: String,
    },
    /// A ConfigMap or a Secret, or one key of it.
    Missing {
        secret: bool,
        name: String,
        key: Option<String>,
    },
    Probe(Probe),
    Unschedulable,
    Gated,
    /// Its volumes, network or devices.
    SetUp,
    /// The node evicted or refused it.
    Ended {
        reason: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Startup,
    Readiness,
    Liveness,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PodFailure {
    pub cause: FailureCause,
    /// The cluster's own words.
    pub quote: String,
}

impl PodFailure {
    /// What a pod's own status gives away.
    pub fn of(pod: Pod) -> Option<Self> {
        let scheduled = pod.condition("PodScheduled");
        let (cause, quote) = if pod.status().phase() == "Failed" {
            let reason = pod.status().reason().non_empty().unwrap_or("Failed").to_owned();
            (FailureCause::Ended { reason }, pod.status().message())
        } else if scheduled.is_false() {
            let gated = scheduled.reason() == "SchedulingGated";
            (if gated { FailureCause::Gated } else { FailureCause::Unschedulable }, scheduled.message())
        } else {
            containers(pod.spec()).iter().find_map(|container| of_container(container, pod))?
        };
        Some(Self { cause, quote: quote.to_owned() })
    }

    /// What a warning event says about a pod that is not ready. `creating` tells that no container has started yet.
    /// Events outlive what they report, so each counts only in the stage that it is about.
    pub fn of_event(reason: &str, message: &str, creating: bool) -> Option<Self> {
        let cause = match (reason, creating) {
            ("Unhealthy", false) => FailureCause::Probe(match message.split(' ').next()? {
                "Startup" => Probe::Startup,
                "Liveness" => Probe::Liveness,
                _ => Probe::Readiness,
            }),
            ("FailedMount", true) => missing(message).unwrap_or(FailureCause::SetUp),
            ("FailedAttachVolume" | "FailedCreatePodSandBox" | "FailedPrepareDynamicResources", true) => {
                FailureCause::SetUp
            }
            _ => return None,
        };
        Some(Self { cause, quote: message.to_owned() })
    }
}

fn of_container<'a>(container: &Container, pod: Pod<'a>) -> Option<(FailureCause, &'a str)> {
    let status = container.status_in(pod);
    if container.role == ContainerRole::Ephemeral || status.ready() {
        return None;
    }
    let name = container.name().to_owned();
    let (waiting, message) = (status.state().waiting().reason(), status.state().waiting().message());
    let ended = match waiting {
        _ if PULL_FAILURES.contains(&waiting) => {
            return Some((FailureCause::ImagePull { container: name, image: container.image().into() }, message));
        }
        "" if restarted_for_memory(status, pod) => status.last_state().terminated(),
        "" => status.state().terminated(),
        "CrashLoopBackOff" => status.last_state().terminated(),
        "ContainerCreating" | "PodInitializing" => return None,
        _ => return Some((missing(message).unwrap_or(FailureCause::CannotStart { container: name }), message)),
    };
    let exit_code = ended.exit_code()?;
    let cause = match ended.reason() {
        "OOMKilled" => {
            let limit = container.resources().limits().get("memory").and_then(str::non_empty).map(str::to_owned);
            FailureCause::OutOfMemory { container: name, limit }
        }
        "StartError" | "ContainerCannotRun" => FailureCause::CannotStart { container: name },
        _ if exit_code == 0 && container.role == ContainerRole::Init => return None,
        _ => FailureCause::Crash { container: name, exit_code },
    };
    Some((cause, ended.message().non_empty().unwrap_or(message)))
}

/// The container runs again after an OOM kill, and its pod has not been ready since.
fn restarted_for_memory(status: ContainerStatus, pod: Pod) -> bool {
    let unready_since = pod.condition("Ready").last_transition_time();
    status.last_state().terminated().reason() == "OOMKilled"
        && status.state().running().started_at().non_empty().is_some_and(|started| unready_since <= started)
}

/// Reads the kubelet's `secret "db" not found` and `couldn't find key url in ConfigMap shop/settings`.
fn missing(message: &str) -> Option<FailureCause> {
    let words: Vec<&str> = message.split_whitespace().collect();
    let (kind, name, key) = match words[..] {
        [.., kind, name, "not", "found"] => (kind, name.trim_matches('"'), None),
        [.., "find", "key", key, "in", kind, name] => (kind, name.rsplit('/').next()?, Some(key.to_owned())),
        _ => return None,
    };
    let secret = kind.eq_ignore_ascii_case("secret");
    (secret || kind.eq_ignore_ascii_case("configmap")).then(|| FailureCause::Missing {
        secret,
        name: name.to_owned(),
        key,
    })
}

impl FailureCause {
    /// A warning may well pass by itself: a healthy start fails its first probes too.
    pub fn health(&self) -> Health {
        match self {
            Self::Probe(Probe::Startup | Probe::Readiness) | Self::Gated | Self::SetUp => Health::Warning,
            _ => Health::Failing,
        }
    }

    pub fn sentence(&self) -> Text {
        match self {
            Self::ImagePull { container, image } => text!(
                "The image {image} of container {container} cannot be pulled.",
                "无法拉取容器 {container} 的镜像 {image}。"
            ),
            Self::Crash { container, exit_code } => text!(
                "Container {container} keeps exiting with code {exit_code}.",
                "容器 {container} 反复退出，退出码为 {exit_code}。"
            ),
            Self::OutOfMemory { container, limit: Some(limit) } => text!(
                "Container {container} was killed for lack of memory. Its limit is {limit}.",
                "容器 {container} 因内存不足被终止，其内存限制为 {limit}。"
            ),
            Self::OutOfMemory { container, limit: None } => text!(
                "Container {container} was killed for lack of memory on its node.",
                "容器 {container} 因节点内存不足被终止。"
            ),
            Self::CannotStart { container } => {
                text!("Container {container} cannot be started.", "容器 {container} 无法启动。")
            }
            Self::Missing { secret, name, key } => {
                let kind = if *secret { "Secret" } else { "ConfigMap" };
                match key {
                    Some(key) => text!("{kind} {name} has no key {key}.", "{kind} {name} 中没有键 {key}。"),
                    None => text!("{kind} {name} does not exist.", "{kind} {name} 不存在。"),
                }
            }
            Self::Probe(Probe::Startup) => text!("The startup probe is failing.", "启动探针检查未通过。"),
            Self::Probe(Probe::Readiness) => text!("The readiness probe is failing.", "就绪探针检查未通过。"),
            Self::Probe(Probe::Liveness) => text!(
                "The liveness probe is failing, so the container is restarted.",
                "存活探针检查未通过，容器因此被重启。"
            ),
            Self::Unschedulable => {
                text!("The scheduler finds no node for the pod.", "调度器找不到可运行该容器组的节点。")
            }
            Self::Gated => text!("A scheduling gate holds the pod back.", "调度门控阻止了该容器组的调度。"),
            Self::SetUp => text!(
                "The node cannot set up the pod's volumes, network or devices.",
                "节点无法为该容器组准备存储卷、网络或设备。"
            ),
            Self::Ended { reason } => text!("The node ended the pod: {reason}.", "节点终止了该容器组：{reason}。"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn sentence(list: &str, status: Value) -> Option<String> {
        let container = json!({"name": "app", "image": "box:9", "resources": {"limits": {"memory": "16Mi"}}});
        let mut status = status;
        status["name"] = json!("app");
        let statuses = if list == "containers" { "containerStatuses" } else { "initContainerStatuses" };
        PodFailure::of(Pod::of(&json!({"spec": {list: [container]}, "status": {statuses: [status]}})))
            .map(|t| t.cause.sentence().en)
    }

    fn waiting(reason: &str, message: &str) -> Value {
        json!({"state": {"waiting": {"reason": reason, "message": message}}})
    }

    fn looping(reason: &str, exit_code: i64) -> Value {
        let mut status = waiting("CrashLoopBackOff", "back-off 10s");
        status["lastState"] = json!({"terminated": {"reason": reason, "exitCode": exit_code}});
        status
    }

    #[test]
    fn each_state_of_a_container_has_its_sentence() {
        let config = |message| waiting("CreateContainerConfigError", message);
        let cases = [
            (waiting("ImagePullBackOff", ""), Some("The image box:9 of container app cannot be pulled.")),
            (looping("Error", 3), Some("Container app keeps exiting with code 3.")),
            (looping("Completed", 0), Some("Container app keeps exiting with code 0.")),
            (looping("OOMKilled", 137), Some("Container app was killed for lack of memory. Its limit is 16Mi.")),
            (looping("StartError", 128), Some("Container app cannot be started.")),
            (config("secret \"db\" not found"), Some("Secret db does not exist.")),
            (config("couldn't find key url in ConfigMap shop/settings"), Some("ConfigMap settings has no key url.")),
            (config("container has runAsNonRoot and image will run as root"), Some("Container app cannot be started.")),
            (waiting("ContainerCreating", ""), None),
            (json!({"state": {"running": {}}, "lastState": {"terminated": {"exitCode": 1}}}), None),
        ];
        for (status, expected) in cases {
            assert_eq!(sentence("containers", status.clone()).as_deref(), expected, "{status}");
        }
    }

    #[test]
    fn an_oom_kill_is_blamed_until_the_pod_has_been_ready_again() {
        use crate::features::rollouts::samples::time;
        let cause = |unready_since| {
            let killed = json!({"terminated": {"reason": "OOMKilled", "exitCode": 137}});
            let app = json!({"name": "app", "state": {"running": {"startedAt": time(50)}}, "lastState": killed});
            let ready = json!({"type": "Ready", "status": "False", "lastTransitionTime": time(unready_since)});
            let status = json!({"conditions": [ready], "containerStatuses": [app]});
            PodFailure::of(Pod::of(&json!({"spec": {"containers": [{"name": "app"}]}, "status": status})))
                .map(|found| found.cause)
        };
        assert_eq!(cause(10), Some(FailureCause::OutOfMemory { container: "app".into(), limit: None }));
        assert_eq!(cause(900), None);
    }

    #[test]
    fn an_init_container_that_has_finished_is_no_trouble() {
        let ended = |exit_code| sentence("initContainers", json!({"state": {"terminated": {"exitCode": exit_code}}}));
        assert_eq!((ended(0), ended(2).as_deref()), (None, Some("Container app keeps exiting with code 2.")));
    }

    #[test]
    fn an_event_counts_only_in_its_own_stage() {
        let mount = "MountVolume.SetUp failed for volume \"v\" : configmap \"settings\" not found";
        let cause =
            |reason, message, creating| PodFailure::of_event(reason, message, creating).map(|found| found.cause);
        assert_eq!(cause("FailedMount", mount, true).unwrap().sentence().en, "ConfigMap settings does not exist.");
        assert_eq!(cause("FailedMount", mount, false), None);
        assert_eq!(cause("Unhealthy", "Liveness probe failed: ", false), Some(FailureCause::Probe(Probe::Liveness)));
    }
}
