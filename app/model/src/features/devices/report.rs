//! What the server works out about devices, for the browser to draw.

use serde::{Deserialize, Serialize};

use crate::base::live::LiveQuery;
use crate::base::text::{Label, Text};
use crate::kube::health::Health;
use crate::list::Freshness;
use crate::list::row::Cell;

/// Nodes on one page of the inventory.
pub const PAGE_SIZE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    NoPod,
    Gated,
    /// The pod names its node, so the scheduler never sees it.
    Bypassed,
    NoClass,
    NoSlices,
    NoMatch,
    /// A selector ends in an error, which stops the scheduler.
    SelectorFails,
    TooFew,
    /// More devices than Kubernetes gives to one claim.
    TooMany,
    /// Each request could be met alone, but no node meets them together.
    NotTogether,
    /// Allocated, but the driver has not registered with the node's kubelet.
    DriverMissing,
    /// Allocated, but the driver does not get the devices ready.
    DriverFails,
    DriverPod,
    DriverUnidentified,
    /// A selector that the console cannot evaluate.
    NotEvaluated,
    /// Something that the user may not read, or that the cluster did not give.
    NotRead,
    /// Nothing was found wrong with the devices.
    Enough,
    /// The scheduler's own words.
    Scheduler,
    /// How many devices match a form's request.
    Count,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub cause: Cause,
    pub health: Health,
    pub sentence: Text,
    /// An expression, or the cluster's own words.
    pub quote: String,
    pub links: Vec<Cell>,
}

impl Reason {
    pub fn new(cause: Cause, sentence: Text) -> Self {
        use Cause::*;
        let health = match cause {
            Bypassed | TooMany | NoClass | NoSlices | NoMatch | SelectorFails | DriverMissing | DriverFails => {
                Health::Failing
            }
            Gated | TooFew | NotTogether => Health::Warning,
            _ => Health::Neutral,
        };
        Self { cause, health, sentence, quote: String::new(), links: Vec::new() }
    }

    pub fn quoting(self, quote: &str) -> Self {
        Self { quote: quote.to_owned(), ..self }
    }

    pub fn linking(self, links: impl IntoIterator<Item = Cell>) -> Self {
        const MOST: usize = 12;
        Self { links: links.into_iter().take(MOST).collect(), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InventoryQuery {
    pub cluster: String,
    /// Where to look for claims when the user may not read them everywhere.
    pub namespaces: Vec<String>,
    /// Empty for all.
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
    pub classes: Vec<ClassTotal>,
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
    pub devices: usize,
    /// `None` when not every claim can be read.
    pub free: Option<usize>,
    /// Why there are no numbers.
    pub trouble: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeDevices {
    /// `None` holds the devices that several nodes can reach.
    pub node: Option<String>,
    pub pools: Vec<Pool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pool {
    pub driver: String,
    pub name: String,
    /// Whether all of its slices are there.
    pub whole: bool,
    pub devices: Vec<DeviceTile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceTile {
    pub name: String,
    pub slice: String,
    /// Its attributes and capacity, as `name=value`.
    pub traits: Vec<String>,
    /// Its model and size, where it tells them.
    pub about: String,
    pub state: DeviceState,
    pub holders: Vec<Holder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeviceState {
    Free,
    Allocated,
    /// Held, and open to more claims.
    Shared,
    Tainted,
    /// No claim that the user may read holds it.
    Unknown,
}

impl DeviceState {
    pub fn label(self) -> Label {
        match self {
            Self::Free => Label("Free", "空闲"),
            Self::Allocated => Label("Allocated", "已分配"),
            Self::Shared => Label("Shared", "共享中"),
            Self::Tainted => Label("Tainted", "有污点"),
            Self::Unknown => Label("Not known", "未知"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Holder {
    pub namespace: String,
    pub claim: String,
    pub pods: Vec<String>,
}
