//! A sentence for each group of nodes that a pod cannot have.

use std::collections::{BTreeMap, BTreeSet};

use super::filters::{FilterFailure, RuledOut};
use super::topology::TopologyFailure;
use crate::base::nearest::nearest;
use crate::base::text::{Label, Text, some_named, some_of};
use crate::features::problems::context::suggest;
use crate::features::problems::remedy::Remedy;
use crate::features::problems::rules::troubled_pod::TroubledPod;
use crate::kube::placement::{CORDON, Exclusion};
use crate::kube::pod::containers;
use crate::kube::requests::{show, thousandths};
use crate::text;

#[derive(Clone)]
pub struct Explanation {
    /// About the nodes that came furthest.
    pub sentence: Text,
    pub others: Vec<Text>,
    pub variant: String,
    pub advice: Option<Label>,
    pub step: Option<Remedy>,
}

pub fn explain(pod: &TroubledPod, groups: &BTreeMap<FilterFailure, Vec<RuledOut>>) -> Explanation {
    let mut groups: Vec<_> = groups.iter().rev().collect();
    // Few pods are meant for the control plane, so its taint is seldom the one to act on.
    groups.sort_by_key(|(failure, _)| matches!(failure, FilterFailure::Excluded(Exclusion::Taint { taint, .. }) if taint.starts_with("node-role.kubernetes.io/control-plane") || taint.starts_with("node-role.kubernetes.io/master")));
    let mut sentences = groups.iter().map(|(failure, nodes)| sentence(pod, failure, nodes));
    let furthest = groups.first().map(|(failure, _)| *failure);
    Explanation {
        sentence: sentences.next().unwrap_or_else(|| text!("The cluster has no nodes.", "集群中没有节点。")),
        others: sentences.collect(),
        variant: format!("{furthest:?}"),
        advice: furthest.and_then(advice),
        step: furthest.and_then(|failure| step(pod, failure)),
    }
}

fn advice(failure: &FilterFailure) -> Option<Label> {
    Some(match failure {
        FilterFailure::Excluded(Exclusion::Taint { taint, .. }) if taint.starts_with(CORDON) => {
            Label("Uncordon a node, or add one.", "恢复某个节点的调度，或添加节点。")
        }
        FilterFailure::Volume { .. } => Label(
            "Let the pod run where its volume is, or make the claim again.",
            "让容器组运行在其存储卷所在的位置，或重建声明。",
        ),
        _ => return None,
    })
}

fn sentence(pod: &TroubledPod, failure: &FilterFailure, group: &[RuledOut]) -> Text {
    let nodes = some_of(&group.iter().map(|one| &one.node.name).collect::<Vec<_>>());
    match failure {
        FilterFailure::Excluded(Exclusion::Taint { taint, .. }) if taint.starts_with(CORDON) => {
            text!("A cordon excludes {nodes}.", "{nodes} 已暂停调度。")
        }
        FilterFailure::Excluded(Exclusion::Taint { taint, .. }) => {
            text!("The untolerated taint {taint} excludes {nodes}.", "未容忍的污点 {taint} 排除了 {nodes}。")
                .then(nearest_toleration(pod, taint))
        }
        FilterFailure::Excluded(exclusion @ Exclusion::Selector(term)) => {
            text!("The node selector {term} excludes {nodes}.", "节点选择器 {term} 排除了 {nodes}。")
                .then(labels(exclusion, group))
        }
        FilterFailure::Excluded(exclusion) => {
            let terms = terms(exclusion).join(" | ");
            text!("The node affinity {terms} excludes {nodes}.", "节点亲和性 {terms} 排除了 {nodes}。")
                .then(labels(exclusion, group))
        }
        FilterFailure::Volume { claim, volume, exclusion } => {
            let terms = terms(exclusion).join(" | ");
            text!(
                "Volume {volume} of claim {claim} needs a node with {terms}, which excludes {nodes}.",
                "声明 {claim} 的存储卷 {volume} 需要满足 {terms} 的节点，因此排除了 {nodes}。"
            )
            .then(labels(exclusion, group))
        }
        FilterFailure::HostPort { port, protocol } => {
            let holders = holders(group);
            text!(
                "Host port {port}/{protocol} is taken on {nodes}, by {holders}.",
                "主机端口 {port}/{protocol} 在 {nodes} 上已被 {holders} 占用。"
            )
        }
        FilterFailure::Resource { name, .. } if name == "pods" => {
            text!("There is no room for another pod on {nodes}.", "{nodes} 上的容器组数量已达上限。")
        }
        FilterFailure::Resource { name, request } => {
            let best = group.iter().min_by_key(|one| -one.free).unwrap_or(&group[0]);
            let (request, free, node) = (as_typed(pod, name, *request), amount(name, best.free), &best.node.name);
            let asks = text!(
                "It requests {request} of {name}, which excludes {nodes}.",
                "它请求 {request} 的 {name}，因此排除了 {nodes}。"
            );
            if group.iter().all(|one| one.node.allocatable(name) == 0) {
                return asks.then(not_offered(name, group));
            }
            let holders = holders(group);
            asks.then(match best.is_exact {
                _ if best.free == 0 => text!("None is free there.", "这些节点上没有空闲量。"),
                true => text!("The most that is free is {free}, on {node}.", "空闲最多的是 {node}，有 {free}。"),
                false => text!("No more than {free} can be free, on {node}.", "空闲量至多为 {node} 上的 {free}。"),
            })
            .then((!holders.is_empty()).then(|| text!("It is held by {holders}.", "占用者：{holders}。")))
        }
        FilterFailure::Topology(failure) => of_topology(failure, &nodes),
    }
}

