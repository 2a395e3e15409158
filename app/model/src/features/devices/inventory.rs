//! Every device by node and pool, with totals for each class.

use std::collections::{BTreeMap, HashMap};

use crate::base::error::Error;
use crate::base::natural::Natural;
use crate::base::text::Text;
use crate::features::devices::report::{
    Cause, ClassTotal, DeviceState, DeviceTile, Holder, Inventory, InventoryQuery, NodeDevices, PAGE_SIZE, Pool,
};
use crate::list::search_words;
use crate::text;

use super::matching::SelectorCache;
use super::snapshot::{DeviceSnapshot, PublishedDevice};

pub fn inventory(
    query: &InventoryQuery,
    snapshot: &DeviceSnapshot,
    cache: &mut SelectorCache,
) -> Result<Inventory, Error> {
    let search = search_words(&query.search)?;
    let slices = snapshot.slices.as_ref().map_err(Error::clone)?;
    let mut shown = snapshot.items();
    let mut inventory = Inventory { all: total(snapshot, "", &shown), gaps: gaps(snapshot), ..Inventory::default() };
    if !query.class.is_empty() {
        shown.clear();
    }
    for (class, selectors) in snapshot.classes.iter().flatten() {
        let (items, trouble) = match cache.of_class(snapshot, class, selectors) {
            Ok(items) => (items, None),
            Err(reason) if matches!(reason.cause, Cause::NoMatch | Cause::NoSlices) => (Vec::new(), None),
            Err(reason) => (Vec::new(), Some(reason.sentence)),
        };
        if *class == query.class {
            inventory.gaps.extend(trouble.clone());
            shown.clone_from(&items);
        }
        inventory.classes.push(ClassTotal { trouble, ..total(snapshot, class, &items) });
    }

    let mut hosts = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for item in shown.into_iter().filter(|item| is_found(item, &search)) {
        let node = item.device.node();
        let pools = hosts.entry((node.is_none(), node.map(Natural))).or_default();
        pools.entry((&item.slice.driver, Natural(&item.slice.pool))).or_default().push(item);
    }
    let mut present = HashMap::<_, i64>::new();
    slices.iter().for_each(|slice| *present.entry((&slice.driver, Natural(&slice.pool))).or_default() += 1);

    inventory.host_count = hosts.len();
    inventory.page = query.page.min(hosts.len().saturating_sub(1) / PAGE_SIZE);
    for ((_, node), pools) in hosts.into_iter().skip(inventory.page * PAGE_SIZE).take(PAGE_SIZE) {
        let pools = pools.into_iter().map(|(id, items)| Pool {
            driver: id.0.clone(),
            name: id.1.0.clone(),
            whole: items.iter().all(|item| present.get(&id) == Some(&item.slice.pool_size)),
            devices: items.iter().map(|item| tile(snapshot, item)).collect(),
        });
        inventory.hosts.push(NodeDevices { node: node.map(|node| node.0.to_owned()), pools: pools.collect() });
    }
    Ok(inventory)
}

fn total(snapshot: &DeviceSnapshot, class: &str, items: &[PublishedDevice]) -> ClassTotal {
    let free = items.iter().filter(|item| snapshot.state(item) == DeviceState::Free).count();
    let free = snapshot.unseen_claims.is_none().then_some(free);
    ClassTotal { class: class.to_owned(), devices: items.len(), free, trouble: None }
}

pub fn unseen_claims(snapshot: &DeviceSnapshot) -> Option<Text> {
    let Text { en, zh } = &snapshot.unseen_claims.as_ref()?.message;
    Some(text!("Which devices are free is not known. {en}", "无法得知哪些设备空闲。{zh}"))
}

fn gaps(snapshot: &DeviceSnapshot) -> Vec<Text> {
    let classes = snapshot.classes.as_ref().err().map(|Error { message: Text { en, zh }, .. }| {
        text!("There are no totals by class. {en}", "无法按设备类汇总。{zh}")
    });
    unseen_claims(snapshot).into_iter().chain(classes).collect()
}

fn is_found(PublishedDevice { slice, device, holders, .. }: &PublishedDevice, search: &[String]) -> bool {
    if search.is_empty() {
        return true;
    }
    let mut words = device.attribute_words();
    words.extend([&slice.driver, &slice.pool, &device.name, device.node().unwrap_or_default()].map(str::to_owned));
    for holder in *holders {
        words.extend(holder.pods.iter().chain([&holder.name]).map(|name| format!("{}/{name}", holder.namespace)));
    }
    let words = words.join(" ").to_lowercase();
    search.iter().all(|word| words.contains(word))
}

fn tile(snapshot: &DeviceSnapshot, item: &PublishedDevice) -> DeviceTile {
    let PublishedDevice { slice, device, holders, .. } = *item;
    let mut attributes = device.attributes.iter();
    let model = attributes.find(|(name, _)| matches!(slice.qualify(name).1, "model" | "productName"));
    let size = device.capacity.iter().find(|(name, _)| slice.qualify(name).1 == "memory").or(device.capacity.first());
    let about: Vec<_> =
        model.map(|(_, model)| model.words()).into_iter().chain(size.map(|size| size.1.clone())).collect();
    let holders = holders.iter().map(|holding| Holder {
        namespace: holding.namespace.clone(),
        claim: holding.name.clone(),
        pods: holding.pods.clone(),
    });
    let taints = device.taints.iter().map(ToString::to_string).collect();
    DeviceTile {
        name: device.name.clone(),
        slice: slice.name.clone(),
        traits: [device.attribute_words(), device.capacity_words(), taints].concat(),
        about: about.join(" · "),
        state: snapshot.state(item),
        holders: holders.collect(),
    }
}
