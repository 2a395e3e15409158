//! Emptying nodes of their pods, by the rules of `kubectl drain`.

#[cfg(feature = "server")]
pub mod forecast;
#[cfg(feature = "server")]
pub mod rules;

use serde::{Deserialize, Serialize};

use crate::actions::kubectl;
use crate::base::error::Error;
use crate::base::resource::Target;
use crate::base::text::{Label, Text};
use crate::kube::health::Health;
use crate::kube::resources::NODES;
use crate::text;

pub const MAX_NODES: usize = 100;
pub const MAX_TIMEOUT_MINUTES: i32 = 24 * 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drain {
    pub nodes: Vec<Target>,
    /// The uids of the pods that the user agreed to lose, or whose local data.
    pub losses: Vec<String>,
    /// For each node.
    pub timeout_seconds: i64,
}

impl Drain {
    pub fn check(&self) -> Result<(), Error> {
        check_nodes(&self.nodes)?;
        if !(1..=i64::from(MAX_TIMEOUT_MINUTES) * 60).contains(&self.timeout_seconds) {
            return Err(Error::invalid(text!(
                "A drain's timeout is more than 0, and at most {MAX_TIMEOUT_MINUTES} minutes.",
                "排空的超时时间必须大于 0，且不超过 {MAX_TIMEOUT_MINUTES} 分钟。"
            )));
        }
        Ok(())
    }

    /// `agreed` are the losing outcomes that the user has consented to.
    pub fn kubectl(&self, agreed: &[EvictionOutcome]) -> String {
        let flags =
            [(EvictionOutcome::LosesData, " --delete-emptydir-data"), (EvictionOutcome::GoneForGood, " --force")];
        let flags: String =
            flags.iter().filter(|(outcome, _)| agreed.contains(outcome)).map(|(_, flag)| *flag).collect();
        let program = self.nodes.first().map(kubectl::program).unwrap_or_default();
        let nodes = self.nodes.iter().map(|node| kubectl::word(&node.object.name)).collect::<Vec<_>>().join(" ");
        format!("{program} drain {nodes} --ignore-daemonsets{flags} --timeout={}s", self.timeout_seconds)
    }
}

pub fn check_nodes(nodes: &[Target]) -> Result<(), Error> {
    let is_alike = |node: &Target| node.object.resource == NODES && node.object.cluster == nodes[0].object.cluster;
    if (1..=MAX_NODES).contains(&nodes.len()) && nodes.iter().all(is_alike) {
        return Ok(());
    }
    Err(Error::invalid(text!(
        "A drain takes 1 to {MAX_NODES} nodes, all of one cluster.",
        "一次排空可包含同一集群中的 1 到 {MAX_NODES} 个节点。"
    )))
}

/// What a drain would do to one pod.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PodForecast {
    pub pod: Target,
    pub node: String,
    /// The worst first.
    pub outcomes: Vec<EvictionOutcome>,
    pub why: Text,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EvictionOutcome {
    GoneForGood,
    LosesData,
    Refused,
    NoRoom,
    RoomUnknown,
    Budget,
    ComesBack,
    Ended,
    Skipped,
}

impl EvictionOutcome {
    pub const ALL: [Self; 9] = [
        Self::GoneForGood,
        Self::LosesData,
        Self::Refused,
        Self::NoRoom,
        Self::RoomUnknown,
        Self::Budget,
        Self::ComesBack,
        Self::Ended,
        Self::Skipped,
    ];

    pub fn status(self) -> (Health, Label) {
        match self {
            Self::GoneForGood => (Health::Failing, Label("Gone for good", "永久消失")),
            Self::LosesData => (Health::Failing, Label("Loses local data", "丢失本地数据")),
            Self::Refused => (Health::Failing, Label("Cannot be evicted", "无法驱逐")),
            Self::NoRoom => (Health::Warning, Label("No room elsewhere", "其他节点容纳不下")),
            Self::RoomUnknown => (Health::Warning, Label("May find no room", "可能无处容纳")),
            Self::Budget => (Health::Warning, Label("Waits for a budget", "等待中断预算")),
            Self::ComesBack => (Health::Healthy, Label("Comes back", "会被重建")),
            Self::Ended => (Health::Neutral, Label("Has ended", "已结束")),
            Self::Skipped => (Health::Neutral, Label("Skipped", "跳过")),
        }
    }

    /// Whether it needs the user's consent.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::GoneForGood | Self::LosesData)
    }
}
