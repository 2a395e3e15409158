//! Reading the cached rows about devices, and making a snapshot of them.

use std::collections::HashMap;
use std::sync::Arc;

use super::budget::Stopwatch;
use super::facts::DeviceFacts;
use super::matching::Matcher;
use super::pools::Pool;
use super::reach::NodeIndex;
use super::selectors::SelectorCache;
use super::snapshot::{DeviceSnapshot, Holding, PublishedDevice};
use super::taint_rules;
use crate::base::error::Error;
use crate::cache::snapshot::{Rows, Snapshot};
use crate::kube::dra::{CLAIMS, CLASSES, SLICES, TAINT_RULES};
use crate::kube::placement::NodeFacts;
use crate::kube::resources::NODES;
use crate::text;

/// The rows that a [`DeviceSnapshot`] is made from, each as far as the reader may read it.
pub struct DeviceRows {
    pub slices: Result<Rows, Error>,
    pub classes: Result<Rows, Error>,
    pub rules: Result<Rows, Error>,
    pub nodes: Result<Rows, Error>,
    pub claims: Vec<Rows>,
    /// Why those are not all the claims.
    pub unseen_claims: Option<Error>,
}

impl DeviceRows {
    /// Claims in `namespaces` stand in for those of the whole cluster.
    pub fn read(snapshot: &dyn Snapshot, namespaces: &[String]) -> Self {
        let all = |resource| snapshot.list(resource, None);
        let (claims, unseen_claims) = everywhere_or_in(snapshot, CLAIMS, namespaces);
        let rules = snapshot.resource(TAINT_RULES).map_or(Ok(Rows::default()), |_| all(TAINT_RULES));
        Self { slices: all(SLICES), classes: all(CLASSES), rules, nodes: all(NODES), claims, unseen_claims }
    }

    pub fn snapshot(&self, selectors: Arc<SelectorCache>, stopwatch: &Stopwatch) -> DeviceSnapshot {
        let slice =
            |facts: &DeviceFacts| if let DeviceFacts::Slice(slice) = facts { Some(slice.clone()) } else { None };
        let class = |facts: &DeviceFacts| {
            if let DeviceFacts::Class { selectors, .. } = facts { Some(selectors.clone()) } else { None }
        };
        let rule = |facts: &DeviceFacts| if let DeviceFacts::Rule(rule) = facts { Some(rule.clone()) } else { None };
        let slices: Vec<_> = self.slices.iter().flat_map(|rows| facts(rows, slice)).map(|(_, slice)| slice).collect();
        let mut pools = Pool::all_of(&slices);
        let unseen =
            self.unseen_claims.as_ref().or(self.rules.as_ref().err()).or(self.nodes.as_ref().err()).map(|error| {
                text!("Which devices are free is not known.", "无法得知哪些设备空闲。").then(error.message.clone())
            });
        let mut snapshot = DeviceSnapshot {
            slices: self.slices.clone().map(|_| pools.iter().flat_map(|pool| pool.slices.clone()).collect()),
            devices: devices(&mut pools, self),
            classes: self
                .classes
                .clone()
                .map(|rows| facts(&rows, class).map(|(name, all)| (name.into(), all)).collect()),
            nodes: self.nodes.clone(),
            may_be_1_34: !self
                .nodes
                .iter()
                .flat_map(Rows::with::<NodeFacts>)
                .any(|(_, node)| node.minor_version > Some(34)),
            has_shared_devices: slices.iter().flat_map(|slice| &slice.devices).any(|device| device.shareable),
            pools,
            unseen,
            selectors,
        };
        for (_, rule) in self.rules.iter().flat_map(|rows| facts(rows, rule)) {
            for (id, is_certain) in taint_rules::selected(&rule, &Matcher::new(&snapshot, stopwatch)) {
                snapshot.devices[id].rules.push((rule.clone(), is_certain));
            }
        }
        snapshot
    }
}

/// All the rows of a resource. Or else those that can be read in `namespaces`, and why the others cannot.
pub fn everywhere_or_in(snapshot: &dyn Snapshot, resource: &str, namespaces: &[String]) -> (Vec<Rows>, Option<Error>) {
    match snapshot.list(resource, None) {
        Ok(rows) => (vec![rows], None),
        Err(error) if snapshot.is_waiting() => (Vec::new(), Some(error)),
        Err(error) => (namespaces.iter().filter_map(|one| snapshot.peek(resource, Some(one))).collect(), Some(error)),
    }
}

fn facts<T>(rows: &Rows, pick: impl Fn(&DeviceFacts) -> Option<T>) -> impl Iterator<Item = (&str, T)> {
    rows.with().filter_map(move |(row, facts)| Some((&*row.name, pick(facts)?)))
}

/// It also takes from the pools' counters what the devices in use need.
fn devices(pools: &mut [Pool], DeviceRows { claims, nodes, .. }: &DeviceRows) -> Vec<PublishedDevice> {
    let mut holdings = HashMap::<_, Vec<_>>::new();
    for (_, facts) in claims.iter().flat_map(Rows::with) {
        let DeviceFacts::Allocated(claim) = facts else { continue };
        for (index, device) in claim.devices.iter().enumerate() {
            holdings.entry(device.id.each_ref().map(String::as_str)).or_default().push((claim, index));
        }
    }
    let invalid: Vec<_> = pools.iter().filter(|pool| pool.is_invalid()).flat_map(Pool::reaches).cloned().collect();
    let (mut nodes, mut devices) = (NodeIndex::new(nodes.as_ref().ok(), &invalid), Vec::new());
    for (place, pool) in pools.iter_mut().enumerate() {
        for (number, slice) in pool.slices.iter().enumerate() {
            for (index, device) in slice.devices.iter().enumerate() {
                let own = holdings.get(&[&*slice.driver, &slice.pool, &device.name]).into_iter().flatten();
                let item = PublishedDevice {
                    slice: slice.clone(),
                    index,
                    id: devices.len(),
                    pool: place,
                    holdings: own.map(|(claim, index)| Holding(Arc::clone(claim), *index)).collect(),
                    rules: Vec::new(),
                    needs: pool.needs(number, device),
                    stranded: nodes.stranded(&device.reach),
                };
                for (counter, amount) in item.needs.iter().filter(|_| !item.holdings.is_empty()) {
                    let counter = &mut pool.counters[*counter];
                    let used = if item.is_taken() { &mut counter.held } else { &mut counter.shared };
                    *used = used.saturating_add(*amount);
                }
                devices.push(item);
            }
        }
    }
    devices
}
