//! The groups of the navigation tree, in which lists and pages have their entries.

use crate::base::text::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NavigationGroup {
    Workloads,
    Network,
    /// Lies inside [`Self::Network`], and shows only the kinds that are served.
    Gateway,
    Configuration,
    Cluster,
    /// Lies inside [`Self::Cluster`].
    Devices,
    Access,
    /// Has whatever the chosen clusters serve, by API group.
    Custom,
}

impl NavigationGroup {
    /// The outermost ones.
    pub const ALL: &[Self] =
        &[Self::Workloads, Self::Network, Self::Configuration, Self::Cluster, Self::Access, Self::Custom];

    pub fn children(self) -> &'static [Self] {
        match self {
            Self::Network => &[Self::Gateway],
            Self::Cluster => &[Self::Devices],
            _ => &[],
        }
    }

    /// Until the user folds or unfolds it. With these open, and one other, the navigation fits 900 px.
    pub fn starts_open(self) -> bool {
        matches!(self, Self::Workloads | Self::Network | Self::Cluster)
    }

    pub fn title(self) -> Label {
        match self {
            Self::Workloads => Label("Workloads", "工作负载"),
            Self::Network => Label("Network", "网络"),
            Self::Gateway => Label("Gateway API", "Gateway API"),
            Self::Configuration => Label("Config and storage", "配置与存储"),
            Self::Cluster => Label("Cluster resources", "集群资源"),
            Self::Devices => Label("Structured Resources (DRA)", "结构化资源(DRA)"),
            Self::Access => Label("Access control", "访问控制"),
            Self::Custom => Label("Custom resources", "自定义资源"),
        }
    }
}
