//! All that the inventory can show, for readers with the same rights.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use super::plugins::{ExtendedResource, PodUse};
use super::tiles;
use crate::base::error::Error;
use crate::base::natural::Natural;
use crate::cache::row::CachedRow;
use crate::cache::snapshot::Rows;
use crate::features::devices::budget::Stopwatch;
use crate::features::devices::claim::Demand;
use crate::features::devices::facts::DeviceFacts;
use crate::features::devices::matching::Matcher;
use crate::features::devices::reach::Stranded;
use crate::features::devices::reason::{Cause, Reason};
use crate::features::devices::report::{ClassTotal, DeviceState};
use crate::features::devices::snapshot::{DeviceSnapshot, Holding, PublishedDevice};

#[derive(Default)]
pub struct Pods {
    pub all: Vec<PodUse>,
    /// Why those are not all.
    pub unseen: Option<Error>,
}

pub struct InventorySnapshot {
    pub snapshot: DeviceSnapshot,
    /// By a device's id.
    pub states: Vec<DeviceState>,
    /// The ids of each class's devices, ascending, or why there are none.
    pub classes: BTreeMap<String, Result<Vec<usize>, Box<Reason>>>,
    pub(super) all: ClassTotal,
    /// Of each class, then of each extended resource.
    pub(super) totals: Vec<ClassTotal>,
    /// By name, and the devices of several nodes last.
    pub(super) hosts: Vec<Host>,
    /// A pod without a node, once for each class or extended resource that it waits for.
    pub(super) waiting: Vec<(Arc<CachedRow>, String)>,
    pub(super) unseen_pods: Option<Error>,
    /// By a device's id: what a search looks in, in lower case.
    words: OnceLock<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Host {
    pub node: Option<String>,
    pub stranded: Option<Stranded>,
    pub devices: Vec<usize>,
    pub resources: Vec<ExtendedResource>,
}

/// Comparing two would take as long as making one. A page is sent only if it differs from the last.
impl PartialEq for InventorySnapshot {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl InventorySnapshot {
    /// Each class has a budget of its own, so a costly one hides no other.
    pub fn of(snapshot: DeviceSnapshot, claims: &[Rows], pods: Pods, stopwatch: &Stopwatch) -> Self {
        let class = |(class, selectors): (&String, &Vec<String>)| {
            let items = Matcher::new(&snapshot, stopwatch).of_class(class, selectors);
            (class.clone(), items.map(|items| items.iter().map(|item| item.id).collect()))
        };
        let inventory = Self {
            all: ClassTotal::default(),
            totals: Vec::new(),
            states: snapshot.devices.iter().map(|item| tiles::state(item, &snapshot)).collect(),
            classes: snapshot.classes.iter().flatten().map(class).collect(),
            hosts: hosts(&snapshot, &pods),
            waiting: waiting(claims, &pods),
            unseen_pods: pods.unseen,
            words: OnceLock::new(),
            snapshot,
        };
        let resources = inventory.hosts.iter().flat_map(|host| &host.resources).filter(|one| one.counts_devices());
        Self { all: inventory.total(0..inventory.states.len(), resources), totals: totals(&inventory), ..inventory }
    }

    pub(super) fn total<'a>(
        &self,
        ids: impl IntoIterator<Item = usize>,
        resources: impl IntoIterator<Item = &'a ExtendedResource>,
    ) -> ClassTotal {
        let device = |id: usize| {
            let state = self.states[id];
            let held = u64::from(matches!(state, DeviceState::Allocated | DeviceState::Shared));
            let free = self.snapshot.unseen.is_none().then_some(u64::from(state == DeviceState::Free));
            (1, held, free)
        };
        let resources = resources.into_iter().map(ExtendedResource::total).map(|one| (one.devices, one.held, one.free));
        let mut total = ClassTotal { free: Some(0), ..ClassTotal::default() };
        for (devices, held, free) in ids.into_iter().map(device).chain(resources) {
            (total.devices, total.held) = (total.devices + devices, total.held + held);
            total.free = total.free.zip(free).map(|(sum, free)| sum + free);
        }
        total
    }

