//! What a claim asks for, and what it was given.

use serde_json::Value;

use super::slice::DeviceId;
use crate::kube::health::Health;
use crate::kube::json::Fields;
use crate::list::row::Cell;

/// The first of its wishes that can be met is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub name: String,
    pub wishes: Vec<Wish>,
}

/// A request for exactly one kind of device, or one of a request's alternatives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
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

impl Wish {
    pub fn of(name: String, wish: &Value) -> Self {
        let count = wish.at("count").as_u64().and_then(|count| usize::try_from(count).ok()).unwrap_or(1);
        let capacity = wish.pairs("capacity.requests").into_iter().map(|(name, amount)| format!("{name}={amount}"));
        Self {
            name,
            class: wish.string("deviceClassName").to_owned(),
            selectors: super::selectors(wish),
            count: (wish.string("allocationMode") != "All").then_some(count),
            admin: wish.flag("adminAccess"),
            tolerations: wish.items("tolerations").to_vec(),
            capacity: capacity.collect(),
        }
    }
}

/// The `devices` of a claim, or of the claims that a template makes.
pub fn demands(object: &Value) -> &Value {
    Some(object.at("spec.spec.devices")).filter(|found| !found.is_null()).unwrap_or(object.at("spec.devices"))
}

pub fn requests(object: &Value) -> Vec<Request> {
    let read = |request: &Value| {
        let name = request.string("name").to_owned();
        let wishes = match request.items("firstAvailable") {
            [] => vec![Wish::of(name.clone(), request.get("exactly").unwrap_or(request))],
            several => several.iter().map(|one| Wish::of(format!("{name}/{}", one.string("name")), one)).collect(),
        };
        Request { name, wishes }
    };
    demands(object).items("requests").iter().map(read).collect()
}

/// Whether a constraint or a configuration covers a wish. One that names no request covers all.
pub fn covers(entry: &Value, wish: &str) -> bool {
    let (named, request) = (entry.items("requests"), wish.split('/').next().unwrap_or_default());
    named.is_empty() || named.iter().any(|name| name == wish || name == request)
}

pub fn is_allocated(claim: &Value) -> bool {
    !claim.at("status.allocation").is_null()
}

/// In the words of kubectl's STATE column.
pub fn state(claim: &Value) -> String {
    let deleted = claim.filled("metadata.deletionTimestamp").is_some();
    let (allocated, reserved) = (is_allocated(claim), !claim.items("status.reservedFor").is_empty());
    let words = [("deleted", deleted), ("allocated", allocated), ("reserved", reserved && allocated)];
    let words: Vec<_> = words.into_iter().filter_map(|(word, holds)| holds.then_some(word)).collect();
    if words.is_empty() { "pending".to_owned() } else { words.join(",") }
}

/// The one node that can reach the allocated devices, if there is just one.
pub fn node(claim: &Value) -> Option<&str> {
    let [term] = claim.items("status.allocation.nodeSelector.nodeSelectorTerms") else { return None };
    let is_name = |field: &&Value| field.string("key") == "metadata.name" && field.string("operator") == "In";
    let [name] = term.items("matchFields").iter().find(is_name)?.items("values") else { return None };
    name.as_str()
}

pub fn results(claim: &Value) -> &[Value] {
    claim.items("status.allocation.devices.results")
}

/// An allocated claim, as other claims and the inventory see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holding {
    pub namespace: String,
    pub name: String,
    /// Without those that it only has admin access to.
    pub devices: Vec<DeviceId>,
    pub pods: Vec<String>,
}

impl Holding {
    pub fn of(claim: &Value) -> Self {
        let used = results(claim).iter().filter(|result| !result.flag("adminAccess"));
        let pods = claim.items("status.reservedFor").iter().filter(|holder| holder.string("resource") == "pods");
        Self {
            namespace: claim.string("metadata.namespace").to_owned(),
            name: claim.string("metadata.name").to_owned(),
            devices: used.map(|one| ["driver", "pool", "device"].map(|part| one.string(part).to_owned())).collect(),
            pods: pods.map(|pod| pod.string("name").to_owned()).collect(),
        }
    }
}

/// A pending claim is idle, not ill: it waits for its first pod.
pub fn health(object: &Value) -> Health {
    match object.filled("metadata.deletionTimestamp") {
        Some(_) => Health::Converging,
        None if is_allocated(object) => Health::Healthy,
        None => Health::Neutral,
    }
}

pub fn state_cell(object: &Value) -> Cell {
    Cell::Status(health(object), state(object).into())
}
