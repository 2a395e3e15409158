//! Which rule explains a pod, by how far it has come.

use std::collections::HashMap;

use super::scheduling::{OccupancyMemo, Scheduler};
use super::troubled_pod::TroubledPod;
use super::{configuration, crashes, images, nodes, probes, volumes};
use crate::base::text::{Label, some_of};
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{
    EventFacts, FailureCause, PodFacts, PodFailure, Scheduling, UnreadyContainer, WorkloadFacts,
};
use crate::features::problems::{Code, Severity};
use crate::kube::resources::{JOBS, PODS};
use crate::text;

/// After this long, a pod that is not ready is no longer just starting.
const STARTING_SECONDS: i64 = 300;
const INITIALIZING_SECONDS: i64 = 45;
/// A volume or a network can take a few attempts.
const SET_UP_SECONDS: i64 = 20;
/// After this long, what a node has left of a pod that its owner replaces is only a hint.
const REPLACED_SECONDS: i64 = 3600;

pub fn check(context: &Context, memo: &OccupancyMemo) -> Vec<Diagnosis> {
    let pods = context.each(PODS);
    let scheduler = Scheduler::new(memo, &pods);
    let troubled = pods.iter().filter(|row| !row.is_deleting()).filter_map(|row| TroubledPod::of(context, row));
    let mut siblings = HashMap::new();
    let diagnose = |pod: TroubledPod| {
        let job = context.owners(pod.row).into_iter().next().filter(|owner| owner.is(JOBS));
        let has_exited = pod.facts.failure().is_some_and(|one| matches!(one.cause, FailureCause::Exit(_)));
        let mut found = match job.as_ref().and_then(|job| job.facts::<WorkloadFacts>()) {
            // The Job's own rule speaks for its pods.
            Some(job) if job.has_succeeded() || job.failure().is_some() => None,
            Some(_) if pod.facts.finished => attempt(&pod),
            Some(_) if has_exited => nodes::of_pod(&pod).or_else(|| attempt(&pod)),
            _ if pod.trouble.scheduling != Scheduling::Bound => scheduler.diagnose(&pod),
            _ => nodes::of_pod(&pod).or_else(|| on_its_node(&pod)),
        }?;
        // Pods whose owner is of another kind, or may not be read, stand under the first of them.
        if let Some(owner) = pod.row.owner.clone().filter(|_| found.object.uid == pod.row.uid) {
            let first = siblings.entry((owner, found.code, found.variant)).or_insert_with(|| pod.row.clone());
            found.object = first.clone();
        }
        Some(found)
    };
    troubled.filter_map(diagnose).collect()
}

/// Of a failure that its Job will try to get past.
fn attempt(pod: &TroubledPod) -> Option<Diagnosis> {
    let found = on_its_node(pod)?;
    let (context, top) = (pod.context, pod.context.top(pod.row));
    let is_next = |other: &Row| other.owner == pod.row.owner && other.facts().is_some_and(PodFacts::is_ready);
    let most = if context.pods_of(&top).iter().any(is_next) { Severity::Hint } else { Severity::Warning };
    // If its CronJob's last run has failed, this is more of the same.
    let runs = context.snapshot.owned_by(JOBS, context.namespace, &top.uid).unwrap_or_default();
    let failed = runs.with::<WorkloadFacts>().filter(|(_, run)| run.failure().is_some()).map(|(row, _)| row);
    let (severity, role) = (found.severity.max(most), found.role);
    Some(found.severity(severity).caused_by(role, failed))
}

pub fn on_its_node(pod: &TroubledPod) -> Option<Diagnosis> {
    let own = pod.trouble.failure.as_ref().and_then(|failure| of_failure(pod, failure));
    let is_waiting = !pod.facts.is_ready() && !pod.facts.finished;
    let other =
        || if pod.facts.creating { being_set_up(pod) } else { probes::of_unready(pod) }.or_else(|| unexplained(pod));
    match own {
        Some(found) if found.severity.is_problem() => Some(found),
        _ => is_waiting.then(other).flatten().or(own),
    }
}