    pub(super) fn words(&self) -> &[String] {
        let words = |item: &PublishedDevice| {
            let (slice, device) = (&item.slice, item.device());
            let mut words = device.attribute_words();
            words.extend(
                [&slice.driver, &slice.pool, &device.name, device.node().unwrap_or_default()].map(str::to_owned),
            );
            for Holding(claim, _) in &item.holdings {
                words.extend(claim.pods.iter().chain([&claim.name]).map(|name| format!("{}/{name}", claim.namespace)));
            }
            words.join(" ").to_lowercase()
        };
        self.words.get_or_init(|| self.snapshot.devices.iter().map(words).collect())
    }
}

fn totals(inventory: &InventorySnapshot) -> Vec<ClassTotal> {
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    inventory
        .hosts
        .iter()
        .flat_map(|host| &host.resources)
        .for_each(|one| resources.entry(&one.name).or_default().push(one));
    let classes = inventory.classes.iter().map(|(class, ids)| {
        let trouble = ids.as_ref().err().filter(|reason| !matches!(reason.cause, Cause::NoMatch | Cause::NoSlices));
        let total = inventory.total(ids.iter().flatten().copied(), []);
        ClassTotal { class: class.clone(), trouble: trouble.map(|reason| reason.sentence.clone()), ..total }
    });
    classes
        .chain(resources.into_iter().map(|(name, all)| ClassTotal { class: name.clone(), ..inventory.total([], all) }))
        .collect()
}

fn hosts(snapshot: &DeviceSnapshot, pods: &Pods) -> Vec<Host> {
    let (mut hosts, mut on_node) = (HashMap::<_, Host>::new(), HashMap::<_, Vec<_>>::new());
    for item in &snapshot.devices {
        let host = hosts.entry(item.device().node()).or_default();
        host.devices.push(item.id);
        host.stranded = item.stranded.filter(|one| *one != Stranded::Unknown && item.device().node().is_some());
    }
    pods.all.iter().for_each(|pod| on_node.entry(pod.row.node.as_deref()).or_default().push(pod));
    for node in snapshot.node_facts() {
        let own = on_node.remove(&Some(&*node.name)).unwrap_or_default();
        let resources = ExtendedResource::all_of(node, &own, pods.unseen.is_none());
        if !resources.is_empty() {
            let host = hosts.entry(Some(&node.name)).or_default();
            (host.resources, host.stranded) = (resources, host.stranded.or(Stranded::of(node)));
        }
    }
    let mut hosts: Vec<_> = hosts.into_iter().collect();
    hosts.sort_unstable_by_key(|(node, _)| (node.is_none(), node.map(Natural)));
    hosts.into_iter().map(|(node, host)| Host { node: node.map(str::to_owned), ..host }).collect()
}

fn waiting(claims: &[Rows], pods: &Pods) -> Vec<(Arc<CachedRow>, String)> {
    let (mut pending, mut demands, mut waiting) = (HashMap::new(), HashMap::new(), Vec::new());
    for (row, facts) in claims.iter().flat_map(Rows::with) {
        if let DeviceFacts::Pending(json) = facts {
            pending.insert((&*row.namespace, &*row.name), json);
        }
    }
    for pod in pods.all.iter().filter(|pod| pod.row.node.is_none() && !pod.row.is_deleting()) {
        let mut wanted: BTreeSet<_> = pod.resources.iter().map(|(name, _)| name.clone()).collect();
        for json in pod.claims.iter().filter_map(|claim| pending.get(&(&*pod.row.namespace, claim.as_str()))) {
            let demand = demands.entry(*json).or_insert_with(|| Demand::parse(json));
            wanted.extend(demand.requests.iter().filter_map(|one| Some(one.alternatives.first()?.class.clone())));
        }
        waiting.extend(wanted.into_iter().map(|name| (pod.row.clone(), name)));
    }
    waiting
}
