//! Whether the scheduler would allocate a claim, with the other claims of its pod and on that pod's nodes.

use std::collections::{BTreeSet, HashSet};

use super::{requests, shortage};
use crate::base::text::{Text, some_of};
use crate::features::devices::allocation::{
    AllocationError, ClaimSupply, Fit, MAX_DEVICES, UnknownReason, could_fit, fit,
};
use crate::features::devices::claim::Demand;
use crate::features::devices::matching::{IsVisited, Matcher};
use crate::features::devices::reach::Stranded;
use crate::features::devices::reason::{Cause, Reason};
use crate::features::devices::snapshot::{DeviceSnapshot, PublishedDevice};
use crate::kube::placement::NodeFacts;
use crate::kube::resources::NODES;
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
    /// Those that only its allocated claims rule out. The scheduler searches them all the same, and can stop there.
    pub searched: Vec<&'a NodeFacts>,
    /// Why it cannot run on some others.
    pub why_not: &'a dyn Fn(&[String]) -> Text,
    pub is_refused: bool,
}

struct Nodes<'a> {
    every: Vec<&'a NodeFacts>,
    /// Those that the pod could run on.
    allowed: Vec<&'a NodeFacts>,
    /// Those, and the pod's [`searched`](WaitingPod::searched).
    searched: Vec<&'a NodeFacts>,
}

/// A pod's other claim by its name, with its devices or with what is wrong with it.
type Other<'a> = (&'a str, Result<ClaimSupply<'a>, Vec<Reason>>);

/// Without a pod, the claim is judged for one that can run on any node which takes pods.
pub fn of_devices(demand: &Demand, pod: Option<&WaitingPod>, matcher: &Matcher) -> Vec<Reason> {
    let stand_ins = stand_ins(matcher.snapshot);
    let every: Vec<_> = matcher.snapshot.node_facts().chain(&stand_ins).collect();
    let open = || every.iter().copied().filter(|node| Stranded::of(node).is_none()).collect();
    let allowed: Vec<_> = pod.and_then(|pod| pod.nodes.clone()).unwrap_or_else(open);
    let searched = allowed.iter().chain(pod.iter().flat_map(|pod| &pod.searched)).copied().collect();
    let nodes = Nodes { every, allowed, searched };
    let searched: HashSet<_> = nodes.searched.iter().map(|node| node.name.as_str()).collect();
    let is_in_reach = |item: &PublishedDevice| item.device().node().is_none_or(|node| searched.contains(node));
    let reasons = judge(demand, pod, &nodes, &is_in_reach, matcher);
    // The scheduler may be done before it comes to the device that a selector fails on.
    let failure =
        reasons.iter().find(|one| one.cause == Cause::SelectorFails && !pod.is_some_and(|pod| pod.is_refused));
    match failure {
        Some(failure) if judge(demand, pod, &nodes, &|_| false, matcher).iter().any(|one| one.cause.leaves_hope()) => {
            vec![undecided(failure.sentence.clone()).quoting(&failure.quote).linking(failure.links.clone())]
        }
        _ => reasons,
    }
}

fn judge(
    demand: &Demand,
    pod: Option<&WaitingPod>,
    nodes: &Nodes,
    is_visited: IsVisited,
    matcher: &Matcher,
) -> Vec<Reason> {
    let own = match requests::supply(demand, is_visited, matcher) {
        Ok(own) if own.requests.is_empty() => return Vec::new(),
        Ok(own) => own,
        Err(reasons) => return reasons,
    };
    let counts =
        demand.requests.iter().filter_map(|one| one.alternatives.iter().map(|one| one.count.unwrap_or(0)).min());
    let least = counts.fold(0, usize::saturating_add);
    if least > MAX_DEVICES {
        return vec![stopped(&AllocationError::TooMany(least))];
    }
    let others = pod.iter().flat_map(|pod| &pod.others);
    let others: Vec<_> = others.map(|(name, demand)| (*name, requests::supply(demand, is_visited, matcher))).collect();
    let mut all: Vec<_> = others.iter().filter_map(|(_, supply)| supply.as_ref().ok()).collect();
    let is_whole = all.len() == others.len();
    all.insert(pod.filter(|_| is_whole).map_or(0, |pod| pod.place), &own);
    let verdict = match fit(if is_whole { &all } else { &all[..1] }, &nodes.allowed, matcher) {
        Fit::On(_) if !is_whole => Fit::Nowhere,
        Fit::On(found) if nodes.searched.len() > nodes.allowed.len() => Some(fit(&all, &nodes.searched, matcher))
            .filter(|verdict| !matches!(verdict, Fit::On(_)))
            .unwrap_or(Fit::On(found)),
        Fit::Unsure(doubt) if !is_whole => return vec![undecided(doubt.sentence())],
        verdict => verdict,
    };
    vec![match verdict {
        Fit::On(nodes) => enough(&nodes, pod, matcher.snapshot),
        Fit::Stops(stop) if others.is_empty() || matches!(fit(&[&own], &nodes.allowed, matcher), Fit::Stops(_)) => {
            stopped(&stop)
        }
        Fit::Stops(_) => Reason::new(
            Cause::Elsewhere,
            text!(
                "The scheduler gives its pod up over another claim.",
                "调度器因其容器组的另一个声明而放弃了该容器组。"
            ),
        ),
        Fit::Unsure(doubt) if doubt.is_cause() && pod.is_some_and(|pod| pod.is_refused) => {
            Reason::new(Cause::PassedOver, doubt.sentence())
        }
        Fit::Unsure(doubt) => undecided(doubt.sentence()),
        Fit::Nowhere => {
            let reasons = match could_fit(&[&own], &nodes.every, matcher).map(|found| found.is_empty()) {
                Some(true) => shortage::reasons(own, &nodes.every, matcher),
                Some(false) => with_its_pod(&all, &others, pod, nodes, matcher).map(|reason| vec![reason]),
                None => None,
            };
            return reasons.unwrap_or_else(|| vec![undecided(UnknownReason::TooCostly.sentence())]);
        }
    }]
}

