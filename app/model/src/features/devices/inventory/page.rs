//! One viewer's page of the inventory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::plugins::ExtendedResource;
use super::snapshot::{Host, InventorySnapshot};
use super::tiles;
use crate::base::error::{Error, ErrorKind};
use crate::base::natural::Natural;
use crate::base::paging::clamp_page;
use crate::base::text::Text;
use crate::features::devices::report::{Inventory, InventoryQuery, NamespaceTotal, NodeDevices, PAGE_SIZE};
use crate::features::devices::snapshot::Holding;
use crate::list::search_words;
use crate::text;

/// On one node's card.
const SHOWN_DEVICES: usize = 256;
const SHOWN_NAMESPACES: usize = 50;
const SHOWN_WAITING_PODS: usize = 3;

/// What a query leaves of a node.
struct Shown<'a> {
    host: &'a Host,
    devices: Vec<usize>,
    resources: Vec<&'a ExtendedResource>,
}

pub fn page(query: &InventoryQuery, inventory: &InventorySnapshot) -> Result<Inventory, Error> {
    let search = search_words(&query.search)?;
    if let (Err(error), true) = (&inventory.snapshot.slices, inventory.hosts.is_empty()) {
        return Err(error.clone());
    }
    let is_found = |words: &str| search.iter().all(|word| words.contains(word));
    let is_picked = |name: &str| query.class.is_empty() || name == query.class;
    let members = inventory.classes.get(&query.class).and_then(|ids| ids.as_deref().ok()).unwrap_or_default();
    let has_device = |id: &usize| {
        (query.class.is_empty() || members.binary_search(id).is_ok())
            && (search.is_empty() || is_found(&inventory.words()[*id]))
    };
    let mut shown = Vec::new();
    for host in &inventory.hosts {
        let words = |resource: &ExtendedResource| {
            let holders = resource.holders.iter().map(|(pod, _)| format!(" {}/{}", pod.namespace, pod.name));
            format!("{} {}{}", resource.name, host.node.as_deref().unwrap_or_default(), holders.collect::<String>())
                .to_lowercase()
        };
        let has_resource =
            |one: &&ExtendedResource| is_picked(&one.name) && (search.is_empty() || is_found(&words(one)));
        let devices = host.devices.iter().copied().filter(has_device).collect();
        shown.push(Shown { host, devices, resources: host.resources.iter().filter(has_resource).collect() });
    }
    shown.retain(|one| !one.devices.is_empty() || !one.resources.is_empty());

    let waiting = inventory.waiting.iter().map(|(pod, wanted)| (&*pod.namespace, &*pod.name, wanted.as_str()));
    let waiting = waiting.filter(|(namespace, pod, wanted)| {
        is_picked(wanted) && is_found(&format!("{namespace}/{pod} {wanted}").to_lowercase())
    });
    let mut namespaces = namespaces(inventory, &shown, waiting);
    let namespace_count = namespaces.len();
    namespaces.truncate(SHOWN_NAMESPACES);
    let trouble = inventory.totals.iter().find(|one| one.class == query.class).and_then(|one| one.trouble.clone());
    let page = clamp_page(query.page, shown.len(), PAGE_SIZE);
    Ok(Inventory {
        all: inventory.all.clone(),
        classes: inventory.totals.clone(),
        namespaces,
        namespace_count,
        hosts: shown.iter().skip(page * PAGE_SIZE).take(PAGE_SIZE).map(|one| node(inventory, one)).collect(),
        page,
        host_count: shown.len(),
        gaps: gaps(inventory).chain(trouble).collect(),
        stale: None,
    })
}

fn node(inventory: &InventorySnapshot, Shown { host, devices, resources }: &Shown) -> NodeDevices {
    let items: Vec<_> = devices.iter().take(SHOWN_DEVICES).map(|id| &inventory.snapshot.devices[*id]).collect();
    NodeDevices {
        node: host.node.clone(),
        closed: host.stranded.map(|stranded| stranded.label().into()),
        total: inventory.total(devices.iter().copied(), resources.iter().copied().filter(|one| one.counts_devices())),
        more_devices: devices.len() - items.len(),
        pools: items
            .chunk_by(|one, other| one.pool == other.pool)
            .map(|items| tiles::pool(items, &inventory.snapshot))
            .collect(),
        resources: resources.iter().map(|resource| resource.tile()).collect(),
    }
}

/// `waiting` are namespaces, pods, and what each waits for.
fn namespaces<'a>(
    inventory: &'a InventorySnapshot,
    shown: &'a [Shown],
    waiting: impl Iterator<Item = (&'a str, &'a str, &'a str)>,
) -> Vec<NamespaceTotal> {
    #[derive(Default)]
    struct Counts<'a> {
        held: BTreeMap<&'a str, u64>,
        waiting: BTreeMap<&'a str, usize>,
        pods: Vec<&'a str>,
    }
    let mut all = HashMap::<&str, Counts>::new();
    let mut hold = |namespace, name, count| *all.entry(namespace).or_default().held.entry(name).or_default() += count;
    for Shown { devices, resources, .. } in shown {
        for item in devices.iter().map(|id| &inventory.snapshot.devices[*id]) {
            item.holdings.iter().for_each(|Holding(claim, _)| hold(&*claim.namespace, &*item.slice.driver, 1));
        }
        for resource in resources {
            resource.holders.iter().for_each(|(pod, count)| hold(&*pod.namespace, &*resource.name, *count));
        }
    }
    for (namespace, pod, wanted) in waiting {
        let counts = all.entry(namespace).or_default();
        *counts.waiting.entry(wanted).or_default() += 1;
        if counts.pods.len() < SHOWN_WAITING_PODS && !counts.pods.contains(&pod) {
            counts.pods.push(pod);
        }
    }
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_cached_key(|(namespace, one)| {
        (one.waiting.is_empty(), Reverse(one.held.values().sum::<u64>()), Natural(*namespace))
    });
    let total = |(namespace, Counts { held, waiting, pods }): (&str, Counts)| NamespaceTotal {
        namespace: namespace.to_owned(),
        held: owned(held),
        waiting: owned(waiting),
        waiting_pods: pods.into_iter().map(str::to_owned).collect(),
    };
    all.into_iter().map(total).collect()
}

fn owned<T>(counts: BTreeMap<&str, T>) -> Vec<(String, T)> {
    counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
}

/// A cluster without the API lacks nothing for it.
fn gaps(inventory: &InventorySnapshot) -> impl Iterator<Item = Text> {
    let snapshot = &inventory.snapshot;
    let gap = |error: Option<&Error>, lack: Text| {
        error.filter(|error| error.kind != ErrorKind::NotServed).map(|error| lack.then(error.message.clone()))
    };
    let has_slices = snapshot.slices.is_ok();
    let all = [
        gap(
            snapshot.slices.as_ref().err(),
            text!("The devices of DRA drivers are not shown.", "未显示 DRA 驱动的设备。"),
        ),
        snapshot.unseen.clone().filter(|_| has_slices),
        gap(
            snapshot.classes.as_ref().err().filter(|_| has_slices),
            text!("There are no totals by class.", "无法按设备类汇总。"),
        ),
        gap(snapshot.nodes.as_ref().err(), text!("Extended resources are not shown.", "未显示扩展资源。")),
        gap(
            inventory.unseen_pods.as_ref(),
            text!(
                "Not every pod that holds an extended resource or waits is shown.",
                "未能显示所有占用扩展资源或正在等待的容器组。"
            ),
        ),
    ];
    all.into_iter().flatten()
}
