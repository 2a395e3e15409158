//! A node that is not ready or under pressure, as the cause of its pods' trouble.

use super::troubled_pod::TroubledPod;
use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Lookup, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{FailureCause, PodFacts};
use crate::kube::conditions::KeptCondition;
use crate::kube::placement::{CORDON, NodeFacts};
use crate::kube::resources::{NODES, PODS};
use crate::text;

/// What the kubelet of every new node says at first.
const JOINING: [&str; 3] = ["network not ready", "not yet initialized", "may not have completed yet"];
const JOINING_SECONDS: i64 = 120;
const SETTLING_SECONDS: i64 = 5;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for (row, node) in context.each(NODES).with::<NodeFacts>() {
        found.extend(diagnose(context, row));
        if node.taints.iter().any(|taint| taint.key == CORDON) {
            let name = &row.name;
            let sentence = text!(
                "Node {name} is cordoned, so it takes no new pods.",
                "节点 {name} 已暂停调度，不再接收新的容器组。"
            );
            found.push(Diagnosis::new(Code::NodeCordoned, row, sentence));
        }
    }
    if found.iter().any(|one| one.code == Code::NodeNotReady) {
        let pods = context.snapshot.peek(PODS, None).unwrap_or_default();
        let stranded: Vec<_> = pods.with::<PodFacts>().filter(|(_, pod)| !pod.is_ready() && !pod.finished).collect();
        for node in found.iter_mut().filter(|one| one.code == Code::NodeNotReady) {
            let own = stranded.iter().filter(|(row, _)| row.node.as_ref() == Some(&node.object.name));
            node.affected.extend(own.map(|(row, _)| (*row).clone()));
        }
    }
    found
}

fn diagnose(context: &Context, row: &Row) -> Option<Diagnosis> {
    let (name, troubles) = (&row.name, &row.facts::<NodeFacts>()?.troubles);
    let KeptCondition { type_, status, reason, message, since } = troubles.first()?;
    let is_joining = type_ == "NetworkUnavailable" || JOINING.iter().any(|words| message.contains(words));
    if is_joining && !context.has_lasted(row.created, JOINING_SECONDS) {
        return None;
    }
    let all = troubles.iter().map(|one| one.type_.as_str()).collect::<Vec<_>>().join(", ");
    let (code, sentence) = match (type_.as_str(), status.as_str()) {
        ("Ready", "Unknown") => (
            Code::NodeNotReady,
            text!(
                "Node {name} is not ready: its kubelet has stopped reporting.",
                "节点 {name} 未就绪：其 kubelet 已停止上报。"
            ),
        ),
        ("Ready", _) if reason.is_empty() => {
            (Code::NodeNotReady, text!("Node {name} is not ready.", "节点 {name} 未就绪。"))
        }
        ("Ready", _) => {
            (Code::NodeNotReady, text!("Node {name} is not ready: {reason}.", "节点 {name} 未就绪：{reason}。"))
        }
        _ => (Code::NodePressure, text!("Node {name} reports {all}.", "节点 {name} 报告了 {all}。")),
    };
    Some(Diagnosis::new(code, row, sentence).since(*since).quoting(message))
}

/// The trouble of a pod's node, if the reader may know it.
pub fn under(context: &Context, pod: &Row) -> Option<Diagnosis> {
    let node = pod.node.as_deref()?;
    Some(diagnose(context, context.snapshot.peek(NODES, None)?.named(node)?)?.affecting(context.lineage(pod)))
}

pub fn of_pod(pod: &TroubledPod) -> Option<Diagnosis> {
    let is_evicted = matches!(pod.facts.failure().map(|one| &one.cause), Some(FailureCause::Ended { reason }) if reason == "Evicted");
    if !is_evicted && (pod.facts.finished || pod.facts.is_ready()) {
        return None;
    }
    let Some(found) = under(pod.context, pod.row) else { return missing(pod) };
    match found.code {
        Code::NodeNotReady => (!is_evicted).then_some(found),
        _ if is_evicted => Some(found.detail(text!("It has evicted pods for that.", "它已因此驱逐容器组。"))),
        _ => (pod.facts.creating && found.sentence.en.contains("NetworkUnavailable")).then_some(found),
    }
}

/// Kubernetes deletes such a pod within about a minute, and its owner makes another.
fn missing(pod: &TroubledPod) -> Option<Diagnosis> {
    let (name, nodes) =
        (pod.row.node.as_deref().filter(|_| pod.facts.creating)?, pod.context.snapshot.peek(NODES, None)?);
    if nodes.named(name).is_some() || pod.facts.finished || !pod.has_lasted(SETTLING_SECONDS) {
        return None;
    }
    let Lookup::Absent(suggestion) = pod.context.find(NODES, name) else { return None };
    let sentence = text!(
        "The pod is assigned to node {name}, which does not exist.",
        "容器组被指定到节点 {name}，但该节点不存在。"
    );
    let edit = pod.context.edit_template(pod.row, Label("Edit the node", "修改节点"), |_| Some("nodeName".into()));
    Some(pod.diagnose(Code::NodeMissing, sentence.then(suggestion)).step(edit))
}
