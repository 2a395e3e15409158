//! The devices that a driver publishes.

use std::sync::Arc;

use super::capacity::Capacity;
use crate::kube::placement::{NodeFacts, Placement};
use crate::kube::requests::thousandths;
use crate::kube::taints::Taint;
use crate::kube::views::{self, DeviceAttribute, Map, NodeSelection, NodeSelector, NonEmpty, ResourceSlice};

/// A driver, a pool and a device's name.
pub type DeviceId = [String; 3];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub name: String,
    /// Differs whenever the devices may.
    pub revision: Arc<str>,
    pub driver: String,
    pub pool: String,
    /// Only the slices at a pool's highest generation count.
    pub generation: i64,
    /// How many slices the whole pool has.
    pub pool_size: i64,
    /// `None` if each device has its own.
    pub reach: Option<NodeAccess>,
    pub devices: Vec<Device>,
    /// What partitions of one device draw on.
    pub counters: Vec<Counters>,
}

/// A set's name, with amounts in thousandths: all that it has, or what a device takes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counters {
    pub set: String,
    pub amounts: Vec<(String, i128)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub name: String,
    pub reach: NodeAccess,
    /// A name without a domain is in the driver's.
    pub attributes: Vec<(String, Attribute)>,
    pub capacity: Vec<Capacity>,
    pub counters: Vec<Counters>,
    pub taints: Vec<Taint>,
    /// Several claims can hold it at once.
    pub shareable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeAccess {
    Node(String),
    /// Those that a node selector picks.
    SomeNodes(Arc<Placement>),
    AllNodes,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    Int(i64),
    Bool(bool),
    String(String),
    Version(String),
    /// Of a type from a later Kubernetes, as JSON.
    Other(String),
}

impl Slice {
    pub fn of(slice: ResourceSlice) -> Self {
        let spec = slice.spec();
        let reach = (!spec.per_device_node_selection()).then(|| NodeAccess::of(*spec));
        Self {
            name: slice.metadata().name().to_owned(),
            revision: format!("{}/{}", slice.metadata().uid(), slice.metadata().resource_version()).into(),
            driver: spec.driver().to_owned(),
            pool: spec.pool().name().to_owned(),
            generation: spec.pool().generation(),
            pool_size: spec.pool().resource_slice_count(),
            devices: spec.devices().iter().map(|device| Device::of(device, reach.clone())).collect(),
            counters: spec.shared_counters().iter().map(|set| Counters::of(set.name(), set.counters())).collect(),
            reach,
        }
    }

    /// The domain and the bare name of an attribute or a capacity.
    pub fn qualify<'a>(&'a self, name: &'a str) -> (&'a str, &'a str) {
        name.split_once('/').unwrap_or((&self.driver, name))
    }
}

impl Counters {
    fn of<'a>(set: &str, counters: Map<'a, views::Counter<'a>>) -> Self {
        let amounts = counters.iter().map(|(name, counter)| (name.to_owned(), thousandths(counter.value())));
        Self { set: set.to_owned(), amounts: amounts.collect() }
    }
}

impl Device {
    fn of(device: views::Device, reach: Option<NodeAccess>) -> Self {
        let body = if device.basic().exists() { device.basic() } else { *device };
        Self {
            name: device.name().to_owned(),
            reach: reach.unwrap_or_else(|| NodeAccess::of(*body)),
            attributes: body.attributes().iter().map(|(name, value)| (name.to_owned(), Attribute::of(value))).collect(),
            capacity: body.capacity().iter().map(|(name, value)| Capacity::of(name, value)).collect(),
            counters: body
                .consumes_counters()
                .iter()
                .map(|one| Counters::of(one.counter_set(), one.counters()))
                .collect(),
            taints: body.taints().iter().map(Taint::of).collect(),
            shareable: body.allow_multiple_allocations(),
        }
    }

    pub fn node(&self) -> Option<&str> {
        if let NodeAccess::Node(node) = &self.reach { Some(node) } else { None }
    }

    /// As `name=value`.
    pub fn attribute_words(&self) -> Vec<String> {
        self.attributes.iter().map(|(name, value)| format!("{name}={}", value.words())).collect()
    }

    pub fn capacity_words(&self) -> Vec<String> {
        self.capacity.iter().map(|one| format!("{}={}", one.name, one.text)).collect()
    }
}

impl NodeAccess {
    pub fn of(owner: NodeSelection) -> Self {
        match owner.node_name().non_empty() {
            Some(node) => Self::Node(node.to_owned()),
            None if owner.all_nodes() => Self::AllNodes,
            None => Self::selecting(owner.node_selector()),
        }
    }

    pub fn selecting(selector: NodeSelector) -> Self {
        Self::SomeNodes(Arc::new(Placement::of_terms(std::iter::empty(), selector)))
    }

    pub fn includes(&self, node: &NodeFacts) -> bool {
        match self {
            Self::Node(name) => *name == node.name,
            Self::SomeNodes(placement) => placement.mismatch(node).is_none(),
            Self::AllNodes => true,
        }
    }
}

impl Attribute {
    fn of(attribute: DeviceAttribute) -> Self {
        let number = attribute.int().map(Self::Int).or(attribute.bool().map(Self::Bool));
        let known = number
            .or(attribute.string().map(str::to_owned).map(Self::String))
            .or(attribute.version().map(str::to_owned).map(Self::Version));
        known.unwrap_or_else(|| Self::Other(attribute.raw().to_string()))
    }

    pub fn words(&self) -> String {
        match self {
            Self::Int(number) => number.to_string(),
            Self::Bool(flag) => flag.to_string(),
            Self::String(text) | Self::Version(text) | Self::Other(text) => text.clone(),
        }
    }
}
