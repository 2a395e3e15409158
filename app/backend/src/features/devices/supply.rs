//! Whether one node has enough free devices for a claim.
//!
//! Whatever is not known counts in the claim's favour: node selectors of slices, shared counters, the capacity left on
//! a shared device. So "too few" is certain, and "enough" is not.

use std::collections::{BTreeMap, BTreeSet};

use kubridge_model::features::devices::claim::{Wish, covers};
use kubridge_model::features::devices::report::{Cause, Reason};
use kubridge_model::features::devices::slice::{Attribute, Reach};
use kubridge_model::kube::json::Fields;
use kubridge_model::text;
use serde_json::Value;

use super::budget::{Budget, ITEMS_PER_STEP};
use super::snapshot::Item;

/// The most devices that Kubernetes gives to one claim.
pub const MAX_DEVICES: usize = 32;

/// `None` is any node without devices of its own.
pub type Node<'a> = Option<&'a str>;

/// The devices that match a wish, by node.
pub struct Supply<'a> {
    pub wish: &'a Wish,
    by_node: BTreeMap<Node<'a>, Vec<Item<'a>>>,
}

/// So many out of these.
#[derive(Clone)]
struct Offer<'a> {
    wish: &'a Wish,
    count: usize,
    free: Vec<Item<'a>>,
}

pub fn is_free(item: &Item, wish: &Wish) -> bool {
    (wish.admin || !item.is_taken()) && item.device.barring_taint(&wish.tolerations).is_none()
}

impl<'a> Supply<'a> {
    pub fn new(wish: &'a Wish, items: Vec<Item<'a>>) -> Self {
        let mut by_node = BTreeMap::<_, Vec<_>>::new();
        items.into_iter().for_each(|item| by_node.entry(item.device.node()).or_default().push(item));
        Self { wish, by_node }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.by_node.keys().copied()
    }

    fn offer(&self, node: Node<'a>) -> Offer<'a> {
        let own = node.and_then(|_| self.by_node.get(&node));
        let reached = own.into_iter().chain(self.by_node.get(&None)).flatten();
        let certain = || reached.clone().filter(|item| item.device.reach != Reach::SomeNodes).count();
        let count = self.wish.count.unwrap_or_else(|| certain().max(1));
        Offer { wish: self.wish, count, free: reached.filter(|item| is_free(item, self.wish)).copied().collect() }
    }

    /// The fewest devices that it could come to.
    pub fn least(&self) -> usize {
        self.nodes().map(|node| self.offer(node).count).min().unwrap_or_default()
    }

    /// Why no node can meet the wish, even alone.
    pub fn shortage(&self) -> Option<Reason> {
        let offers: Vec<_> = self.nodes().map(|node| self.offer(node)).collect();
        if offers.iter().any(|offer| offer.free.len() >= offer.count) {
            return None;
        }
        let most = offers.iter().map(|offer| offer.free.len()).max().unwrap_or_default();
        let items = || self.by_node.values().flatten();
        let (total, taken) = (items().count(), items().filter(|item| item.is_taken()).count());
        let mut sentence = match self.wish.count {
            Some(count) => text!(
                "Too few devices are free on any one node: {count} needed, {most} at most. Of the {total} that match, {taken} in use.",
                "任何单个节点上的空闲设备都不够：需要 {count} 个，最多只有 {most} 个。匹配的 {total} 个设备中有 {taken} 个已被占用。"
            ),
            None => text!(
                "It asks for all matching devices of a node, and no node has them all free. Of the {total} that match, {taken} in use.",
                "它需要某个节点上全部匹配的设备，但没有节点的设备全部空闲。匹配的 {total} 个设备中有 {taken} 个已被占用。"
            ),
        };
        if let Some(taint) = items().find_map(|item| item.device.barring_taint(&self.wish.tolerations)) {
            sentence.en += &format!(" Some have the taint {taint}.");
            sentence.zh += &format!("部分设备带有污点 {taint}。");
        }
        let holders: BTreeSet<_> = items().filter(|item| item.is_taken()).flat_map(Item::holder_links).collect();
        Some(Reason::new(Cause::TooFew, sentence).linking(holders))
    }
}

/// Whether a node can meet one wish of each request at once. Alternatives and constraints multiply, so the search
/// stops when the budget is exhausted, and its answer then means nothing.
pub fn fits<'a>(requests: &[Vec<Supply<'a>>], constraints: &[Value], node: Node<'a>, budget: &Budget) -> bool {
    let offers = |supplies: &Vec<Supply<'a>>| supplies.iter().map(|supply| supply.offer(node)).collect();
    let requests: Vec<Vec<_>> = requests.iter().map(offers).collect();
    !budget.spend(steps(requests.iter().flatten())) || choose(&requests, &mut Vec::new(), constraints, budget)
}