fn holders(group: &[RuledOut]) -> String {
    some_named(group.iter().flat_map(|one| &one.holders), |pod| format!("{}/{}", pod.namespace, pod.name))
}

fn not_offered(resource: &str, group: &[RuledOut]) -> Text {
    let all = || group.iter().flat_map(|one| &one.node.extended);
    if all().any(|(name, capacity)| name == resource && *capacity > 0) {
        return text!(
            "None of those devices is healthy there. Check that their device plugin runs.",
            "这些节点上的此类设备都不健康。请确认其设备插件正在运行。"
        );
    }
    let others: BTreeSet<_> = all().map(|(name, _)| name.as_str()).filter(|name| *name != resource).collect();
    text!("No node there offers that resource.", "这些节点都不提供该资源。").then(suggest(resource, others.into_iter()))
}

/// One that was probably meant for a taint.
fn nearest_toleration(pod: &TroubledPod, taint: &str) -> Option<Text> {
    // Every pod has some of Kubernetes' own, which are all alike.
    let own = pod.spec().tolerations().iter().filter(|one| !one.key().starts_with("node.kubernetes.io/"));
    let key = nearest(taint.split(['=', ':']).next()?, own.clone().map(|one| one.key()))?;
    let near = own.into_iter().find(|one| one.key() == key)?;
    let part = |mark: &str, value: &str| if value.is_empty() { String::new() } else { format!("{mark}{value}") };
    let near = [key, &part("=", near.value()), &part(":", near.effect())].concat();
    Some(text!("Its toleration {near} does not match that.", "其容忍 {near} 与之不匹配。"))
}

fn of_topology(failure: &TopologyFailure, nodes: &str) -> Text {
    match failure {
        TopologyFailure::NoLabel { key } => {
            text!("Its topology key {key} is no label of {nodes}.", "{nodes} 没有其拓扑键 {key} 对应的标签。")
        }
        TopologyFailure::Affinity { selector, key } => text!(
            "Its pod affinity needs a pod with {selector} in the same {key}, which excludes {nodes}.",
            "其容器组亲和性要求同一 {key} 中有匹配 {selector} 的容器组，因此排除了 {nodes}。"
        ),
        TopologyFailure::AntiAffinity { selector, key } => text!(
            "Its anti-affinity forbids a pod with {selector} in the same {key}, which excludes {nodes}.",
            "其反亲和性不允许同一 {key} 中有匹配 {selector} 的容器组，因此排除了 {nodes}。"
        ),
        TopologyFailure::Repelled { selector, key } => text!(
            "The anti-affinity of other pods forbids a pod with {selector} in their {key}, which excludes {nodes}.",
            "其他容器组的反亲和性不允许其所在的 {key} 中有匹配 {selector} 的容器组，因此排除了 {nodes}。"
        ),
        TopologyFailure::Spread { selector, key, max_skew } => text!(
            "Its topology spread lets the pods with {selector} differ by {max_skew} over {key}, which excludes {nodes}.",
            "其拓扑分布约束要求匹配 {selector} 的容器组在各 {key} 之间最多相差 {max_skew} 个，因此排除了 {nodes}。"
        ),
    }
}

fn terms(exclusion: &Exclusion) -> Vec<&str> {
    match exclusion {
        Exclusion::Affinity(terms) => terms.iter().map(String::as_str).filter(|term| !term.is_empty()).collect(),
        Exclusion::NodeName(term) | Exclusion::Selector(term) | Exclusion::UnknownOperator(term) => vec![term],
        Exclusion::Taint { taint, .. } => vec![taint],
    }
}

