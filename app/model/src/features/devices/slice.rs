//! The devices that a driver publishes.

use serde_json::Value;

use crate::kube::taints::Taint;
use crate::kube::views::{
    self, DeviceAttribute, NodeSelection, NonEmpty, ResourceSlice, ResourceSliceSpec, Toleration,
};

/// A driver, a pool and a device's name.
pub type DeviceId = [String; 3];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub name: String,
    /// Differs whenever the devices may.
    pub revision: String,
    pub driver: String,
    pub pool: String,
    /// Only the slices at a pool's highest generation count.
    pub generation: i64,
    /// How many slices the whole pool has.
    pub pool_size: i64,
    pub devices: Vec<Device>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub name: String,
    pub reach: NodeAccess,
    /// A name without a domain is in the driver's.
    pub attributes: Vec<(String, Attribute)>,
    pub capacity: Vec<(String, String)>,
    pub taints: Vec<Taint>,
    /// Several claims can hold it at once.
    pub shareable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeAccess {
    Node(String),
    /// Those that a node selector picks.
    SomeNodes,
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
        Self {
            name: slice.metadata().name().to_owned(),
            revision: format!("{}/{}", slice.metadata().uid(), slice.metadata().resource_version()),
            driver: spec.driver().to_owned(),
            pool: spec.pool().name().to_owned(),
            generation: spec.pool().generation(),
            pool_size: spec.pool().resource_slice_count(),
            devices: spec.devices().iter().map(|device| Device::of(device, spec)).collect(),
        }
    }

    /// The domain and the bare name of an attribute or a capacity.
    pub fn qualify<'a>(&'a self, name: &'a str) -> (&'a str, &'a str) {
        name.split_once('/').unwrap_or((&self.driver, name))
    }
}

impl Device {
    fn of(device: views::Device, slice: ResourceSliceSpec) -> Self {
        let body = if device.basic().exists() { device.basic() } else { *device };
        Self {
            name: device.name().to_owned(),
            reach: NodeAccess::of(if slice.per_device_node_selection() { *body } else { *slice }),
            attributes: body.attributes().iter().map(|(name, value)| (name.to_owned(), Attribute::of(value))).collect(),
            capacity: body
                .capacity()
                .iter()
                .map(|(name, value)| (name.to_owned(), value.quantity().to_owned()))
                .collect(),
            taints: body.taints().iter().map(Taint::of).collect(),
            shareable: body.allow_multiple_allocations(),
        }
    }

    pub fn node(&self) -> Option<&str> {
        if let NodeAccess::Node(node) = &self.reach { Some(node) } else { None }
    }

    /// The first taint that keeps a request with these tolerations away.
    pub fn barring_taint(&self, tolerations: &[Value]) -> Option<&Taint> {
        let tolerates = |taint: &Taint, toleration: Toleration| {
            let fits = |given: &str, wanted: &str| given.is_empty() || given == wanted;
            fits(toleration.key(), &taint.key)
                && fits(toleration.effect(), &taint.effect)
                && (toleration.operator() == "Exists" || toleration.value() == taint.value)
        };
        let mut barring = self.taints.iter().filter(|taint| matches!(&*taint.effect, "NoSchedule" | "NoExecute"));
        barring.find(|taint| !tolerations.iter().any(|toleration| tolerates(taint, Toleration::of(toleration))))
    }

    /// As `name=value`.
    pub fn attribute_words(&self) -> Vec<String> {
        self.attributes.iter().map(|(name, value)| format!("{name}={}", value.words())).collect()
    }

    pub fn capacity_words(&self) -> Vec<String> {
        self.capacity.iter().map(|(name, amount)| format!("{name}={amount}")).collect()
    }
}

impl NodeAccess {
    pub fn of(owner: NodeSelection) -> Self {
        match owner.node_name().non_empty() {
            Some(node) => Self::Node(node.to_owned()),
            None if owner.all_nodes() => Self::AllNodes,
            None => Self::SomeNodes,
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
