//! Which rule explains a pod, by how far it has come.

use std::collections::HashMap;

use super::scheduling::{OccupancyMemo, Scheduler};
use super::troubled_pod::TroubledPod;
use super::{configuration, crashes, images, nodes, probes, volumes};
use crate::base::text::{Label, some_of};
use crate::features::problems::context::Context;
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{FailureCause, PodFailure, Scheduling, WorkloadFacts};
use crate::features::problems::{Code, Severity};
use crate::kube::resources::{JOBS, PODS};
use crate::text;

/// After this long, a pod that is not ready is no longer just starting.
const STARTING_SECONDS: i64 = 300;
/// A volume or a network can take a few attempts.
const SET_UP_SECONDS: i64 = 20;

pub fn check(context: &Context, memo: &OccupancyMemo) -> Vec<Diagnosis> {
    let (pods, scheduler) = (context.each(PODS), Scheduler::new(memo));
    let troubled = pods.iter().filter(|row| !row.is_deleting()).filter_map(|row| TroubledPod::of(context, row));
    let mut siblings = HashMap::new();
    let diagnose = |pod: TroubledPod| {
        let job = context.owners(pod.row).into_iter().next().filter(|owner| owner.is(JOBS));
        let mut found = match job.as_ref().and_then(|job| job.facts::<WorkloadFacts>()) {
            // The Job's own rule speaks for its pods.
            Some(job) if job.has_succeeded() || job.failure().is_some() => None,
            Some(_) if pod.facts.finished => on_its_node(&pod).map(|found| found.severity(Severity::Warning)),
            _ if pod.trouble.scheduling != Scheduling::Bound => scheduler.diagnose(&pod),
            _ => nodes::of_pod(&pod).or_else(|| on_its_node(&pod)),
        }?;
        // Pods whose owner is of another kind, or may not be read, stand under the first of them.
        if let Some(owner) = pod.row.owner.clone().filter(|_| found.object.uid == pod.row.uid) {
            let first = siblings.entry((owner, found.code)).or_insert_with(|| pod.row.clone());
            found.object = first.clone();
        }
        Some(found)
    };
    troubled.filter_map(diagnose).collect()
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
    found.variant(reason).severity(if is_replaced { Severity::Warning } else { Severity::Failing })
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
    let mut failures = pod.events().iter().filter(|event| REASONS.contains(&event.reason.as_str()));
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
    let quote = if sentence.en.contains(said) { "" } else { said };
    let found = pod.diagnose(Code::SetUpFails, sentence).variant(&event.reason).quoting(quote);
    let found = found.caused_by(Role::Either, &volumes::device_claims(pod));
    (event.reason == "FailedPrepareDynamicResources" || pod.has_lasted(SET_UP_SECONDS)).then_some(found)
}

fn unexplained(pod: &TroubledPod) -> Option<Diagnosis> {
    let (status, gates) = (&pod.facts.status, some_of(&pod.trouble.closed_gates));
    let sentence = match pod.trouble.unready.is_empty() && &**status == "Running" && !gates.is_empty() {
        true => text!(
            "The pod's containers are ready, and its readiness gate {gates} is not true.",
            "容器均已就绪，但就绪门 {gates} 尚未通过。"
        ),
        false => text!(
            "The pod is {status} and not ready. Why is not known.",
            "容器组处于 {status} 状态且未就绪，原因未知。"
        ),
    };
    // A startup probe says how long a start may take, and a Job's pod needs no readiness.
    let is_allowed = pod.trouble.unready.iter().any(|container| !container.started)
        || pod.spec().restart_policy() != "Always" && !pod.facts.creating;
    (!is_allowed && pod.has_lasted(STARTING_SECONDS)).then(|| pod.diagnose(Code::NotReady, sentence))
}
