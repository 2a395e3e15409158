//! A Deployment's new pod, whose place one of its old pods still takes.

use std::collections::{BTreeMap, HashSet};

use super::filters::{FilterFailure, RuledOut};
use super::topology::TopologyFailure;
use crate::base::text::Label;
use crate::features::problems::Severity;
use crate::features::problems::context::Row;
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{PodFacts, Revision, WorkloadFacts};
use crate::features::problems::remedy::Remedy;
use crate::features::problems::rules::troubled_pod::TroubledPod;
use crate::text;

/// How long the controller may take to stop an old pod, once it may.
const STEP_SECONDS: i64 = 5;

/// Whether stopping a pod of an earlier revision would lift what rules some node out.
pub fn is_behind_old_pod(pod: &TroubledPod, groups: &BTreeMap<FilterFailure, Vec<RuledOut>>) -> bool {
    let revision = |row: &Row| pod.context.owners(row).first()?.facts().map(|Revision(number)| *number);
    let Some(own) = revision(pod.row) else { return false };
    let old = pod.context.pods_of(&pod.context.top(pod.row)).iter();
    let old: Vec<_> = old.filter(|other| revision(other).is_some_and(|number| number < own)).collect();
    let uids: HashSet<_> = old.iter().map(|other| &other.uid).collect();
    let on_node: BTreeMap<_, &PodFacts> =
        old.iter().filter_map(|other| Some((other.node.as_deref()?, other.facts()?))).collect();
    let lifts = |failure: &FilterFailure, ruled_out: &RuledOut| {
        let there = on_node.get(ruled_out.node.name.as_str());
        match failure {
            FilterFailure::HostPort { .. } => ruled_out.holders.iter().any(|holder| uids.contains(&holder.uid)),
            FilterFailure::Resource { name, request } => there.is_some_and(|old| {
                let freed = old.spec.requests.iter().find(|(own, _)| **own == **name).map_or(0, |(_, amount)| *amount);
                name == "pods" || ruled_out.free + freed >= *request
            }),
            FilterFailure::Topology(TopologyFailure::NoLabel { .. } | TopologyFailure::Affinity { .. }) => false,
            FilterFailure::Topology(_) => there.is_some(),
            FilterFailure::Excluded(_) | FilterFailure::Volume { .. } => false,
        }
    };
    groups.iter().any(|(failure, nodes)| nodes.iter().any(|ruled_out| lifts(failure, ruled_out)))
}

/// The pods that the rollout waits for before it stops another old one. `None` if it has come to a halt.
pub fn awaited(pod: &TroubledPod) -> Option<Vec<Row>> {
    let (context, top) = (pod.context, pod.context.top(pod.row));
    let settling = top.facts::<WorkloadFacts>()?.min_ready_seconds + STEP_SECONDS;
    let is_moving = |other: &&Row| {
        let ready_since = other.facts::<PodFacts>().and_then(|facts| facts.ready_since);
        let is_placed = other.owner == pod.row.owner && other.node.is_some();
        other.is_deleting() || (is_placed && ready_since.is_none_or(|since| !context.has_lasted(since, settling)))
    };
    let moving: Vec<_> = context.pods_of(&top).iter().filter(is_moving).cloned().collect();
    (!moving.is_empty() || !pod.has_lasted(STEP_SECONDS)).then_some(moving)
}

pub fn explain(found: Diagnosis, awaited: Option<&[Row]>) -> Diagnosis {
    if let Some(awaited) = awaited {
        let sentence = text!("A new pod waits for the place of an old one.", "一个新容器组在等待旧容器组让出位置。");
        return Diagnosis { sentence, ..found }.severity(Severity::Warning).caused_by(Role::Symptom, awaited);
    }
    let why = text!(
        "An old pod of its own takes such a place, and the rollout stops no more of them until a new one is ready.",
        "它自己的旧容器组占用着这样的位置，而在新容器组就绪之前，发布不会再停止旧容器组。"
    );
    let advice =
        Label("Raise the strategy's maxUnavailable, or add a node.", "调高更新策略的 maxUnavailable，或添加节点。");
    let edit = Remedy::edit(&found.object, "spec.strategy", Label("Edit the strategy", "修改更新策略"));
    Diagnosis { sentence: found.sentence.clone().then(why), ..found }.advising(advice).step(edit)
}
