//! One moment's devices, each with its holders, its taints and what is left of its counters.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::claim::{AllocatedClaim, AllocatedDevice, RequestedDevices};
use super::facts::TaintRule;
use super::pools::Pool;
use super::reach::Stranded;
use super::selectors::SelectorCache;
use super::slice::{Attribute, Device, Slice};
use crate::base::error::Error;
use crate::base::text::Text;
use crate::cache::snapshot::Rows;
use crate::kube::dra::GROUP;
use crate::kube::placement::NodeFacts;
use crate::list::row::Cell;

pub struct DeviceSnapshot {
    /// Those at their pool's highest generation.
    pub slices: Result<Vec<Arc<Slice>>, Error>,
    pub pools: Vec<Pool>,
    /// In the order of the pools and their slices.
    pub devices: Vec<PublishedDevice>,
    /// The selectors of each.
    pub classes: Result<BTreeMap<String, Vec<String>>, Error>,
    pub nodes: Result<Rows, Error>,
    /// Why any device that looks free may not be: some claims, the taint rules or the nodes cannot be read.
    pub unseen: Option<Text>,
    /// With consumable capacity on, the scheduler of 1.34 checks, beside a request's nth device, the capacity of the nth
    /// device of the same slice. It crashes if there is none. A kubelet from 1.35 rules that scheduler out.
    pub may_be_1_34: bool,
    pub has_shared_devices: bool,
    pub selectors: Arc<SelectorCache>,
}

/// A device and where it is published.
pub struct PublishedDevice {
    pub slice: Arc<Slice>,
    /// Its place in the slice, and in the snapshot.
    pub index: usize,
    pub id: usize,
    /// The place of its pool.
    pub pool: usize,
    pub holdings: Vec<Holding>,
    /// Each with whether it is certain that the rule selects the device.
    pub rules: Vec<(Arc<TaintRule>, bool)>,
    /// See [`Pool::needs`].
    pub needs: Vec<(usize, i128)>,
    pub stranded: Option<Stranded>,
}

/// A claim, and the place of a device among those that it was given.
pub struct Holding(pub Arc<AllocatedClaim>, pub usize);

impl Holding {
    pub fn device(&self) -> &AllocatedDevice {
        &self.0.devices[self.1]
    }
}

impl DeviceSnapshot {
    /// Nothing if they cannot be read.
    pub fn node_facts(&self) -> impl Iterator<Item = &NodeFacts> {
        self.nodes.iter().flat_map(Rows::with).map(|(_, node)| node)
    }

    /// The nth device of an item's slice.
    pub fn nth_beside(&self, item: &PublishedDevice, nth: usize) -> Option<&PublishedDevice> {
        (nth < item.slice.devices.len()).then(|| &self.devices[item.id - item.index + nth])
    }

    /// See [`may_be_1_34`](Self::may_be_1_34). Only a capacity request or a shared device shows that the feature is on.
    pub fn may_check_wrong_device(&self, requested: &RequestedDevices) -> bool {
        self.may_be_1_34 && (self.has_shared_devices || !requested.capacity.is_empty())
    }

    /// The devices in use that draw on one of this device's counters.
    pub fn overlapping<'a>(&'a self, item: &'a PublishedDevice) -> impl Iterator<Item = &'a PublishedDevice> {
        let before = |pool| self.devices.partition_point(|other| other.pool < pool);
        let is_needed = |(counter, _): &(usize, i128)| item.needs.iter().any(|(own, _)| own == counter);
        let pool = self.devices[before(item.pool)..before(item.pool + 1)].iter();
        pool.filter(move |other| !other.holdings.is_empty() && other.needs.iter().any(is_needed))
    }
}

impl PublishedDevice {
    pub fn device(&self) -> &Device {
        &self.slice.devices[self.index]
    }

    /// By one claim, which leaves nothing to others.
    pub fn is_taken(&self) -> bool {
        self.holdings.iter().any(|holding| !self.device().shareable || holding.device().share.is_none())
    }

    /// Whether it is shared and in use, so that one more holder takes nothing from its counters.
    pub fn has_its_counters(&self) -> bool {
        !self.holdings.is_empty() && !self.is_taken()
    }

    /// The thousandths of a capacity that its holders have.
    pub fn used(&self, capacity: &str) -> i128 {
        let shares = self.holdings.iter().flat_map(|holding| holding.device().share.iter().flatten());
        shares.filter(|(name, _)| name == capacity).fold(0, |sum, (_, amount)| sum.saturating_add(*amount))
    }

    /// By its name with the domain.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let wanted = name.split_once('/')?;
        self.device().attributes.iter().find(|(name, _)| self.slice.qualify(name) == wanted).map(|(_, value)| value)
    }

    /// The pods that hold it, or a claim itself while it has none.
    pub fn holder_links(&self) -> Vec<Cell> {
        let links = |Holding(claim, _): &Holding| match &claim.pods[..] {
            [] => vec![Cell::object(GROUP, "ResourceClaim", &claim.namespace, &claim.name)],
            pods => pods.iter().map(|pod| Cell::object("", "Pod", &claim.namespace, pod)).collect(),
        };
        self.holdings.iter().flat_map(links).collect()
    }
}
