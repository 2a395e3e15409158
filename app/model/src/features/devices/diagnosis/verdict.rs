//! Whether the scheduler would allocate a claim, with the other claims of its pod and on that pod's nodes.

use std::collections::{BTreeSet, HashSet};

use super::{requests, shortage};
use crate::base::text::{Text, some_of};
use crate::features::devices::allocation::{ClaimSupply, Fit, MAX_DEVICES, Stop, could_fit, fit};
use crate::features::devices::claim::Demand;
use crate::features::devices::matching::Matcher;
use crate::features::devices::reach::Stranded;
use crate::features::devices::report::{Cause, Reason};
use crate::features::devices::snapshot::{DeviceSnapshot, PublishedDevice};
use crate::kube::placement::NodeFacts;
use crate::list::row::Cell;
use crate::text;

/// A pod that names the claim and has no node.
pub struct WaitingPod<'a> {
    /// Its other claims that are not allocated, by its own names for them.
    pub others: Vec<(&'a str, Demand)>,
    /// How many of those come before this one.
    pub place: usize,
    /// Those that it could run on but for these claims. `None` if they cannot be read.
    pub nodes: Option<Vec<&'a NodeFacts>>,
    /// Why it cannot run on some others.
    pub why_not: &'a dyn Fn(&[String]) -> Text,
    pub is_refused: bool,
}

/// Without a pod, the claim is judged for one that can run on any node which takes pods.
pub fn of_devices(demand: &Demand, pod: Option<&WaitingPod>, matcher: &Matcher) -> Vec<Reason> {
    let stand_ins = stand_ins(matcher.snapshot);
    let every: Vec<_> = matcher.snapshot.node_facts().chain(&stand_ins).collect();
    let open = || every.iter().copied().filter(|node| Stranded::of(node).is_none()).collect();
    let allowed: Vec<_> = pod.and_then(|pod| pod.nodes.clone()).unwrap_or_else(open);
    let names: HashSet<_> = allowed.iter().map(|node| node.name.as_str()).collect();
    let is_in_reach = |item: &PublishedDevice| item.device().node().is_none_or(|node| names.contains(node));
    let own = match requests::supply(demand, &is_in_reach, matcher) {
        Ok(own) if own.requests.is_empty() => return Vec::new(),
        Ok(own) => own,
        Err(reasons) => return reasons,
    };
    let counts =
        demand.requests.iter().filter_map(|one| one.alternatives.iter().map(|one| one.count.unwrap_or(0)).min());
    let least = counts.fold(0, usize::saturating_add);
    if least > MAX_DEVICES {
        return vec![stopped(&Stop::TooMany(least))];
    }
    let others = pod.iter().flat_map(|pod| &pod.others);
    let others: Vec<_> =
        others.map(|(name, demand)| (*name, requests::supply(demand, &is_in_reach, matcher))).collect();
    let mut all: Vec<_> = others.iter().filter_map(|(_, supply)| supply.as_ref().ok()).collect();
    let is_whole = all.len() == others.len();
    all.insert(pod.filter(|_| is_whole).map_or(0, |pod| pod.place), &own);
    match if is_whole { fit(&all, &allowed, matcher) } else { Fit::Nowhere } {
        Fit::On(nodes) => return vec![enough(&nodes, pod, matcher.snapshot)],
        Fit::Stops(stop) => return vec![stopped(&stop)],
        Fit::Unsure(doubt) if doubt.is_cause() && pod.is_some_and(|pod| pod.is_refused) => {
            return vec![Reason::new(Cause::PassedOver, doubt.sentence())];
        }
        Fit::Unsure(doubt) => return vec![undecided(doubt.sentence())],
        Fit::Nowhere => {}
    }

    let fits_nowhere = |claim: &ClaimSupply| could_fit(&[claim], &every, matcher).is_some_and(|nodes| nodes.is_empty());
    if fits_nowhere(&own) {
        return shortage::reasons(own, &every, matcher);
    }
    if let Some((name, supply)) = others.iter().find(|(_, supply)| supply.as_ref().map_or(true, fits_nowhere)) {
        let sentence = text!(
            "Its pod's claim {name} is allocated with it or not at all.",
            "其容器组的声明 {name} 必须与它一同分配。"
        );
        let is_unknown =
            supply.as_ref().is_err_and(|reasons| reasons.iter().any(|one| one.cause == Cause::NotEvaluated));
        let blocked = text!("That one cannot be met.", "而该声明无法满足。");
        return vec![if is_unknown {
            undecided(sentence)
        } else {
            Reason::new(Cause::Elsewhere, sentence.then(blocked))
        }];
    }
    let barred: Vec<_> = every.iter().copied().filter(|node| !names.contains(&*node.name)).collect();
    vec![match could_fit(&all, &barred, matcher) {
        Some(nodes) if !nodes.is_empty() => out_of_reach(&nodes, pod, allowed.is_empty()),
        _ if others.is_empty() => Reason::new(
            Cause::TooFew,
            text!(
                "No node that its pod can run on has the devices free.",
                "其容器组可以运行的节点上都没有所需的空闲设备。"
            ),
        ),
        _ => {
            let names = some_of(&others.iter().map(|(name, _)| name).collect::<Vec<_>>());
            let sentence = text!(
                "It could be met alone, but no one node has free devices for it and for its pod's other claims: {names}.",
                "它单独可以满足，但没有任何一个节点的空闲设备能同时满足它和其容器组的其他声明：{names}。"
            );
            Reason::new(Cause::NotTogether, sentence)
        }
    }]
}

