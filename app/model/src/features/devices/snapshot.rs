//! One moment's devices, classes and holders, copied out of the row cache so that no selector runs under its lock.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::facts::{Consumer, DeviceFacts};
use crate::base::error::Error;
use crate::cache::row::CachedRow;
use crate::cache::snapshot::Rows;
use crate::features::devices::claim::AllocatedClaim;
use crate::features::devices::report::DeviceState;
use crate::features::devices::slice::{Device, Slice};
use crate::kube::dra::GROUP;
use crate::list::row::Cell;

pub struct DeviceSnapshot {
    /// Those at their pool's highest generation.
    pub slices: Result<Vec<Arc<Slice>>, Error>,
    /// The selectors of each.
    pub classes: Result<BTreeMap<String, Vec<String>>, Error>,
    /// Why some claims are not among the holders. A device without one may then be in use all the same.
    pub unseen_claims: Option<Error>,
    /// By driver, pool and device.
    pub holders: HashMap<String, HashMap<String, HashMap<String, Holders>>>,
}

type Holders = Vec<Arc<AllocatedClaim>>;

/// A device and where it is published.
#[derive(Clone, Copy)]
pub struct PublishedDevice<'a> {
    pub slice: &'a Slice,
    pub device: &'a Device,
    pub index: usize,
    pub holders: &'a [Arc<AllocatedClaim>],
}

impl DeviceSnapshot {
    pub fn new(
        slices: Result<Vec<Arc<Slice>>, Error>,
        classes: Result<BTreeMap<String, Vec<String>>, Error>,
        claims: &[Arc<AllocatedClaim>],
        unseen_claims: Option<Error>,
    ) -> Self {
        let mut snapshot = Self { slices: slices.map(current), classes, unseen_claims, holders: HashMap::new() };
        for holding in claims {
            for [driver, pool, device] in holding.devices.iter().cloned() {
                let pool = snapshot.holders.entry(driver).or_default().entry(pool).or_default();
                pool.entry(device).or_default().push(holding.clone());
            }
        }
        snapshot
    }

    pub fn of_rows(
        slices: Result<Rows, Error>,
        classes: Result<Rows, Error>,
        claims: &Rows,
        unseen_claims: Option<Error>,
    ) -> Self {
        let slice = |(_, facts): (&Arc<CachedRow>, &DeviceFacts)| {
            if let DeviceFacts::Slice(slice) = facts { Some(slice.clone()) } else { None }
        };
        let class = |(row, facts): (&Arc<CachedRow>, &DeviceFacts)| match facts {
            DeviceFacts::Class(selectors) => Some((row.name.to_string(), selectors.clone())),
            _ => None,
        };
        let held = claims
            .with()
            .filter_map(|(_, facts)| if let DeviceFacts::Claim(held, _) = facts { held.clone() } else { None });
        Self::new(
            slices.map(|rows| rows.with().filter_map(slice).collect()),
            classes.map(|rows| rows.with().filter_map(class).collect()),
            &held.collect::<Vec<_>>(),
            unseen_claims,
        )
    }

    pub fn items(&self) -> Vec<PublishedDevice<'_>> {
        let mut items = Vec::new();
        for slice in self.slices.iter().flatten() {
            let pool = self.holders.get(&slice.driver).and_then(|pools| pools.get(&slice.pool));
            items.extend(slice.devices.iter().enumerate().map(|(index, device)| {
                let holders = pool.and_then(|pool| pool.get(&device.name)).map(Vec::as_slice).unwrap_or_default();
                PublishedDevice { slice, device, index, holders }
            }));
        }
        items
    }

    pub fn state(&self, item: &PublishedDevice) -> DeviceState {
        match item.holders {
            [_, ..] if item.device.shareable => DeviceState::Shared,
            [_, ..] => DeviceState::Allocated,
            [] if item.device.barring_taint(&[]).is_some() => DeviceState::Tainted,
            [] if self.unseen_claims.is_some() => DeviceState::Unknown,
            [] => DeviceState::Free,
        }
    }
}

impl PublishedDevice<'_> {
    pub fn is_taken(&self) -> bool {
        !self.holders.is_empty() && !self.device.shareable
    }

    /// The pods that hold it, or a claim itself while it has none.
    pub fn holder_links(&self) -> Vec<Cell> {
        let links = |holding: &Arc<AllocatedClaim>| match &holding.pods[..] {
            [] => {
                vec![Cell::object(GROUP, "ResourceClaim", &holding.namespace, &holding.name)]
            }
            pods => pods.iter().map(|pod| Cell::object("", "Pod", &holding.namespace, pod)).collect(),
        };
        self.holders.iter().flat_map(links).collect()
    }
}

fn current(slices: Vec<Arc<Slice>>) -> Vec<Arc<Slice>> {
    let mut highest = HashMap::new();
    for slice in &slices {
        let known = highest.entry((&slice.driver, &slice.pool)).or_insert(slice.generation);
        *known = slice.generation.max(*known);
    }
    let is_current = |slice: &&Arc<Slice>| highest.get(&(&slice.driver, &slice.pool)) == Some(&slice.generation);
    slices.iter().filter(is_current).cloned().collect()
}

/// A pod that names claims or templates.
pub struct ConsumerPod {
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub node: Option<String>,
    pub deleting: bool,
    /// None of its containers has begun to start.
    pub creating: bool,
    pub consumer: Consumer,
}

/// Some such pods, or why they cannot be read.
pub type ConsumerPods = Result<Vec<ConsumerPod>, Error>;

impl ConsumerPod {
    pub fn of(row: &CachedRow, creating: bool, consumer: &Consumer) -> Self {
        Self {
            namespace: row.namespace.to_string(),
            name: row.name.to_string(),
            uid: row.uid.to_string(),
            node: row.node.as_deref().map(str::to_owned),
            deleting: row.is_deleting(),
            creating,
            consumer: consumer.clone(),
        }
    }

    pub(super) fn link(&self) -> Cell {
        Cell::object("", "Pod", &self.namespace, &self.name)
    }
}