/// What the nodes have under the key of the first term, or under the key that is most like it.
fn labels(exclusion: &Exclusion, group: &[RuledOut]) -> Option<Text> {
    let key = terms(exclusion).first()?.trim_start_matches('!').split(['=', '!', ' ', '<', '>']).next()?;
    let keys: BTreeSet<_> = group.iter().flat_map(|one| &one.node.labels).map(|(key, _)| key.as_str()).collect();
    // All of Kubernetes' own keys are alike in their prefix.
    let name = |key: &'_ str| key.rsplit('/').next().unwrap_or_default().to_owned();
    let alike = keys.iter().copied().filter(|other| nearest(&name(key), [name(other).as_str()]).is_some());
    let Some(found) = keys.get(key).copied().or_else(|| nearest(key, alike)) else {
        return (key != "metadata.name")
            .then(|| text!("No label there is named {key}.", "这些节点没有名为 {key} 的标签。"));
    };
    let pairs: BTreeSet<_> =
        group.iter().filter_map(|one| Some(format!("{found}={}", one.node.label(found)?))).collect();
    let pairs = some_of(&Vec::from_iter(pairs));
    Some(text!("The labels there are {pairs}.", "这些节点的标签为 {pairs}。"))
}

fn amount(resource: &str, thousandths: i128) -> String {
    if resource == "cpu" && thousandths % 1000 != 0 { format!("{thousandths}m") } else { show(resource, thousandths) }
}

/// In the spelling of the container that asks for all of it, if one does.
fn as_typed(pod: &TroubledPod, resource: &str, request: i128) -> String {
    let all = containers(pod.spec());
    let typed = all
        .iter()
        .filter_map(|container| container.resources().requests().get(resource))
        .find(|one| thousandths(one) == request);
    typed.map_or_else(|| amount(resource, request), str::to_owned)
}

/// For a reader who may not list nodes: what the pod asks of one.
pub fn demands(pod: &TroubledPod) -> Option<Text> {
    let selector = pod.spec().node_selector().iter().map(|(key, value)| format!("{key}={value}"));
    let requests =
        pod.facts.spec.requests.iter().map(|(name, request)| format!("{name} {}", as_typed(pod, name, *request)));
    let all = selector.chain(requests).collect::<Vec<_>>().join(", ");
    (!all.is_empty()).then(|| text!("It asks for {all}.", "它要求 {all}。"))
}

fn step(pod: &TroubledPod, failure: &FilterFailure) -> Option<Remedy> {
    let in_spec = |field: &str, label| pod.context.edit_template(pod.row, label, |_| Some(field.to_owned()));
    let all = containers(pod.spec());
    let affinity = Label("Edit the affinity", "修改亲和性");
    match failure {
        FilterFailure::Excluded(Exclusion::Selector(_)) => {
            in_spec("nodeSelector", Label("Edit the node selector", "修改节点选择器"))
        }
        FilterFailure::Excluded(Exclusion::Affinity(_)) => in_spec("affinity.nodeAffinity", affinity),
        FilterFailure::Excluded(Exclusion::Taint { taint, .. }) if !taint.starts_with("node.kubernetes.io/") => {
            in_spec("tolerations", Label("Edit the tolerations", "修改容忍"))
        }
        FilterFailure::HostPort { port, .. } => {
            let container = all.iter().find(|one| one.ports().iter().any(|own| own.host_port() == *port))?;
            pod.edit(container.name(), "ports", Label("Edit the ports", "修改端口"))
        }
        FilterFailure::Resource { name, .. } => {
            let asking =
                all.iter().filter_map(|one| Some((thousandths(one.resources().requests().get(name)?), one.name())));
            // An extended resource is written as a limit, which its request must equal.
            let list = if name.contains('/') { "limits" } else { "requests" };
            pod.edit(asking.max()?.1, &format!("resources.{list}.{name}"), Label("Edit the request", "修改资源请求"))
        }
        FilterFailure::Topology(TopologyFailure::Affinity { .. }) => in_spec("affinity.podAffinity", affinity),
        FilterFailure::Topology(TopologyFailure::AntiAffinity { .. }) => in_spec("affinity.podAntiAffinity", affinity),
        FilterFailure::Topology(TopologyFailure::Spread { .. } | TopologyFailure::NoLabel { .. })
            if !pod.spec().topology_spread_constraints().is_empty() =>
        {
            in_spec("topologySpreadConstraints", Label("Edit the spread", "修改拓扑分布"))
        }
        _ => None,
    }
}
