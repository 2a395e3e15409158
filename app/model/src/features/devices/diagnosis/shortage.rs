//! Why a claim by itself fits no node.

use std::collections::{BTreeMap, BTreeSet};

use super::requests::about;
use crate::base::text::{Text, some_of};
use crate::features::devices::allocation::{ClaimSupply, Supply, could_fit};
use crate::features::devices::matching::Matcher;
use crate::features::devices::obstacle::Obstacle;
use crate::features::devices::reach::Stranded;
use crate::features::devices::reason::{Cause, Reason};
use crate::features::devices::snapshot::{DeviceSnapshot, PublishedDevice};
use crate::kube::placement::NodeFacts;
use crate::text;

const NAMED_OBSTACLES: usize = 5;

/// `None` past the budget.
pub fn reasons(claim: ClaimSupply, nodes: &[&NodeFacts], matcher: &Matcher) -> Option<Vec<Reason>> {
    let of_request = |alternatives: &Vec<Supply>| {
        alternatives.iter().map(|supply| too_few(supply, nodes, matcher.snapshot)).collect::<Option<Vec<_>>>()
    };
    let short: Vec<_> = claim.requests.iter().filter_map(of_request).flatten().collect();
    if !short.is_empty() {
        return Some(short);
    }
    let (constraints, unconstrained) = (claim.constraints, ClaimSupply { constraints: &[], ..claim });
    let sentence = if !constraints.is_empty() && !could_fit(&[&unconstrained], nodes, matcher)?.is_empty() {
        let named = |is_distinct| {
            let attributes = constraints.iter().filter(|one| one.is_distinct == is_distinct).map(|one| &one.attribute);
            Some(some_of(&attributes.collect::<Vec<_>>())).filter(|names| !names.is_empty())
        };
        let same = named(false).map(|names| text!("the same {names}", "{names} 相同"));
        let distinct = named(true).map(|names| text!("each a different {names}", "{names} 各不相同"));
        let Text { en, zh } = Text::list(same.into_iter().chain(distinct));
        text!(
            "Enough devices are free, but on no node do enough of them have {en}, as its constraints demand.",
            "空闲设备足够，但没有任何节点上有足够多 {zh}的设备，无法满足约束。"
        )
    } else if unconstrained.requests.len() == 1 {
        text!(
            "Enough devices are free, but they are partitions that overlap, so no node can give them all at once.",
            "空闲设备足够，但它们是相互重叠的分区，没有任何节点能同时提供。"
        )
    } else {
        text!(
            "Each request could be met alone, but no one node has free devices for all of them.",
            "每个请求单独都能满足，但没有任何一个节点的空闲设备能同时满足全部请求。"
        )
    };
    Some(vec![Reason::new(Cause::NotTogether, sentence)])
}

/// Why no node can meet an alternative, even alone.
fn too_few(supply: &Supply, nodes: &[&NodeFacts], snapshot: &DeviceSnapshot) -> Option<Reason> {
    let (most, false) = supply.most(nodes, snapshot) else { return None };
    let (mut counts, mut holders) = (BTreeMap::<_, usize>::new(), BTreeSet::new());
    for item in &supply.items {
        let nowhere = item.stranded.filter(|one| matches!(one, Stranded::NoSuchNode | Stranded::NoNodeSelected));
        let Some(obstacle) = Obstacle::of(item, supply.requested, snapshot).or(nowhere.map(Obstacle::Stranded)) else {
            continue;
        };
        match obstacle {
            _ if holders.len() >= Reason::MAX_LINKS => {}
            Obstacle::InUse | Obstacle::Full(_) => holders.extend(item.holder_links()),
            Obstacle::Overlaps => {
                holders.extend(snapshot.overlapping(item).flat_map(PublishedDevice::holder_links));
            }
            _ => {}
        }
        *counts.entry(obstacle).or_default() += 1;
    }
    let needs = match supply.requested.count {
        Some(count) => text!(
            "Too few devices are free on any one node: {count} needed, {most} at most.",
            "任何单个节点上的空闲设备都不够：需要 {count} 个，最多只有 {most} 个。"
        ),
        None => text!(
            "It asks for all matching devices of a node, and no node has them all free.",
            "它需要某个节点上全部匹配的设备，但没有节点的设备全部空闲。"
        ),
    };
    let Text { en, zh } =
        Text::list(counts.iter().take(NAMED_OBSTACLES).map(|(obstacle, count)| obstacle.counted(*count)));
    let total = supply.items.len();
    let rest = match counts.is_empty() {
        true => text!("The cluster has {total} that match.", "集群中共有 {total} 个匹配的设备。"),
        false => text!("Of the {total} that match, {en}.", "匹配的 {total} 个设备中，{zh}。"),
    };
    Some(about(&supply.requested.name, Reason::new(Cause::TooFew, needs.then(rest)).linking(holders)))
}
