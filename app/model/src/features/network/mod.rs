//! The path that a request takes: from a route to a Service, to its endpoints, to pods.

pub mod expose;
pub mod forms;
pub(crate) mod network_policy;
pub mod ports;
#[cfg(feature = "server")]
pub mod trace;

use serde::{Deserialize, Serialize};

use crate::base::live::LiveQuery;
use crate::base::resource::ObjectRef;
use crate::base::text::Text;
use crate::kube::health::Health;
use crate::list::Freshness;
use crate::list::row::Cell;

/// Asks for the paths through an Ingress, a Service or a workload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrafficQuery(pub ObjectRef);

impl LiveQuery for TrafficQuery {
    type Answer = Traffic;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traffic {
    /// One for each Service.
    pub paths: Vec<Path>,
    pub more: usize,
    /// Of the sources that are not live.
    pub gaps: Vec<Freshness>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Path {
    /// Routes, the Service, its endpoints, and pods.
    pub stages: [Stage; 4],
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    pub hops: Vec<Hop>,
    pub more: usize,
    /// Why requests do not reach it from the stage before.
    pub interruption: Option<Interruption>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    pub name: Cell,
    /// Its address, ports or state.
    pub detail: Cell,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interruption {
    pub reason: Text,
    /// The uid of the object whose verdict tells whether that is a fault.
    pub judged_by: String,
    /// `None` if it is none, as when pods are only starting.
    pub health: Option<Health>,
}