/// For nodes that cannot be read: those that slices name, and a nameless one for all others.
fn stand_ins(snapshot: &DeviceSnapshot) -> Vec<NodeFacts> {
    let named = || snapshot.devices.iter().map(|item| item.device().node().unwrap_or_default()).collect();
    let names: BTreeSet<_> = if snapshot.nodes.is_err() { named() } else { BTreeSet::new() };
    names.into_iter().map(|name| NodeFacts { name: name.to_owned(), ..NodeFacts::default() }).collect()
}

fn links(nodes: &[String]) -> impl Iterator<Item = Cell> {
    nodes.iter().filter(|node| !node.is_empty()).map(|node| Cell::link(node, "nodes"))
}

fn undecided(why: Text) -> Reason {
    Reason::new(Cause::Undecided, text!("Whether it fits cannot be told.", "无法判断能否满足它。").then(why))
}

fn stopped(stop: &Stop) -> Reason {
    Reason::new(if matches!(stop, Stop::TooMany(_)) { Cause::TooMany } else { Cause::PassedOver }, stop.sentence())
}

fn enough(nodes: &[String], pod: Option<&WaitingPod>, snapshot: &DeviceSnapshot) -> Reason {
    if let Some(unseen) = &snapshot.unseen {
        return Reason::new(Cause::NotRead, text!("Enough devices match.", "匹配的设备足够。").then(unseen.clone()));
    }
    let sentence = match pod.map(|pod| pod.nodes.is_some()) {
        None => text!("Enough matching devices are free.", "匹配的空闲设备足够。"),
        Some(true) => text!(
            "Enough matching devices are free where its pod can run.",
            "其容器组可以运行的节点上有足够的匹配空闲设备。"
        ),
        Some(false) => text!(
            "Enough matching devices are free. Whether its pod can run on their nodes is not known without the right to list nodes.",
            "匹配的空闲设备足够。没有列出节点的权限，无法得知其容器组能否在这些节点上运行。"
        ),
    };
    Reason::new(Cause::Enough, sentence).linking(links(nodes))
}

/// A pod that can run nowhere has a problem of its own.
fn out_of_reach(nodes: &[String], pod: Option<&WaitingPod>, runs_nowhere: bool) -> Reason {
    let sentence = match pod {
        Some(pod) => text!(
            "Its devices are free only where its pod cannot run.",
            "它所需的空闲设备只位于其容器组无法运行的节点上。"
        )
        .then((pod.why_not)(nodes)),
        None => text!(
            "Its devices are free only on nodes that are cordoned or not ready.",
            "它所需的空闲设备只位于已暂停调度或未就绪的节点上。"
        ),
    };
    Reason::new(if runs_nowhere { Cause::Elsewhere } else { Cause::OutOfReach }, sentence).linking(links(nodes))
}
