//! How a device is drawn, and partitions inside their device.

use crate::features::devices::claim::RequestedDevices;
use crate::features::devices::obstacle::{self, Obstacle};
use crate::features::devices::report::{DeviceState, DeviceTile, Holder, Meter, Partitioned, Pool};
use crate::features::devices::snapshot::{DeviceSnapshot, Holding, PublishedDevice};

pub const SHOWN_HOLDERS: usize = 8;

/// For a request that tolerates nothing. Of a device in use, the room that is left is another matter.
fn obstacle(item: &PublishedDevice, snapshot: &DeviceSnapshot) -> Option<Obstacle> {
    let plain = RequestedDevices::default();
    if item.holdings.is_empty() {
        return Obstacle::on_any_node(item, &plain, snapshot);
    }
    let of_pool = || snapshot.pools[item.pool].fault.clone().map(Obstacle::Pool);
    obstacle::taint(item, &plain).or_else(of_pool).or(item.stranded.map(Obstacle::Stranded))
}

pub fn state(item: &PublishedDevice, snapshot: &DeviceSnapshot) -> DeviceState {
    let has_room = || {
        let mut all = item.device().capacity.iter();
        all.all(|one| one.share(Some(1)).is_some_and(|least| least <= one.total.saturating_sub(item.used(&one.name))))
    };
    match obstacle(item, snapshot) {
        None if item.has_its_counters() && has_room() => DeviceState::Shared,
        _ if !item.holdings.is_empty() => DeviceState::Allocated,
        Some(Obstacle::Tainted(..)) => DeviceState::Tainted,
        Some(obstacle) if obstacle.is_certain() => DeviceState::Unavailable,
        None if snapshot.unseen.is_none() => DeviceState::Free,
        _ => DeviceState::Unknown,
    }
}

/// `items` are some of one pool's.
pub fn pool(items: &[&PublishedDevice], snapshot: &DeviceSnapshot) -> Pool {
    let (source, mut devices, mut partitioned) =
        (&snapshot.pools[items[0].pool], Vec::new(), Vec::<(_, Partitioned)>::new());
    for item in items {
        let tile = tile(item, snapshot);
        let ([(counter, _), ..], [taken]) = (&item.needs[..], &item.device().counters[..]) else {
            devices.push(tile);
            continue;
        };
        let set = &source.counters[*counter].set;
        let place = partitioned.iter().position(|(own, _)| *own == set).unwrap_or_else(|| {
            partitioned.push((set, Partitioned { set: taken.set.clone(), whole: None, partitions: Vec::new() }));
            partitioned.len() - 1
        });
        let takes_all = item.needs.len() == set.len()
            && item.needs.iter().all(|(counter, amount)| *amount >= source.counters[*counter].total);
        match &mut partitioned[place].1 {
            Partitioned { whole: whole @ None, .. } if takes_all => *whole = Some(tile),
            Partitioned { partitions, .. } => partitions.push(tile),
        }
    }
    Pool {
        driver: items[0].slice.driver.clone(),
        name: source.name.clone(),
        fault: source.fault.as_ref().map(|fault| fault.sentence(&source.name)),
        devices,
        partitioned: partitioned.into_iter().map(|(_, one)| one).collect(),
    }
}

fn tile(item: &PublishedDevice, snapshot: &DeviceSnapshot) -> DeviceTile {
    let (slice, device) = (&item.slice, item.device());
    let model = device.attributes.iter().find(|(name, _)| matches!(slice.qualify(name).1, "model" | "productName"));
    let size = device.capacity.iter().find(|one| slice.qualify(&one.name).1 == "memory").or(device.capacity.first());
    let about: Vec<_> =
        model.map(|(_, model)| model.words()).into_iter().chain(size.map(|size| size.text.clone())).collect();
    let holder = |holding: &Holding| {
        let shares = holding.device().share.iter().flatten();
        let shown = shares
            .filter_map(|(name, amount)| Some(device.capacity.iter().find(|one| one.name == *name)?.show(*amount)));
        Holder {
            namespace: holding.0.namespace.clone(),
            claim: holding.0.name.clone(),
            pods: holding.0.pods.iter().take(SHOWN_HOLDERS).cloned().collect(),
            share: shown.collect::<Vec<_>>().join(" · "),
        }
    };
    let metered = device.capacity.iter().filter(|_| device.shareable && !item.is_taken() && snapshot.unseen.is_none());
    let meters = metered
        .map(|one| Meter::new(slice.qualify(&one.name).1, item.used(&one.name), one.total, |amount| one.show(amount)));
    let taints = device.taints.iter().map(ToString::to_string).collect();
    DeviceTile {
        name: device.name.clone(),
        slice: slice.name.clone(),
        traits: [device.attribute_words(), device.capacity_words(), taints].concat(),
        about: about.join(" · "),
        state: state(item, snapshot),
        note: obstacle(item, snapshot).and_then(|obstacle| obstacle.note(item, snapshot)),
        meters: meters.collect(),
        holders: item.holdings.iter().take(SHOWN_HOLDERS).map(holder).collect(),
        more_holders: item.holdings.len().saturating_sub(SHOWN_HOLDERS),
    }
}
