//! What a claim asks for, and what it was given.

use std::collections::BTreeSet;

use super::slice::{DeviceId, NodeAccess};
use crate::kube::health::Health;
use crate::kube::requests::thousandths;
use crate::kube::resources::PODS;
use crate::kube::taints::{Taint, Toleration};
use crate::kube::views::{
    DeviceClaim, DeviceConstraint, DeviceRequest, DeviceRequestAllocationResult, ExactDeviceRequest, NonEmpty,
    ResourceClaim,
};
use crate::list::row::Cell;

/// The first of its alternatives that can be met is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimRequest {
    pub name: String,
    pub alternatives: Vec<RequestedDevices>,
}

/// A request for exactly one kind of device, or one of a request's alternatives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RequestedDevices {
    /// As allocations and constraints spell it: `request` or `request/alternative`.
    pub name: String,
    pub class: String,
    pub selectors: Vec<String>,
    /// `None` asks for all that match.
    pub count: Option<usize>,
    /// It reaches devices that are in use, and uses none up.
    pub admin: bool,
    pub tolerations: Vec<Toleration>,
    /// Quantities by name: its share of a device that several claims can hold, and the least that another must have.
    pub capacity: Vec<(String, String)>,
}

impl RequestedDevices {
    pub fn of(name: String, requested: ExactDeviceRequest) -> Self {
        let count = requested.count().and_then(|count| usize::try_from(count).ok()).unwrap_or(1);
        let capacity =
            requested.capacity().requests().iter().map(|(name, amount)| (name.to_owned(), amount.to_owned()));
        Self {
            name,
            class: requested.device_class_name().to_owned(),
            selectors: super::expressions(requested.selectors()),
            count: (requested.allocation_mode() != "All").then_some(count),
            admin: requested.admin_access(),
            tolerations: requested.tolerations().iter().map(Toleration::of).collect(),
            capacity: capacity.collect(),
        }
    }

    pub fn is_barred_by(&self, taint: &Taint) -> bool {
        matches!(&*taint.effect, "NoSchedule" | "NoExecute")
            && !self.tolerations.iter().any(|toleration| toleration.tolerates(taint) == Some(true))
    }
}

pub fn requests(devices: DeviceClaim) -> Vec<ClaimRequest> {
    let read = |request: DeviceRequest| {
        let name = request.name().to_owned();
        let alternatives = if request.first_available().is_empty() {
            let exact = if request.exactly().exists() { request.exactly() } else { *request };
            vec![RequestedDevices::of(name.clone(), exact)]
        } else {
            request
                .first_available()
                .iter()
                .map(|one| RequestedDevices::of(format!("{name}/{}", one.name()), *one))
                .collect()
        };
        ClaimRequest { name, alternatives }
    };
    devices.requests().iter().map(read).collect()
}

/// All that a claim asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    pub requests: Vec<ClaimRequest>,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    pub attribute: String,
    /// The devices must differ in it. Otherwise they must be equal.
    pub is_distinct: bool,
    requests: Vec<String>,
}

impl Demand {
    pub fn of(devices: DeviceClaim) -> Self {
        let constraint = |one: DeviceConstraint| Constraint {
            attribute: one.match_attribute().non_empty().unwrap_or(one.distinct_attribute()).to_owned(),
            is_distinct: one.match_attribute().is_empty(),
            requests: one.requests().iter().map(str::to_owned).collect(),
        };
        Self { requests: requests(devices), constraints: devices.constraints().iter().map(constraint).collect() }
    }

    /// From [`DeviceFacts::Pending`](super::facts::DeviceFacts::Pending).
    pub fn parse(json: &str) -> Self {
        Self::of(DeviceClaim::of(&serde_json::from_str(json).unwrap_or_default()))
    }
}

impl Constraint {
    /// Whether it covers an alternative. One that names no request covers all.
    pub fn covers(&self, requested: &str) -> bool {
        let request = requested.split('/').next().unwrap_or_default();
        self.requests.is_empty() || self.requests.iter().any(|name| name == requested || name == request)
    }
}

pub fn is_allocated(claim: ResourceClaim) -> bool {
    claim.status().allocation().exists()
}

/// In the words of kubectl's STATE column.
pub fn state(claim: ResourceClaim) -> String {
    let deleted = claim.metadata().is_deleting();
    let (allocated, reserved) = (is_allocated(claim), !claim.status().reserved_for().is_empty());
    let words = [("deleted", deleted), ("allocated", allocated), ("reserved", reserved && allocated)];
    let words: Vec<_> = words.into_iter().filter_map(|(word, holds)| holds.then_some(word)).collect();
    if words.is_empty() { "pending".to_owned() } else { words.join(",") }
}

/// The one node that can reach the allocated devices, if there is just one.
pub fn node(claim: ResourceClaim<'_>) -> Option<&str> {
    claim.status().allocation().node_selector().node_selector_terms().only()?.node_names()?.only()
}

/// The nodes that can reach the allocated devices.
pub fn reach(claim: ResourceClaim) -> NodeAccess {
    let selector = claim.status().allocation().node_selector();
    match node(claim) {
        Some(node) => NodeAccess::Node(node.to_owned()),
        None if selector.exists() => NodeAccess::selecting(selector),
        None => NodeAccess::AllNodes,
    }
}

/// An allocated claim, as other claims and the inventory see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllocatedClaim {
    pub namespace: String,
    pub name: String,
    /// Without those that it only has admin access to.
    pub devices: Vec<AllocatedDevice>,
    pub drivers: BTreeSet<String>,
    pub pods: Vec<String>,
    /// Where its pods can run.
    pub reach: NodeAccess,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllocatedDevice {
    pub id: DeviceId,
    /// Thousandths by the capacity's name. `None` if it has the whole device.
    pub share: Option<Vec<(String, i128)>>,
}

impl AllocatedDevice {
    fn of(result: DeviceRequestAllocationResult) -> Self {
        let share = result.consumed_capacity().iter().map(|(name, amount)| (name.to_owned(), thousandths(amount)));
        let id = [result.driver(), result.pool(), result.device()].map(str::to_owned);
        Self { id, share: result.share_id().non_empty().map(|_| share.collect()) }
    }
}

impl AllocatedClaim {
    pub fn of(claim: ResourceClaim) -> Self {
        let results = claim.status().allocation().devices().results();
        let used = results.iter().filter(|result| !result.admin_access());
        let pods = claim.status().reserved_for().iter().filter(|holder| holder.resource() == PODS);
        Self {
            namespace: claim.metadata().namespace().to_owned(),
            name: claim.metadata().name().to_owned(),
            devices: used.map(AllocatedDevice::of).collect(),
            drivers: results.iter().map(|result| result.driver().to_owned()).collect(),
            reach: reach(claim),
            pods: pods.map(|pod| pod.name().to_owned()).collect(),
        }
    }
}

/// A pending claim is idle, not ill: it waits for its first pod.
pub fn health(object: ResourceClaim) -> Health {
    match object.metadata().deletion_timestamp().non_empty() {
        Some(_) => Health::Converging,
        None if is_allocated(object) => Health::Healthy,
        None => Health::Neutral,
    }
}

pub fn state_cell(object: ResourceClaim) -> Cell {
    Cell::Status(health(object), state(object).into())
}
