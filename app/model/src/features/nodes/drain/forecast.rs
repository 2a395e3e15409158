//! Each pod's forecast, before a drain begins.

use std::collections::HashMap;

use serde_json::Value;

use super::rules::{self, DaemonSets};
use super::{EvictionOutcome, PodForecast};
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Text, some_of};
use crate::features::problems::relocation::Rescheduling;
use crate::kube::pod::has_ended;
use crate::kube::resources::PODS;
use crate::kube::selector::Selector;
use crate::kube::views::{Pod, PodDisruptionBudget};
use crate::text;

pub struct DrainContext<'a> {
    pub cluster: &'a str,
    pub daemon_sets: &'a DaemonSets,
    /// By namespace. One whose budgets cannot be read is missing.
    pub budgets: &'a HashMap<String, Vec<Value>>,
    /// By the uid of each pod that [`is_replaced`], as far as that is known.
    pub rooms: &'a HashMap<String, Rescheduling>,
}

pub fn is_replaced(pod: Pod, daemon_sets: &DaemonSets) -> bool {
    let is_leaving = has_ended(pod) || pod.metadata().is_deleting();
    !is_leaving && rules::losses(pod, daemon_sets).is_some_and(|losses| !losses.contains(&EvictionOutcome::GoneForGood))
}

pub fn target(cluster: &str, pod: Pod) -> Target {
    let (metadata, cluster, resource) = (pod.metadata(), cluster.to_owned(), PODS.to_owned());
    let object =
        ObjectRef { cluster, resource, namespace: Some(metadata.namespace().into()), name: metadata.name().into() };
    Target { object, uid: metadata.uid().to_owned() }
}

/// The worst first.
pub fn of(pods: &[Value], around: &DrainContext) -> Vec<PodForecast> {
    let mut used = HashMap::new();
    let mut all: Vec<_> = pods.iter().map(|pod| of_pod(Pod::of(pod), around, &mut used)).collect();
    all.sort_by_key(|one| one.outcomes.first().copied());
    all
}

/// `used` counts, by a budget's uid, the evictions that it has allowed so far.
fn of_pod<'a>(pod: Pod, around: &DrainContext<'a>, used: &mut HashMap<&'a str, i64>) -> PodForecast {
    let (kind, owner) = (pod.metadata().controller().kind(), pod.metadata().controller().name());
    let loss = |outcome: EvictionOutcome| match outcome {
        EvictionOutcome::GoneForGood if owner.is_empty() => (outcome, text!("It has no controller.", "它没有控制器。")),
        EvictionOutcome::GoneForGood => {
            (outcome, text!("Its {kind} {owner} no longer exists.", "它的 {kind} {owner} 已不存在。"))
        }
        _ => {
            let volumes = some_of(&rules::local_volumes(pod));
            (outcome, text!("Its emptyDir {volumes} is deleted.", "它的 emptyDir {volumes} 将被删除。"))
        }
    };
    let mut found: Vec<(EvictionOutcome, Text)> = match rules::losses(pod, around.daemon_sets) {
        None if rules::is_mirror(pod) => {
            vec![(EvictionOutcome::Skipped, text!("It is a static pod.", "它是静态容器组。"))]
        }
        None => {
            vec![(EvictionOutcome::Skipped, text!("It belongs to DaemonSet {owner}.", "它属于守护进程集 {owner}。"))]
        }
        Some(_) if has_ended(pod) => {
            vec![(EvictionOutcome::Ended, text!("It is deleted, with its logs.", "它将连同日志一起被删除。"))]
        }
        Some(losses) => losses.into_iter().map(loss).collect(),
    };
    let is_evicted =
        !found.iter().any(|(outcome, _)| matches!(outcome, EvictionOutcome::Skipped | EvictionOutcome::Ended));
    let mut unknown = None;
    if is_evicted && pod.metadata().is_deleting() {
        found.push((EvictionOutcome::Ended, text!("It is already terminating.", "它已在终止中。")));
    } else if is_evicted {
        match around.budgets.get(pod.metadata().namespace()) {
            Some(budgets) => found.extend(budget(pod, budgets, used)),
            None => unknown = Some(text!("Its disruption budgets could not be read.", "无法读取其中断预算。")),
        }
        found.extend(is_replaced(pod, around.daemon_sets).then(|| successor(pod, around)));
    }
    found.sort_by_key(|(outcome, _)| *outcome);
    let (outcomes, sentences): (_, Vec<_>) = found.into_iter().unzip();
    let why = sentences.into_iter().chain(unknown).reduce(Text::then).unwrap_or_else(|| Text::verbatim(""));
    PodForecast { pod: target(around.cluster, pod), node: pod.spec().node_name().to_owned(), outcomes, why }
}

