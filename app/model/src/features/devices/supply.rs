//! Whether one node has enough free devices for a claim.
//!
//! Whatever is not known counts in the claim's favour: node selectors of slices, shared counters, the capacity left on
//! a shared device. So "too few" is certain, and "enough" is not.

use std::collections::{BTreeMap, BTreeSet};

use crate::features::devices::claim::{RequestedDevices, covers};
use crate::features::devices::report::{Cause, Reason};
use crate::features::devices::slice::{Attribute, NodeAccess};
use crate::kube::views::{DeviceConstraint, NonEmpty};
use crate::text;

use super::budget::{Budget, ITEMS_PER_STEP};
use super::snapshot::PublishedDevice;

/// The most devices that Kubernetes gives to one claim.
pub const MAX_DEVICES: usize = 32;

/// `None` is any node without devices of its own.
pub type Node<'a> = Option<&'a str>;

/// The devices that match an alternative, by node.
pub struct Supply<'a> {
    pub requested: &'a RequestedDevices,
    by_node: BTreeMap<Node<'a>, Vec<PublishedDevice<'a>>>,
}

/// So many out of these.
#[derive(Clone)]
struct Candidates<'a> {
    requested: &'a RequestedDevices,
    count: usize,
    free: Vec<PublishedDevice<'a>>,
}

pub fn is_free(item: &PublishedDevice, requested: &RequestedDevices) -> bool {
    (requested.admin || !item.is_taken()) && item.device.barring_taint(&requested.tolerations).is_none()
}

impl<'a> Supply<'a> {
    pub fn new(requested: &'a RequestedDevices, items: Vec<PublishedDevice<'a>>) -> Self {
        let mut by_node = BTreeMap::<_, Vec<_>>::new();
        items.into_iter().for_each(|item| by_node.entry(item.device.node()).or_default().push(item));
        Self { requested, by_node }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.by_node.keys().copied()
    }

    fn candidates(&self, node: Node<'a>) -> Candidates<'a> {
        let own = node.and_then(|_| self.by_node.get(&node));
        let reached = own.into_iter().chain(self.by_node.get(&None)).flatten();
        let certain = || reached.clone().filter(|item| item.device.reach != NodeAccess::SomeNodes).count();
        let count = self.requested.count.unwrap_or_else(|| certain().max(1));
        Candidates {
            requested: self.requested,
            count,
            free: reached.filter(|item| is_free(item, self.requested)).copied().collect(),
        }
    }

    /// The fewest devices that it could come to.
    pub fn least(&self) -> usize {
        self.nodes().map(|node| self.candidates(node).count).min().unwrap_or_default()
    }

    /// Why no node can meet the alternative, even alone.
    pub fn shortage(&self) -> Option<Reason> {
        let options: Vec<_> = self.nodes().map(|node| self.candidates(node)).collect();
        if options.iter().any(|candidates| candidates.free.len() >= candidates.count) {
            return None;
        }
        let most = options.iter().map(|candidates| candidates.free.len()).max().unwrap_or_default();
        let items = || self.by_node.values().flatten();
        let (total, taken) = (items().count(), items().filter(|item| item.is_taken()).count());
        let mut sentence = match self.requested.count {
            Some(count) => text!(
                "Too few devices are free on any one node: {count} needed, {most} at most. Of the {total} that match, {taken} in use.",
                "任何单个节点上的空闲设备都不够：需要 {count} 个，最多只有 {most} 个。匹配的 {total} 个设备中有 {taken} 个已被占用。"
            ),
            None => text!(
                "It asks for all matching devices of a node, and no node has them all free. Of the {total} that match, {taken} in use.",
                "它需要某个节点上全部匹配的设备，但没有节点的设备全部空闲。匹配的 {total} 个设备中有 {taken} 个已被占用。"
            ),
        };
        if let Some(taint) = items().find_map(|item| item.device.barring_taint(&self.requested.tolerations)) {
            sentence.en += &format!(" Some have the taint {taint}.");
            sentence.zh += &format!("部分设备带有污点 {taint}。");
        }
        let holders: BTreeSet<_> =
            items().filter(|item| item.is_taken()).flat_map(PublishedDevice::holder_links).collect();
        Some(Reason::new(Cause::TooFew, sentence).linking(holders))
    }
}

/// Whether a node can meet one alternative of each request at once. Alternatives and constraints multiply, so the search
/// stops when the budget is exhausted, and its answer then means nothing.
pub fn fits<'a>(
    requests: &[Vec<Supply<'a>>],
    constraints: &[DeviceConstraint],
    node: Node<'a>,
    budget: &Budget,
) -> bool {
    let options = |supplies: &Vec<Supply<'a>>| supplies.iter().map(|supply| supply.candidates(node)).collect();
    let requests: Vec<Vec<_>> = requests.iter().map(options).collect();
    !budget.spend(steps(requests.iter().flatten())) || choose(&requests, &mut Vec::new(), constraints, budget)
}

fn steps<'a>(options: impl IntoIterator<Item = &'a Candidates<'a>>) -> usize {
    options.into_iter().map(|candidates| 1 + candidates.free.len() / ITEMS_PER_STEP).sum()
}

