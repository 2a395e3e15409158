//! The devices that match each request, and those of them that one node offers.

use super::doubt::UnknownReason;
use crate::features::devices::claim::{Constraint, RequestedDevices};
use crate::features::devices::obstacle::{self, Obstacle};
use crate::features::devices::pools::PoolFault;
use crate::features::devices::reach::ByNode;
use crate::features::devices::slice::Attribute;
use crate::features::devices::snapshot::{DeviceSnapshot, PublishedDevice};
use crate::kube::placement::NodeFacts;

pub struct ClaimSupply<'a> {
    /// The alternatives of each request.
    pub requests: Vec<Vec<Supply<'a>>>,
    pub constraints: &'a [Constraint],
}

/// The devices that an alternative's selectors leave.
pub struct Supply<'a> {
    pub requested: &'a RequestedDevices,
    pub items: Vec<&'a PublishedDevice>,
    pub(super) by_node: ByNode<'a, &'a PublishedDevice>,
}

/// An alternative on one node: so many out of these.
#[derive(Clone)]
pub struct Offer<'a> {
    pub requested: &'a RequestedDevices,
    pub count: usize,
    pub candidates: Vec<Candidate<'a>>,
    /// Those that cover it, with their places in the claim.
    pub constraints: Vec<(usize, &'a Constraint)>,
}

#[derive(Clone)]
pub struct Candidate<'a> {
    pub item: &'a PublishedDevice,
    /// What it would take of each capacity.
    pub shares: Vec<i128>,
    pub is_in_use: bool,
    pub is_tainted: bool,
    pub doubt: Option<UnknownReason>,
}

impl<'a> Supply<'a> {
    pub fn new(requested: &'a RequestedDevices, items: Vec<&'a PublishedDevice>) -> Self {
        Self { requested, by_node: items.iter().map(|item| (&item.device().reach, *item)).collect(), items }
    }

    /// The most that one of these nodes may be able to give, each device taken by itself, and whether that is enough.
    pub fn most(&self, nodes: &[&NodeFacts], snapshot: &DeviceSnapshot) -> (usize, bool) {
        let of_node = |node: &&NodeFacts| {
            let offer = self.offer(node, &[], snapshot);
            let is_barred =
                |one: &&Candidate| Obstacle::of(one.item, self.requested, snapshot).is_some_and(|one| one.is_certain());
            let free = offer.candidates.len() - offer.candidates.iter().filter(is_barred).count();
            (free, free >= offer.count.max(1))
        };
        nodes.iter().map(of_node).max_by_key(|(free, is_enough)| (*is_enough, *free)).unwrap_or_default()
    }

    pub(super) fn offer(
        &self,
        node: &NodeFacts,
        constraints: &'a [Constraint],
        snapshot: &DeviceSnapshot,
    ) -> Offer<'a> {
        let requested = self.requested;
        let constraints: Vec<_> =
            constraints.iter().enumerate().filter(|(_, one)| one.covers(&requested.name)).collect();
        let candidate = |(item, is_reached): (&&'a PublishedDevice, bool)| {
            let (pool, taint) = (&snapshot.pools[item.pool], obstacle::taint(item, requested));
            let is_odd =
                |(_, one): &&(_, &Constraint)| matches!(item.attribute(&one.attribute), Some(Attribute::Other(_)));
            let doubt = match (&pool.fault, &taint) {
                (Some(fault @ PoolFault::Incomplete { .. }), _) => {
                    Some(UnknownReason::Pool(pool.name.clone(), fault.clone()))
                }
                (Some(_), _) => return None,
                (_, Some(Obstacle::MaybeTainted(rule))) => Some(UnknownReason::Rule(rule.clone())),
                _ if !is_reached => Some(UnknownReason::NodeSelector),
                _ => constraints.iter().find(is_odd).map(|(_, one)| UnknownReason::Attribute(one.attribute.clone())),
            };
            let (is_in_use, is_tainted) =
                (item.is_taken() && !requested.admin, taint.is_some_and(|one| one.is_certain()));
            // A request for all devices fails on one that it cannot have, where any other passes that one over.
            let counts = (requested.count.is_none() && is_reached) || !is_in_use;
            let shares = obstacle::shares(item, requested).ok().filter(|_| counts)?;
            Some(Candidate { item, shares, is_in_use, is_tainted, doubt })
        };
        let reached = || self.by_node.at(node, snapshot.nodes.is_ok());
        let mut candidates: Vec<_> = reached().filter_map(candidate).collect();
        if let (None, Some(first)) = (requested.count, candidates.first_mut()) {
            let full = reached().find(|(item, _)| matches!(obstacle::shares(item, requested), Err(Obstacle::Full(_))));
            first.doubt =
                first.doubt.take().or(full.map(|(item, _)| UnknownReason::FullDevice(item.device().name.clone())));
        }
        Offer { requested, count: requested.count.unwrap_or(candidates.len()), candidates, constraints }
    }
}