fn of_failure(pod: &TroubledPod, PodFailure { cause, container, quote }: &PodFailure) -> Option<Diagnosis> {
    Some(match cause {
        FailureCause::ImagePull { image, reason } => images::diagnose(pod, container, image, reason, quote),
        FailureCause::Exit(exit) => crashes::diagnose(pod, container, exit, quote)?,
        FailureCause::Missing { resource, name, key } => configuration::diagnose(pod, resource, name, key.as_deref())?,
        FailureCause::PostStartHook => crashes::hook(pod, container, quote),
        FailureCause::CannotStart => {
            let (field, label) = match quote.contains("exec") {
                true => ("command", Label("Edit the command", "修改命令")),
                false => ("securityContext", Label("Edit the container", "修改容器")),
            };
            let cause = last_clause(quote);
            let sentence =
                text!("Container {container} cannot be started: {cause}.", "容器 {container} 无法启动：{cause}。");
            pod.diagnose(Code::CannotStart, sentence)
                .variant(container)
                .quoting(quote)
                .step(pod.edit(container, field, label))
        }
        FailureCause::Ended { reason } => ended(pod, reason, quote),
    })
}

/// The runtime wraps its error in several layers, and the kubelet adds the pod's name.
fn last_clause(message: &str) -> &str {
    let message = message.split(" (pod: ").next().unwrap_or_default().trim_end_matches(": unknown");
    let start = ["error during container init: ", "unable to start container process: "]
        .iter()
        .find_map(|mark| message.split_once(mark));
    start.map_or(message, |(_, rest)| rest).trim_end_matches('.')
}

fn ended(pod: &TroubledPod, reason: &str, said: &str) -> Diagnosis {
    let node = pod.row.node.as_deref().unwrap_or_default();
    let is_replaced = pod.row.owner.is_some();
    let found = match reason {
        "Evicted" => {
            let sentence = text!("Node {node} evicted the pod. {said}", "节点 {node} 驱逐了该容器组。{said}");
            let first = pod.facts.spec.containers.last().map_or("", |container| &container.name);
            pod.diagnose(Code::Evicted, sentence).step(pod.edit(
                first,
                "resources",
                Label("Edit the resources", "修改资源"),
            ))
        }
        // What a node that shuts down leaves of its pods.
        "Terminated" | "NodeShutdown" | "Shutdown" | "Failed" if is_replaced => {
            let sentence =
                text!("The pod has ended, and its owner makes another.", "该容器组已结束，其所有者会另行创建。");
            return Diagnosis::new(Code::Note, pod.row, sentence).quoting(said);
        }
        _ => pod.diagnose(
            Code::PodEnded,
            text!("Node {node} ended the pod: {reason}. {said}", "节点 {node} 终止了该容器组：{reason}。{said}"),
        ),
    };
    let severity = match is_replaced {
        true if pod.has_lasted(REPLACED_SECONDS) => Severity::Hint,
        true => Severity::Warning,
        false => Severity::Failing,
    };
    found.variant(format!("{reason} {severity:?}")).severity(severity)
}

