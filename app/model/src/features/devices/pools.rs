//! A driver's pools: which slices count, whether they are all there, and the counters that their partitions share.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::slice::{Device, NodeAccess, Slice};
use crate::base::natural::Natural;
use crate::base::text::Text;
use crate::text;

pub struct Pool {
    pub name: String,
    /// Those at its highest generation. There is at least one.
    pub slices: Vec<Arc<Slice>>,
    pub fault: Option<PoolFault>,
    pub counters: Vec<Counter>,
    /// By name.
    sets: HashMap<String, Vec<CounterSet>>,
}

/// The place of its slice, and those of its counters by name.
type CounterSet = (usize, HashMap<String, usize>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PoolFault {
    Incomplete { present: usize, size: i64 },
    RepeatedDevice(String),
    UnknownCounterSet(String),
}

/// Amounts are in thousandths.
pub struct Counter {
    /// The places of all the counters of its set.
    pub set: Range<usize>,
    pub total: i128,
    /// By the devices that one claim holds.
    pub held: i128,
    /// By the devices that claims share.
    pub shared: i128,
}

impl Counter {
    pub fn left(&self) -> i128 {
        self.total.saturating_sub(self.held).saturating_sub(self.shared)
    }
}

impl Pool {
    /// In the order of their drivers and names.
    pub fn all_of(slices: &[Arc<Slice>]) -> Vec<Self> {
        let mut pools = BTreeMap::<_, Vec<_>>::new();
        for slice in slices {
            pools.entry((&slice.driver, Natural(&slice.pool))).or_default().push(slice.clone());
        }
        pools.into_values().map(Self::of).collect()
    }

    fn of(mut slices: Vec<Arc<Slice>>) -> Self {
        let highest = slices.iter().map(|slice| slice.generation).max();
        slices.retain(|slice| Some(slice.generation) == highest);
        let mut pool =
            Self { name: slices[0].pool.clone(), slices, fault: None, counters: Vec::new(), sets: HashMap::new() };
        for (index, slice) in pool.slices.iter().enumerate() {
            for set in &slice.counters {
                let range = pool.counters.len()..pool.counters.len() + set.amounts.len();
                let places = set.amounts.iter().map(|(name, _)| name.clone()).zip(range.clone());
                pool.sets.entry(set.set.clone()).or_default().push((index, places.collect()));
                pool.counters.extend(set.amounts.iter().map(|(_, total)| Counter {
                    set: range.clone(),
                    total: *total,
                    held: 0,
                    shared: 0,
                }));
            }
        }
        pool.fault = pool.find_fault();
        pool
    }

    fn find_fault(&self) -> Option<PoolFault> {
        let (present, size) = (self.slices.len(), self.slices[0].pool_size);
        let (devices, mut seen) = (|| self.slices.iter().flat_map(|slice| &slice.devices), HashSet::new());
        if let Some(device) = devices().find(|device| !seen.insert(&device.name)) {
            return Some(PoolFault::RepeatedDevice(device.name.clone()));
        }
        if present as i64 != size {
            return Some(PoolFault::Incomplete { present, size });
        }
        let unknown = devices().flat_map(|device| &device.counters).find(|one| !self.sets.contains_key(&one.set))?;
        Some(PoolFault::UnknownCounterSet(unknown.set.clone()))
    }

    /// The places of the counters that a device of one slice takes from, with the amounts. Up to Kubernetes 1.34 a set
    /// belongs to its slice, so two slices may use one name. Later it may be in any slice of the pool.
    pub fn needs(&self, slice: usize, device: &Device) -> Vec<(usize, i128)> {
        let mut needs = Vec::new();
        for taken in &device.counters {
            let sets = self.sets.get(&taken.set).map(Vec::as_slice).unwrap_or_default();
            if let Some((_, places)) = sets.iter().find(|(own, _)| *own == slice).or(sets.first()) {
                needs.extend(taken.amounts.iter().filter_map(|(name, amount)| Some((*places.get(name)?, *amount))));
            }
        }
        needs
    }

    pub fn is_invalid(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| !matches!(fault, PoolFault::Incomplete { .. }))
    }

    /// Whether some node may reach only a part of its slices, which Kubernetes 1.34 takes for an incomplete pool.
    pub fn is_split(&self) -> bool {
        self.slices.windows(2).any(|pair| pair[0].reach.is_none() || pair[0].reach != pair[1].reach)
    }

    pub fn reaches(&self) -> impl Iterator<Item = &NodeAccess> {
        let slices = self.slices.iter();
        slices.flat_map(|slice| {
            slice.reach.iter().chain(slice.devices.iter().filter(|_| slice.reach.is_none()).map(|device| &device.reach))
        })
    }
}

impl PoolFault {
    pub fn sentence(&self, pool: &str) -> Text {
        match self {
            Self::Incomplete { present, size } => text!(
                "Pool {pool} is incomplete: it has {present} of {size} slices.",
                "设备池 {pool} 不完整：应有 {size} 个切片，现有 {present} 个。"
            ),
            Self::RepeatedDevice(name) => {
                text!(
                    "Pool {pool} is invalid: it has two devices named {name}.",
                    "设备池 {pool} 无效：有两个名为 {name} 的设备。"
                )
            }
            Self::UnknownCounterSet(name) => {
                text!(
                    "Pool {pool} is invalid: it has no counter set {name}.",
                    "设备池 {pool} 无效：没有名为 {name} 的计数器集。"
                )
            }
        }
    }
}
