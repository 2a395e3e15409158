//! The inventory of devices and the claims of a workload, for the browser to draw.

use serde::{Deserialize, Serialize};

use crate::base::live::LiveQuery;
use crate::base::resource::Target;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::list::Freshness;

/// Nodes on one page of the inventory.
pub const PAGE_SIZE: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InventoryQuery {
    pub cluster: String,
    /// Where to look for claims when the user may not read them everywhere.
    pub namespaces: Vec<String>,
    /// A class or an extended resource. Empty for all.
    pub class: String,
    /// Words that a device's node, pool, driver, name, attributes or holders must all hold.
    pub search: String,
    pub page: usize,
}

impl LiveQuery for InventoryQuery {
    type Answer = Inventory;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    pub all: ClassTotal,
    /// The classes, then the extended resources.
    pub classes: Vec<ClassTotal>,
    /// Those that wait first, then those that hold most.
    pub namespaces: Vec<NamespaceTotal>,
    pub namespace_count: usize,
    pub hosts: Vec<NodeDevices>,
    /// The page that `hosts` are, and how many there are on all pages.
    pub page: usize,
    pub host_count: usize,
    /// What the picture lacks, and why.
    pub gaps: Vec<Text>,
    pub stale: Option<Freshness>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClassTotal {
    pub class: String,
    pub devices: u64,
    pub held: u64,
    /// `None` when not every holder can be read.
    pub free: Option<u64>,
    /// Why there are no numbers.
    pub trouble: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamespaceTotal {
    pub namespace: String,
    /// How many devices of each driver or extended resource. A share counts as one.
    pub held: Vec<(String, u64)>,
    /// How many pods wait for each class or extended resource.
    pub waiting: Vec<(String, usize)>,
    /// The first few of them.
    pub waiting_pods: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeDevices {
    /// `None` holds the devices that several nodes can reach.
    pub node: Option<String>,
    /// Why its devices are not free.
    pub closed: Option<Text>,
    pub total: ClassTotal,
    pub pools: Vec<Pool>,
    /// How many devices the pools leave out.
    pub more_devices: usize,
    /// The extended resources, as device plugins offer them.
    pub resources: Vec<DeviceTile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pool {
    pub driver: String,
    pub name: String,
    /// How it is incomplete or invalid.
    pub fault: Option<Text>,
    pub devices: Vec<DeviceTile>,
    pub partitioned: Vec<Partitioned>,
}

/// The devices that draw on one counter set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Partitioned {
    pub set: String,
    /// The one that takes all of the set.
    pub whole: Option<DeviceTile>,
    pub partitions: Vec<DeviceTile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceTile {
    pub name: String,
    /// Empty for an extended resource.
    pub slice: String,
    /// Its attributes and capacity, as `name=value`.
    pub traits: Vec<String>,
    /// Its model and size, where it tells them.
    pub about: String,
    pub state: DeviceState,
    /// Why it is not free.
    pub note: Option<Text>,
    pub meters: Vec<Meter>,
    /// The first few, and how many more there are.
    pub holders: Vec<Holder>,
    pub more_holders: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Meter {
    /// Empty for a count of devices.
    pub name: String,
    pub used: String,
    pub total: String,
    pub percent: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeviceState {
    Free,
    Allocated,
    /// Held, and open to more claims.
    Shared,
    /// Of an extended resource: some are held, and some are free.
    PartlyFree,
    Tainted,
    /// Nobody holds it, and the scheduler would not hand it out.
    Unavailable,
    /// Nobody is known to hold it, and the scheduler may or may not hand it out.
    Unknown,
}

impl DeviceState {
    pub fn label(self) -> Label {
        match self {
            Self::Free => Label("Free", "空闲"),
            Self::Allocated => Label("Allocated", "已分配"),
            Self::Shared => Label("Shared", "共享中"),
            Self::PartlyFree => Label("Partly free", "部分空闲"),
            Self::Tainted => Label("Tainted", "有污点"),
            Self::Unavailable => Label("Unavailable", "不可用"),
            Self::Unknown => Label("Not known", "未知"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Holder {
    pub namespace: String,
    /// Empty for an extended resource.
    pub claim: String,
    pub pods: Vec<String>,
    /// How much it has. Empty for a whole device.
    pub share: String,
}

impl Meter {
    /// `show` spells an amount.
    pub fn new(name: &str, used: i128, total: i128, show: impl Fn(i128) -> String) -> Self {
        let percent = (100.0 * used as f64 / total.max(1) as f64).ceil().min(100.0) as u8;
        Self { name: name.to_owned(), used: show(used), total: show(total), percent }
    }
}

/// Asks for the claims of a workload's pods. With it go the claim and the template of each entry in its pod template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkloadClaimsQuery(pub Target, pub Vec<(String, String)>);

impl LiveQuery for WorkloadClaimsQuery {
    type Answer = Vec<Section>;
}