/// Only events tell of this stage. They outlive what they report, so the latest counts.
fn being_set_up(pod: &TroubledPod) -> Option<Diagnosis> {
    const REASONS: [&str; 5] = [
        "FailedMount",
        "FailedAttachVolume",
        "FailedCreatePodSandBox",
        "FailedPrepareDynamicResources",
        "NetworkNotReady",
    ];
    let recent = pod.events().iter().take_while(|event| event.reason != "Pulling");
    let attached = pod.events().iter().find(|event| event.reason == "SuccessfulAttachVolume");
    let is_over =
        |event: &EventFacts| event.reason == "FailedAttachVolume" && attached.is_some_and(|one| one.last >= event.last);
    let mut failures = recent.filter(|event| REASONS.contains(&event.reason.as_str()) && !is_over(event));
    // The kubelet follows a failed mount with a timeout, which names no cause.
    let event =
        failures.clone().find(|event| !event.message.starts_with("Unable to attach or mount")).or(failures.next())?;
    if let Some(FailureCause::Missing { resource, name, key }) = FailureCause::missing(&event.message) {
        return configuration::diagnose(pod, resource, &name, key.as_deref());
    }
    if let Some((_, key)) =
        event.message.split_once("references non-existent ").and_then(|(_, rest)| rest.split_once("key: "))
    {
        return configuration::of_volume_key(pod, &event.message, key);
    }
    if event.message.starts_with("Multi-Attach error") {
        return volumes::held(pod, &event.message).filter(|_| pod.has_lasted(SET_UP_SECONDS));
    }
    let said = &event.message;
    let sentence = match event.reason.as_str() {
        "FailedMount" | "FailedAttachVolume" => {
            text!("The node cannot mount a volume: {said}", "节点无法挂载数据卷：{said}")
        }
        "FailedPrepareDynamicResources" => {
            text!("The node cannot get the pod's devices ready.", "节点无法为该容器组准备设备。")
        }
        _ => text!("The node cannot set up the pod's sandbox or network.", "节点无法为该容器组创建沙箱或网络。"),
    };
    let quote = if sentence.en.contains(said.as_str()) { "" } else { said };
    let edit = pod.context.edit_template(pod.row, Label("Edit the volumes", "修改数据卷"), |_| {
        (event.reason == "FailedMount").then(|| "volumes".into())
    });
    let found = pod.diagnose(Code::SetUpFails, sentence).variant(event.reason.as_str()).quoting(quote).step(edit);
    match event.reason.as_str() {
        "FailedPrepareDynamicResources" => Some(found.caused_by(Role::Fallback, &volumes::device_claims(pod))),
        _ => pod.has_lasted(SET_UP_SECONDS).then_some(found),
    }
}

/// It may be waiting for something that never comes, or be slow by design.
fn initializing(pod: &TroubledPod, name: &str, since: i64) -> Option<Diagnosis> {
    let sentence = text!(
        "Init container {name} is still running, and the other containers wait for it.",
        "初始化容器 {name} 仍在运行，其他容器都在等待它。"
    );
    let is_overdue = pod.spec().restart_policy() == "Always" && pod.context.has_lasted(since, STARTING_SECONDS);
    let found =
        pod.diagnose(Code::InitRunning, sentence).severity(if is_overdue { Severity::Warning } else { Severity::Hint });
    let found = found.since(since).step(pod.edit(name, "command", Label("Edit the command", "修改命令")));
    pod.context.has_lasted(since, INITIALIZING_SECONDS).then(|| Diagnosis { log: pod.log(name, false, 0), ..found })
}

fn unexplained(pod: &TroubledPod) -> Option<Diagnosis> {
    if let Some(UnreadyContainer { name, running_since, .. }) = &pod.trouble.initializing {
        return initializing(pod, name, *running_since);
    }
    let (status, gates) = (&pod.facts.status, some_of(&pod.trouble.closed_gates));
    let is_gated = pod.trouble.unready.is_empty() && &**status == "Running" && !gates.is_empty();
    // A startup probe says how long a start may take, and a Job's pod needs no readiness.
    let is_allowed = pod.trouble.unready.iter().any(|container| !container.started)
        || pod.spec().restart_policy() != "Always" && !pod.facts.creating;
    let is_overdue = !is_allowed && pod.has_lasted(STARTING_SECONDS);
    if is_allowed || !(is_overdue || is_gated && pod.has_lasted(INITIALIZING_SECONDS)) {
        return None;
    }
    let sentence = match is_gated {
        true => text!(
            "The pod's containers are ready, and its readiness gate {gates} is not true.",
            "容器均已就绪，但就绪门 {gates} 尚未通过。"
        ),
        false => text!(
            "The pod is {status} and not ready. Why is not known.",
            "容器组处于 {status} 状态且未就绪，原因未知。"
        ),
    };
    let advice = Label("Check the controller that sets this condition.", "检查负责设置该状况的控制器。");
    let found = pod.diagnose(Code::NotReady, sentence).advising(is_gated.then_some(advice));
    Some(if is_overdue {
        found
    } else {
        found.severity(Severity::Hint).caused_by(Role::Either, [&pod.context.top(pod.row)])
    })
}