fn steps<'a>(offers: impl IntoIterator<Item = &'a Offer<'a>>) -> usize {
    offers.into_iter().map(|offer| 1 + offer.free.len() / ITEMS_PER_STEP).sum()
}

fn choose<'a>(open: &[Vec<Offer<'a>>], chosen: &mut Vec<Offer<'a>>, constraints: &[Value], budget: &Budget) -> bool {
    let Some((offers, open)) = open.split_first() else { return constrain(chosen, constraints, budget) };
    !budget.spend(steps(offers))
        || offers.iter().filter(|offer| offer.free.len() >= offer.count).any(|offer| {
            chosen.push(offer.clone());
            let fits = choose(open, chosen, constraints, budget);
            chosen.pop();
            fits
        })
}

/// Tries each value of an attribute that must be equal.
fn constrain(offers: &[Offer], constraints: &[Value], budget: &Budget) -> bool {
    if !budget.spend(steps(offers)) {
        return true;
    }
    let Some((constraint, rest)) = constraints.split_first() else { return share_out(offers) };
    let first = offers.iter().find(|offer| covers(constraint, &offer.wish.name));
    let (Some(first), Some(name)) = (first, constraint.filled("matchAttribute")) else {
        return constrain(offers, rest, budget);
    };
    let values: BTreeSet<_> = first.free.iter().filter_map(|item| attribute(item, name)).collect();
    values.into_iter().any(|value| {
        let mut narrowed = offers.to_vec();
        for offer in narrowed.iter_mut().filter(|offer| covers(constraint, &offer.wish.name)) {
            offer.free.retain(|item| attribute(item, name) == Some(value));
        }
        matches!(value, Attribute::Other(_)) || constrain(&narrowed, rest, budget)
    })
}

fn attribute<'a>(item: &Item<'a>, name: &str) -> Option<&'a Attribute> {
    let wanted = name.split_once('/')?;
    item.device.attributes.iter().find(|(name, _)| item.slice.qualify(name) == wanted).map(|(_, value)| value)
}

/// Whether each wish can have devices of its own: a bipartite matching, by augmenting paths.
fn share_out(offers: &[Offer]) -> bool {
    if offers.iter().any(|offer| offer.free.len() < offer.count) {
        return false;
    }
    let exclusive = |offer: &&Offer| !offer.wish.admin && offer.free.iter().all(|item| !item.device.shareable);
    let slots = offers.iter().filter(exclusive).flat_map(|offer| std::iter::repeat_n(&offer.free[..], offer.count));
    let (slots, mut owners): (Vec<_>, _) = (slots.take(MAX_DEVICES).collect(), BTreeMap::new());
    (0..slots.len()).all(|slot| seat(slot, &slots, &mut owners, &mut BTreeSet::new()))
}

/// A slice's name and a place in it.
type Seat<'a> = (&'a str, usize);

fn seat<'a>(
    slot: usize,
    slots: &[&[Item<'a>]],
    owners: &mut BTreeMap<Seat<'a>, usize>,
    tried: &mut BTreeSet<Seat<'a>>,
) -> bool {
    slots[slot].iter().any(|item| {
        let place = (item.slice.name.as_str(), item.index);
        let won =
            tried.insert(place) && owners.get(&place).copied().is_none_or(|other| seat(other, slots, owners, tried));
        won.then(|| owners.insert(place, slot)).is_some()
    })
}