fn successor(pod: Pod, around: &DrainContext) -> (EvictionOutcome, Text) {
    let (kind, owner) = (pod.metadata().controller().kind(), pod.metadata().controller().name());
    let by = match kind {
        "ReplicaSet" | "StatefulSet" | "ReplicationController" => {
            text!("{kind} {owner} replaces it.", "{kind} {owner} 会重建它。")
        }
        "Job" => {
            text!("Job {owner} replaces it, if it has attempts left.", "如果还有重试次数，任务 {owner} 会重建它。")
        }
        _ => text!("{kind} {owner} decides whether to replace it.", "是否重建由 {kind} {owner} 决定。"),
    };
    // A scheduler's binding is not recorded there, so this was written by the pod's maker.
    let is_pinned =
        pod.metadata().managed_fields().iter().any(|one| one.fields_v1().raw()["f:spec"]["f:nodeName"].is_object());
    let (outcome, room) = match around.rooms.get(pod.metadata().uid()) {
        _ if is_pinned => (
            EvictionOutcome::NoRoom,
            text!("It sets nodeName, so it returns to this node.", "它设置了 nodeName，因此会回到此节点。"),
        ),
        Some(Rescheduling::On(node)) => {
            (EvictionOutcome::ComesBack, text!("There is room on {node}.", "{node} 可以容纳它。"))
        }
        Some(Rescheduling::Nowhere(why)) => (EvictionOutcome::NoRoom, why.clone()),
        None => (
            EvictionOutcome::RoomUnknown,
            text!("Whether another node has room is not known.", "无法得知其他节点能否容纳它。"),
        ),
    };
    (outcome, by.then(room))
}

/// Why the API server would refuse the eviction for now.
fn budget<'a>(pod: Pod, budgets: &'a [Value], used: &mut HashMap<&'a str, i64>) -> Option<(EvictionOutcome, Text)> {
    let covers = |budget: &PodDisruptionBudget| {
        let selector = budget.spec().selector();
        selector.exists() && Selector::of(selector).matches(|key| pod.metadata().labels().get(key))
    };
    let covering: Vec<_> = budgets.iter().map(PodDisruptionBudget::of).filter(covers).collect();
    let names = some_of(&covering.iter().map(|budget| budget.metadata().name()).collect::<Vec<_>>());
    let budget = match covering[..] {
        _ if pod.status().phase() == "Pending" => return None,
        [] => return None,
        [budget] => budget,
        _ => {
            return Some((
                EvictionOutcome::Refused,
                text!(
                    "The budgets {names} all cover it, and the cluster evicts no pod that has several.",
                    "中断预算 {names} 同时覆盖它，而集群不会驱逐有多个预算的容器组。"
                ),
            ));
        }
    };
    let status = budget.status();
    let (healthy, needed) = (status.current_healthy(), status.desired_healthy());
    let frees_unready =
        budget.spec().unhealthy_pod_eviction_policy() == "AlwaysAllow" || (needed > 0 && healthy >= needed);
    if frees_unready && !pod.condition("Ready").is_true() {
        return None;
    }
    let used = used.entry(budget.metadata().uid()).or_default();
    *used += 1;
    (*used > status.disruptions_allowed()).then(|| {
        (
            EvictionOutcome::Budget,
            text!(
                "Disruption budget {names} needs {needed} healthy, and has {healthy}.",
                "中断预算 {names} 需要 {needed} 个健康的容器组，现有 {healthy} 个。"
            ),
        )
    })
}
