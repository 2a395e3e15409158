//! The devices that a driver publishes.

use serde_json::Value;

use crate::kube::json::Fields;
use crate::kube::taints::Taint;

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
    pub reach: Reach,
    /// A name without a domain is in the driver's.
    pub attributes: Vec<(String, Attribute)>,
    pub capacity: Vec<(String, String)>,
    pub taints: Vec<Taint>,
    /// Several claims can hold it at once.
    pub shareable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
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
    pub fn of(slice: &Value) -> Self {
        let spec = slice.at("spec");
        Self {
            name: slice.string("metadata.name").to_owned(),
            revision: format!("{}/{}", slice.string("metadata.uid"), slice.string("metadata.resourceVersion")),
            driver: spec.string("driver").to_owned(),
            pool: spec.string("pool.name").to_owned(),
            generation: spec.integer("pool.generation"),
            pool_size: spec.integer("pool.resourceSliceCount"),
            devices: spec.items("devices").iter().map(|device| Device::of(device, spec)).collect(),
        }
    }

    /// The domain and the bare name of an attribute or a capacity.
    pub fn qualify<'a>(&'a self, name: &'a str) -> (&'a str, &'a str) {
        name.split_once('/').unwrap_or((&self.driver, name))
    }
}

impl Device {
    fn of(device: &Value, slice: &Value) -> Self {
        let body = device.get("basic").unwrap_or(device);
        let entries = |key| body.at(key).as_object().into_iter().flatten();
        let amount = |capacity: &Value| capacity.as_str().unwrap_or(capacity.string("value")).to_owned();
        Self {
            name: device.string("name").to_owned(),
            reach: Reach::of(if slice.flag("perDeviceNodeSelection") { body } else { slice }),
            attributes: entries("attributes").map(|(name, value)| (name.clone(), Attribute::of(value))).collect(),
            capacity: entries("capacity").map(|(name, value)| (name.clone(), amount(value))).collect(),
            taints: body.items("taints").iter().map(Taint::of).collect(),
            shareable: body.flag("allowMultipleAllocations"),
        }
    }

    pub fn node(&self) -> Option<&str> {
        if let Reach::Node(node) = &self.reach { Some(node) } else { None }
    }

    /// The first taint that keeps a request with these tolerations away.
    pub fn barring_taint(&self, tolerations: &[Value]) -> Option<&Taint> {
        let tolerates = |taint: &Taint, toleration: &Value| {
            let fits = |field, wanted: &str| toleration.filled(field).is_none_or(|given| given == wanted);
            fits("key", &taint.key)
                && fits("effect", &taint.effect)
                && (toleration.string("operator") == "Exists" || toleration.string("value") == taint.value)
        };
        let mut barring = self.taints.iter().filter(|taint| matches!(&*taint.effect, "NoSchedule" | "NoExecute"));
        barring.find(|taint| !tolerations.iter().any(|toleration| tolerates(taint, toleration)))
    }

    /// As `name=value`.
    pub fn attribute_words(&self) -> Vec<String> {
        self.attributes.iter().map(|(name, value)| format!("{name}={}", value.words())).collect()
    }

    pub fn capacity_words(&self) -> Vec<String> {
        self.capacity.iter().map(|(name, amount)| format!("{name}={amount}")).collect()
    }
}

impl Reach {
    pub fn of(owner: &Value) -> Self {
        match owner.filled("nodeName") {
            Some(node) => Self::Node(node.to_owned()),
            None if owner.flag("allNodes") => Self::AllNodes,
            None => Self::SomeNodes,
        }
    }
}

impl Attribute {
    fn of(attribute: &Value) -> Self {
        let text = |key| attribute.at(key).as_str().map(str::to_owned);
        let number = attribute.at("int").as_i64().map(Self::Int).or(attribute.at("bool").as_bool().map(Self::Bool));
        let known = number.or(text("string").map(Self::String)).or(text("version").map(Self::Version));
        known.unwrap_or_else(|| Self::Other(attribute.to_string()))
    }

    pub fn words(&self) -> String {
        match self {
            Self::Int(number) => number.to_string(),
            Self::Bool(flag) => flag.to_string(),
            Self::String(text) | Self::Version(text) | Self::Other(text) => text.clone(),
        }
    }
}