fn choose<'a>(
    open: &[Vec<Candidates<'a>>],
    chosen: &mut Vec<Candidates<'a>>,
    constraints: &[DeviceConstraint],
    budget: &Budget,
) -> bool {
    let Some((options, open)) = open.split_first() else { return constrain(chosen, constraints, budget) };
    !budget.spend(steps(options))
        || options.iter().filter(|candidates| candidates.free.len() >= candidates.count).any(|candidates| {
            chosen.push(candidates.clone());
            let fits = choose(open, chosen, constraints, budget);
            chosen.pop();
            fits
        })
}

/// Tries each value of an attribute that must be equal.
fn constrain(options: &[Candidates], constraints: &[DeviceConstraint], budget: &Budget) -> bool {
    if !budget.spend(steps(options)) {
        return true;
    }
    let Some((constraint, rest)) = constraints.split_first() else { return can_assign(options) };
    let first = options.iter().find(|candidates| covers(*constraint, &candidates.requested.name));
    let (Some(first), Some(name)) = (first, constraint.match_attribute().non_empty()) else {
        return constrain(options, rest, budget);
    };
    let values: BTreeSet<_> = first.free.iter().filter_map(|item| attribute(item, name)).collect();
    values.into_iter().any(|value| {
        let mut narrowed = options.to_vec();
        for candidates in narrowed.iter_mut().filter(|candidates| covers(*constraint, &candidates.requested.name)) {
            candidates.free.retain(|item| attribute(item, name) == Some(value));
        }
        matches!(value, Attribute::Other(_)) || constrain(&narrowed, rest, budget)
    })
}

fn attribute<'a>(item: &PublishedDevice<'a>, name: &str) -> Option<&'a Attribute> {
    let wanted = name.split_once('/')?;
    item.device.attributes.iter().find(|(name, _)| item.slice.qualify(name) == wanted).map(|(_, value)| value)
}

/// Whether each alternative can have devices of its own: a bipartite matching, by augmenting paths.
fn can_assign(options: &[Candidates]) -> bool {
    if options.iter().any(|candidates| candidates.free.len() < candidates.count) {
        return false;
    }
    let exclusive = |candidates: &&Candidates| {
        !candidates.requested.admin && candidates.free.iter().all(|item| !item.device.shareable)
    };
    let slots = options
        .iter()
        .filter(exclusive)
        .flat_map(|candidates| std::iter::repeat_n(&candidates.free[..], candidates.count));
    let (slots, mut owners): (Vec<_>, _) = (slots.take(MAX_DEVICES).collect(), BTreeMap::new());
    (0..slots.len()).all(|slot| assign(slot, &slots, &mut owners, &mut BTreeSet::new()))
}

/// A slice's name and a place in it.
type DeviceId<'a> = (&'a str, usize);

fn assign<'a>(
    slot: usize,
    slots: &[&[PublishedDevice<'a>]],
    owners: &mut BTreeMap<DeviceId<'a>, usize>,
    tried: &mut BTreeSet<DeviceId<'a>>,
) -> bool {
    slots[slot].iter().any(|item| {
        let place = (item.slice.name.as_str(), item.index);
        let won =
            tried.insert(place) && owners.get(&place).copied().is_none_or(|other| assign(other, slots, owners, tried));
        won.then(|| owners.insert(place, slot)).is_some()
    })
}
