//! What keeps one device from one request.

use super::claim::RequestedDevices;
use super::pools::PoolFault;
use super::reach::Stranded;
use super::snapshot::{DeviceSnapshot, PublishedDevice};
use crate::base::text::{Text, some_of};
use crate::kube::requests::thousandths;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    InUse,
    /// It has too little of this capacity, or hands out no such amount.
    TooSmall(String),
    /// Its holders leave too little of this capacity.
    Full(String),
    /// Devices in use leave too little of its counters.
    Overlaps,
    /// With the rule, unless the taint is the driver's.
    Tainted(String, Option<String>),
    /// This rule may select it.
    MaybeTainted(String),
    /// The scheduler of 1.34 would look at the capacity of this other device, and find too little.
    Mistaken(String),
    Pool(PoolFault),
    Stranded(Stranded),
}

impl Obstacle {
    /// The first that applies, and a certain one before others. The device's nodes are left aside.
    pub fn of(item: &PublishedDevice, requested: &RequestedDevices, snapshot: &DeviceSnapshot) -> Option<Self> {
        let pool = &snapshot.pools[item.pool];
        let overlaps = |(counter, amount): &(usize, i128)| *amount > pool.counters[*counter].left();
        let first = snapshot.nth_beside(item, 0).filter(|_| snapshot.may_check_wrong_device(requested));
        let all = [
            (item.is_taken() && !requested.admin).then_some(Self::InUse),
            shares(item, requested).err(),
            (!item.has_its_counters() && item.needs.iter().any(overlaps)).then_some(Self::Overlaps),
            taint(item, requested),
            pool.fault.clone().map(Self::Pool),
            first
                .filter(|first| shares(first, requested).is_err())
                .map(|first| Self::Mistaken(first.device().name.clone())),
        ];
        all.into_iter().flatten().min_by_key(|obstacle| !obstacle.is_certain())
    }

    /// The same for a pod that tolerates neither a cordon nor a node that is not ready.
    pub fn on_any_node(
        item: &PublishedDevice,
        requested: &RequestedDevices,
        snapshot: &DeviceSnapshot,
    ) -> Option<Self> {
        let both = [Self::of(item, requested, snapshot), item.stranded.map(Self::Stranded)];
        both.into_iter().flatten().min_by_key(|obstacle| !obstacle.is_certain())
    }

    pub fn is_certain(&self) -> bool {
        !matches!(
            self,
            Self::MaybeTainted(_)
                | Self::Mistaken(_)
                | Self::Pool(PoolFault::Incomplete { .. })
                | Self::Stranded(Stranded::Unknown | Stranded::BesideInvalidPool)
        )
    }

    /// About so many devices, as in "2 in use".
    pub fn counted(&self, count: usize) -> Text {
        match self {
            Self::InUse => text!("{count} in use", "{count} 个已被占用"),
            Self::TooSmall(name) => text!("{count} cannot give that much {name}", "{count} 个无法提供这么多 {name}"),
            Self::Full(name) => text!("{count} with too little {name} left", "{count} 个剩余的 {name} 不足"),
            Self::Overlaps => text!("{count} overlapping a device in use", "{count} 个与已占用的设备重叠"),
            Self::Tainted(taint, None) => text!("{count} with the taint {taint}", "{count} 个带有污点 {taint}"),
            Self::Tainted(taint, Some(rule)) => {
                text!("{count} with the taint {taint} of rule {rule}", "{count} 个带有规则 {rule} 的污点 {taint}")
            }
            Self::MaybeTainted(rule) => {
                text!("{count} that rule {rule} may taint", "{count} 个可能带有规则 {rule} 的污点")
            }
            Self::Pool(PoolFault::Incomplete { .. }) => {
                text!("{count} in an incomplete pool", "{count} 个位于不完整的设备池")
            }
            Self::Mistaken(_) => {
                text!("{count} that Kubernetes 1.34 passes over", "{count} 个会被 Kubernetes 1.34 跳过")
            }
            Self::Pool(_) => text!("{count} in an invalid pool", "{count} 个位于无效的设备池"),
            Self::Stranded(_) => text!("{count} on no node that takes pods", "{count} 个不在可调度的节点上"),
        }
    }

    /// About one device. `None` where its holders or its pool say as much.
    pub fn note(&self, item: &PublishedDevice, snapshot: &DeviceSnapshot) -> Option<Text> {
        Some(match self {
            Self::Overlaps => {
                let others = snapshot.overlapping(item);
                match some_of(&others.map(|other| &other.device().name).collect::<Vec<_>>()) {
                    names if names.is_empty() => text!("Needs more than its counters have", "所需超出了其计数器的总量"),
                    names => text!("Overlaps {names}", "与 {names} 重叠"),
                }
            }
            Self::Tainted(taint, None) => Text::verbatim(taint),
            Self::Tainted(taint, Some(rule)) => text!("{taint}, by rule {rule}", "{taint}，来自规则 {rule}"),
            Self::MaybeTainted(rule) => text!("Rule {rule} may taint it", "规则 {rule} 可能为其添加了污点"),
            Self::Mistaken(other) => text!(
                "Kubernetes 1.34 passes it over while {other} is short of capacity",
                "{other} 容量不足时，Kubernetes 1.34 会跳过它"
            ),
            Self::Stranded(stranded) if item.device().node().is_none() => stranded.label().into(),
            _ => return None,
        })
    }
}

/// What the request would take of each of the device's capacities.
pub fn shares(item: &PublishedDevice, requested: &RequestedDevices) -> Result<Vec<i128>, Obstacle> {
    let all = &item.device().capacity;
    if let Some((name, _)) = requested.capacity.iter().find(|(name, _)| all.iter().all(|own| own.name != *name)) {
        return Err(Obstacle::TooSmall(name.clone()));
    }
    let shares = all.iter().map(|capacity| {
        let asked = requested.capacity.iter().find(|(name, _)| *name == capacity.name);
        match capacity.share(asked.map(|(_, amount)| thousandths(amount))).filter(|share| *share <= capacity.total) {
            Some(share) if share <= capacity.total.saturating_sub(item.used(&capacity.name)) => Ok(share),
            Some(_) => Err(Obstacle::Full(capacity.name.clone())),
            None => Err(Obstacle::TooSmall(capacity.name.clone())),
        }
    });
    shares.collect()
}

/// A certain one before others.
pub fn taint(item: &PublishedDevice, requested: &RequestedDevices) -> Option<Obstacle> {
    let own = item.device().taints.iter().find(|taint| requested.is_barred_by(taint));
    let rules = item.rules.iter().filter(|(rule, _)| requested.is_barred_by(&rule.taint));
    let of_rule = || {
        rules.min_by_key(|(_, is_certain)| !is_certain).map(|(rule, is_certain)| match is_certain {
            true => Obstacle::Tainted(rule.taint.to_string(), Some(rule.name.clone())),
            false => Obstacle::MaybeTainted(rule.name.clone()),
        })
    };
    own.map(|taint| Obstacle::Tainted(taint.to_string(), None)).or_else(of_rule)
}
