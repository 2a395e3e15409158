//! The groups of the navigation tree, in which lists and pages have their entries.

use crate::base::text::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NavigationGroup {
    Workloads,
    Network,
    Configuration,
    Cluster,
    /// Lies inside [`Self::Cluster`].
    Devices,
    Access,
}

impl NavigationGroup {
    /// The outermost ones.
    pub const ALL: &[Self] = &[Self::Workloads, Self::Network, Self::Configuration, Self::Cluster, Self::Access];

    pub fn children(self) -> &'static [Self] {
        if self == Self::Cluster { &[Self::Devices] } else { &[] }
    }

    pub fn title(self) -> Label {
        match self {
            Self::Workloads => Label("Workloads", "工作负载"),
            Self::Network => Label("Network", "网络"),
            Self::Configuration => Label("Config and storage", "配置与存储"),
            Self::Cluster => Label("Cluster resources", "集群资源"),
            Self::Devices => Label("Structured Resources (DRA)", "结构化资源(DRA)"),
            Self::Access => Label("Access control", "访问控制"),
        }
    }
}
