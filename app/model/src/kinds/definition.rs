//! What an entry of the registry consists of.

use serde_json::Value;

use super::Action;
use crate::base::text::Label;
use crate::detail;
use crate::form::Form;
use crate::list::row::{Column, Summary};

#[derive(Debug)]
pub struct Kind {
    pub resource: &'static str,
    /// In the plural.
    pub title: Label,
    pub section: Option<Section>,
    /// `None` shows the API server's own Table columns.
    pub table: Option<Table>,
    /// `None` leaves creating and editing to YAML.
    pub form: Option<&'static Form>,
    pub row_actions: &'static [Action],
    pub batch_actions: &'static [Action],
    pub detail_actions: &'static [Action],
    /// The detail page, from the top down, after the metadata and the events.
    pub panels: &'static [Panel],
    /// The sections of [`Panel::Sheet`], which the conditions follow. The generic ones list every field.
    pub sheet: fn(&Value) -> Vec<detail::Section>,
    /// What the user should know before deleting one.
    pub delete_warning: Option<Label>,
    /// Why the console offers neither to create nor to edit one.
    pub view_only: Option<Label>,
}

impl Kind {
    pub const GENERIC: Self = Self {
        resource: "",
        title: Label("", ""),
        section: None,
        table: None,
        form: None,
        row_actions: &[Action::Yaml, Action::Delete],
        batch_actions: &[Action::Delete],
        detail_actions: &[Action::Yaml, Action::Delete],
        panels: &[Panel::Sheet],
        sheet: |object| detail::fields::after(None, object, &[]),
        delete_warning: None,
        view_only: None,
    };

    /// What a kind that has a form starts from.
    pub(super) const EDITABLE: Self = Self {
        row_actions: &[Action::Edit, Action::Yaml, Action::Delete],
        detail_actions: &[Action::Edit, Action::Yaml, Action::Delete],
        ..Self::GENERIC
    };
}

/// A group of the navigation tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Workloads,
    Network,
    Configuration,
    Cluster,
    /// Lies inside [`Self::Cluster`].
    Devices,
    Access,
}

impl Section {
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

/// A part of a detail page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    /// The pods that the object owns.
    Pods,
    /// A pod's own containers and conditions.
    Containers,
    /// How far a rollout is and why it is stuck. It stands above the metadata.
    Rollout,
    /// Why a claim has no devices, or its pods cannot use them. It stands above the metadata.
    Allocation,
    /// A DaemonSet's nodes.
    Coverage,
    /// A rollout's timeline and revisions.
    History,
    /// A workload's settings, conditions and pod template.
    Description,
    /// The pods of a Deployment's ReplicaSets.
    DeploymentPods,
    /// The pods that are bound to a node.
    NodePods,
    /// The Jobs that a CronJob owns.
    Jobs,
    /// The keys and values of a ConfigMap or a Secret.
    Data,
    /// The home page's content, for one namespace.
    Overview,
    /// The CPU and memory that a pod or a node uses, where the cluster tells.
    Usage,
    /// What [`Kind::sheet`] tells about the object.
    Sheet,
}

#[derive(Clone, Copy, Debug)]
pub struct Table {
    pub columns: &'static [ColumnSpec],
    /// Gives one cell for each of `columns`.
    pub summarize: fn(&Value) -> Summary,
}

#[derive(Clone, Copy, Debug)]
pub struct ColumnSpec {
    id: &'static str,
    title: Label,
    hidden: bool,
    /// Among equally healthy rows, those with the latest time in this column come first.
    pub latest_first: bool,
}

impl ColumnSpec {
    pub(super) const fn new(id: &'static str, en: &'static str, zh: &'static str) -> Self {
        Self { id, title: Label(en, zh), hidden: false, latest_first: false }
    }

    pub(super) const fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    pub(super) const fn latest_first(self) -> Self {
        Self { latest_first: true, ..self }
    }

    pub fn column(&self) -> Column {
        Column { id: self.id.to_owned(), title: self.title.into(), hidden: self.hidden }
    }
}
