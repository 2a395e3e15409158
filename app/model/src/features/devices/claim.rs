//! What a claim asks for, and what it was given.

use serde_json::Value;

use super::slice::DeviceId;
use crate::kube::health::Health;
use crate::kube::views::{DeviceClaim, DeviceConstraint, DeviceRequest, ExactDeviceRequest, NonEmpty, ResourceClaim};
use crate::list::row::Cell;

/// The first of its alternatives that can be met is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimRequest {
    pub name: String,
    pub alternatives: Vec<RequestedDevices>,
}

/// A request for exactly one kind of device, or one of a request's alternatives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestedDevices {
    /// As allocations and constraints spell it: `request` or `request/alternative`.
    pub name: String,
    pub class: String,
    pub selectors: Vec<String>,
    /// `None` asks for all that match.
    pub count: Option<usize>,
    /// It reaches devices that are in use, and uses none up.
    pub admin: bool,
    pub tolerations: Vec<Value>,
    /// Its share of a device that several claims can hold, as `name=amount`.
    pub capacity: Vec<String>,
}

impl RequestedDevices {
    pub fn of(name: String, requested: ExactDeviceRequest) -> Self {
        let count = requested.count().and_then(|count| usize::try_from(count).ok()).unwrap_or(1);
        let capacity = requested.capacity().requests().iter().map(|(name, amount)| format!("{name}={amount}"));
        Self {
            name,
            class: requested.device_class_name().to_owned(),
            selectors: super::expressions(requested.selectors()),
            count: (requested.allocation_mode() != "All").then_some(count),
            admin: requested.admin_access(),
            tolerations: requested.tolerations().raw_items().to_vec(),
            capacity: capacity.collect(),
        }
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

/// Whether a constraint covers an alternative. One that names no request covers all.
pub fn covers(constraint: DeviceConstraint, requested: &str) -> bool {
    let (named, request) = (constraint.requests(), requested.split('/').next().unwrap_or_default());
    named.is_empty() || named.iter().any(|name| name == requested || name == request)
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

/// An allocated claim, as other claims and the inventory see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllocatedClaim {
    pub namespace: String,
    pub name: String,
    /// Without those that it only has admin access to.
    pub devices: Vec<DeviceId>,
    pub pods: Vec<String>,
}

impl AllocatedClaim {
    pub fn of(claim: ResourceClaim) -> Self {
        let used = claim.status().allocation().devices().results().iter().filter(|result| !result.admin_access());
        let pods = claim.status().reserved_for().iter().filter(|holder| holder.resource() == "pods");
        Self {
            namespace: claim.metadata().namespace().to_owned(),
            name: claim.metadata().name().to_owned(),
            devices: used.map(|one| [one.driver(), one.pool(), one.device()].map(str::to_owned)).collect(),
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
