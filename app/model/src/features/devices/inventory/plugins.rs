//! Extended resources, such as a device plugin's `nvidia.com/gpu`. A node only counts them, and a pod asks for a number.

use std::sync::Arc;

use super::tiles::SHOWN_HOLDERS;
use crate::cache::row::CachedRow;
use crate::features::devices::reach::Stranded;
use crate::features::devices::report::{ClassTotal, DeviceState, DeviceTile, Holder, Meter};
use crate::kube::placement::NodeFacts;
use crate::text;

/// A pod that has not ended, and asks for extended resources or waits for claims.
pub struct PodUse {
    pub row: Arc<CachedRow>,
    /// In thousandths.
    pub resources: Vec<(String, i128)>,
    pub claims: Vec<String>,
}

/// Of one node.
pub struct ExtendedResource {
    pub name: String,
    capacity: u64,
    allocatable: u64,
    is_stranded: bool,
    /// Whether `holders` are all there are.
    is_known: bool,
    pub holders: Vec<(Arc<CachedRow>, u64)>,
}

/// A node that has more of a resource counts something other than devices with it, such as bytes or slots.
const MAX_DEVICES: u64 = 256;
/// Sums over any number of nodes then fit.
const MAX_UNITS: i128 = 1 << 44;

fn units(thousandths: i128) -> u64 {
    (thousandths / 1000).clamp(0, MAX_UNITS) as u64
}

impl ExtendedResource {
    /// `pods` are the node's. A resource whose plugin has gone stays listed with a capacity of 0, and is left out unless it is held.
    pub fn all_of(node: &NodeFacts, pods: &[&PodUse], is_known: bool) -> Vec<Self> {
        let resource = |(name, capacity): &(String, i128)| {
            let holder = |pod: &&PodUse| {
                let (_, amount) = pod.resources.iter().find(|(own, _)| own == name)?;
                Some((pod.row.clone(), units(*amount)))
            };
            Self {
                name: name.clone(),
                capacity: units(*capacity),
                allocatable: units(node.allocatable(name)),
                is_stranded: Stranded::of(node).is_some(),
                is_known,
                holders: pods.iter().filter_map(holder).collect(),
            }
        };
        node.extended.iter().map(resource).filter(|one| one.capacity > 0 || !one.holders.is_empty()).collect()
    }

    pub fn counts_devices(&self) -> bool {
        self.capacity <= MAX_DEVICES
    }

    pub fn total(&self) -> ClassTotal {
        let held = self.holders.iter().map(|(_, count)| count).sum();
        let free = if self.is_stranded { 0 } else { self.allocatable.saturating_sub(held) };
        ClassTotal {
            devices: self.capacity.max(self.allocatable).max(held),
            held,
            free: self.is_known.then_some(free),
            ..ClassTotal::default()
        }
    }

    pub fn tile(&self) -> DeviceTile {
        let ClassTotal { held, free, .. } = self.total();
        let state = match (held, free) {
            (_, None) if held < self.allocatable && !self.is_stranded => DeviceState::Unknown,
            (0, Some(1..)) => DeviceState::Free,
            (_, Some(1..)) => DeviceState::PartlyFree,
            (0, _) => DeviceState::Unavailable,
            _ => DeviceState::Allocated,
        };
        let holder = |(pod, count): &(Arc<CachedRow>, u64)| Holder {
            namespace: pod.namespace.to_string(),
            claim: String::new(),
            pods: vec![pod.name.to_string()],
            share: count.to_string(),
        };
        let (capacity, unhealthy) = (self.capacity, self.capacity.saturating_sub(self.allocatable));
        let meter = || Meter::new("", held.into(), capacity.into(), |count| count.to_string());
        DeviceTile {
            name: self.name.clone(),
            slice: String::new(),
            traits: Vec::new(),
            about: if self.is_known { String::new() } else { format!("× {capacity}") },
            state,
            note: (unhealthy > 0).then(|| text!("{unhealthy} unhealthy", "{unhealthy} 个不健康")),
            meters: self.is_known.then(meter).into_iter().collect(),
            holders: self.holders.iter().take(SHOWN_HOLDERS).map(holder).collect(),
            more_holders: self.holders.len().saturating_sub(SHOWN_HOLDERS),
        }
    }
}