/// Why a claim that some node could meet is not met for its pod. `None` past the budget.
fn with_its_pod(
    all: &[&ClaimSupply],
    others: &[Other],
    pod: Option<&WaitingPod>,
    nodes: &Nodes,
    matcher: &Matcher,
) -> Option<Reason> {
    for (name, supply) in others {
        let together = text!(
            "Its pod's claim {name} is allocated with it or not at all.",
            "其容器组的声明 {name} 必须与它一同分配。"
        );
        match supply {
            Ok(supply) if !could_fit(&[supply], &nodes.every, matcher)?.is_empty() => {}
            Err(reasons)
                if reasons.iter().any(|one| matches!(one.cause, Cause::NotEvaluated | Cause::SelectorFails)) =>
            {
                return Some(undecided(together));
            }
            _ => {
                return Some(Reason::new(
                    Cause::Elsewhere,
                    together.then(text!("That one cannot be met.", "而该声明无法满足。")),
                ));
            }
        }
    }
    let allowed: HashSet<_> = nodes.allowed.iter().map(|node| &node.name).collect();
    let barred: Vec<_> = nodes.every.iter().copied().filter(|node| !allowed.contains(&node.name)).collect();
    let elsewhere = could_fit(all, &barred, matcher)?;
    if !elsewhere.is_empty() {
        return Some(out_of_reach(&elsewhere, pod, nodes.allowed.is_empty()));
    }
    let names = some_of(&others.iter().map(|(name, _)| name).collect::<Vec<_>>());
    let sentence = text!(
        "It could be met alone, but no one node has free devices for it and for its pod's other claims: {names}.",
        "它单独可以满足，但没有任何一个节点的空闲设备能同时满足它和其容器组的其他声明：{names}。"
    );
    Some(Reason::new(Cause::NotTogether, sentence))
}

/// For nodes that cannot be read: those that slices name, and a nameless one for all others.
fn stand_ins(snapshot: &DeviceSnapshot) -> Vec<NodeFacts> {
    let named = || snapshot.devices.iter().map(|item| item.device().node().unwrap_or_default()).collect();
    let names: BTreeSet<_> = if snapshot.nodes.is_err() { named() } else { BTreeSet::new() };
    names.into_iter().map(|name| NodeFacts { name: name.to_owned(), ..NodeFacts::default() }).collect()
}

fn links(nodes: &[String]) -> impl Iterator<Item = Cell> {
    nodes.iter().filter(|node| !node.is_empty()).map(|node| Cell::link(node, NODES))
}

pub fn undecided(why: Text) -> Reason {
    Reason::new(Cause::Undecided, text!("Whether it fits cannot be told.", "无法判断能否满足它。").then(why))
}

fn stopped(stop: &AllocationError) -> Reason {
    Reason::new(
        if matches!(stop, AllocationError::TooMany(_)) { Cause::TooMany } else { Cause::PassedOver },
        stop.sentence(),
    )
}

fn enough(nodes: &[String], pod: Option<&WaitingPod>, snapshot: &DeviceSnapshot) -> Reason {
    if let Some(unseen) = &snapshot.unseen {
        return Reason::new(Cause::NotRead, text!("Enough devices match.", "匹配的设备足够。").then(unseen.clone()));
    }
    let sentence = match pod {
        None => text!("Enough matching devices are free.", "匹配的空闲设备足够。"),
        Some(_) => text!(
            "Enough matching devices are free where its pod can run.",
            "其容器组可以运行的节点上有足够的匹配空闲设备。"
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
