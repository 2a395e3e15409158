//! Updating an `OnDelete` DaemonSet on chosen nodes, a few at a time.

#[cfg(feature = "server")]
pub mod run;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::resource::Target;
use crate::features::rollouts::pod::RolloutPod;
use crate::text;

pub const MAX_NODES: usize = 5000;
const MAX_AT_ONCE: usize = 50;
const MAX_SOAK_SECONDS: i64 = 24 * 3600;

/// A node, and its old pod as the user saw it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CanaryNode {
    pub node: String,
    pub pod: String,
    pub uid: String,
    /// That of the pod's revision.
    pub hash: String,
}

impl CanaryNode {
    pub fn of(pod: &RolloutPod) -> Self {
        Self { node: pod.node.clone(), pod: pod.name.clone(), uid: pod.uid.clone(), hash: pod.hash.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Canary {
    pub daemon_set: Target,
    /// The hash of the revision that the user chose to roll out.
    pub revision: String,
    pub at_once: usize,
    /// For how long every new pod must have been available before the next batch, or the end.
    pub soak_seconds: i64,
    pub picks: Vec<CanaryNode>,
}

impl Canary {
    pub fn check(&self) -> Result<(), Error> {
        let cause = match () {
            () if !(1..=MAX_NODES).contains(&self.picks.len()) => {
                text!("Pick 1 to {MAX_NODES} nodes.", "请选择 1 到 {MAX_NODES} 个节点。")
            }
            () if !(1..=MAX_AT_ONCE).contains(&self.at_once) => text!(
                "The number of nodes at a time is a whole number from 1 to {MAX_AT_ONCE}.",
                "每批节点数必须是 1 到 {MAX_AT_ONCE} 之间的整数。"
            ),
            () if !(0..=MAX_SOAK_SECONDS).contains(&self.soak_seconds) => text!(
                "The soak time is a whole number of seconds from 0 to {MAX_SOAK_SECONDS}.",
                "观察时间必须是 0 到 {MAX_SOAK_SECONDS} 之间的整数秒。"
            ),
            () => return Ok(()),
        };
        Err(Error::invalid(cause))
    }
}

/// Some of the nodes that have an old pod, by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeChoice {
    First,
    /// Rounded up.
    Percent(u8),
    /// A label selector, as kubectl takes it.
    Labels(String),
}

/// Restoring the revision that the nodes of an update had before it, and replacing their pods again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeRollback {
    /// The id of that update.
    pub update: String,
    pub daemon_set: Target,
    pub from: RevisionName,
    pub to: RevisionName,
    pub at_once: usize,
    pub nodes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionName {
    pub name: String,
    pub number: i64,
    pub hash: String,
}

impl NodeRollback {
    /// The update that follows once the template is restored.
    pub fn as_update(&self, picks: Vec<CanaryNode>) -> Canary {
        Canary {
            daemon_set: self.daemon_set.clone(),
            revision: self.to.hash.clone(),
            at_once: self.at_once,
            soak_seconds: 0,
            picks,
        }
    }
}
