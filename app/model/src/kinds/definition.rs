//! What an entry of the registry consists of.

use serde_json::Value;

use super::Action;
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::list::row::{Column, Summary};

#[derive(Debug)]
pub struct Kind {
    pub resource: &'static str,
    /// In the plural.
    pub title: Label,
    /// Whether its objects have no namespace. It is false for a kind that is not in the registry: ask discovery.
    pub cluster_scoped: bool,
    pub navigation: Option<NavigationGroup>,
    /// `None` shows the API server's own Table columns.
    pub table: Option<Table>,
    pub row_actions: &'static [Action],
    pub batch_actions: &'static [Action],
    pub detail_actions: &'static [Action],
    /// The parts of the detail page, in order. The metadata comes after them.
    pub panels: &'static [Panel],
    /// What the user should know before deleting one.
    pub delete_warning: Option<Label>,
    /// Why the console offers neither to create nor to edit one.
    pub view_only: Option<Label>,
}

impl Kind {
    pub const GENERIC: Self = Self {
        resource: "",
        title: Label("", ""),
        cluster_scoped: false,
        navigation: None,
        table: None,
        row_actions: &[Action::Edit, Action::Yaml, Action::Delete],
        batch_actions: &[Action::Delete],
        detail_actions: &[Action::Edit, Action::Yaml, Action::Delete],
        panels: &[Panel::Sections],
        delete_warning: None,
        view_only: None,
    };
}

/// A part of a detail page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    /// The pods that the object owns.
    Pods,
    /// A pod's own containers and conditions.
    Containers,
    /// How far a rollout is.
    Rollout,
    /// The path from a route or a Service to pods.
    Traffic,
    /// The paths that lead to a workload's pods.
    Network,
    /// The ports of a pod or a Service, to test and to forward.
    Ports,
    /// A DaemonSet's nodes.
    Coverage,
    /// Why some nodes get no pod of a DaemonSet.
    Exclusions,
    /// A rollout's timeline and revisions.
    History,
    /// A workload's settings, conditions and pod template.
    Description,
    /// The pods of a Deployment's ReplicaSets.
    DeploymentPods,
    /// The pods that are bound to a node.
    NodePods,
    /// The resource claims of a workload's pods.
    Claims,
    /// The Jobs that a CronJob owns.
    Jobs,
    /// The keys and values of a ConfigMap or a Secret.
    Data,
    /// The subject and expiry of a TLS Secret.
    Certificate,
    /// After a change, the workloads that read a ConfigMap or a Secret.
    Readers,
    /// The home page's content, for one namespace.
    Overview,
    /// The CPU and memory that a pod or a node uses, where the cluster tells.
    Usage,
    /// What [`details::sections`](super::details::sections) tells about the object.
    Sections,
}

#[derive(Clone, Copy, Debug)]
pub struct Table {
    pub columns: &'static [ColumnSpec],
    /// Gives one cell for each of `columns`.
    pub summarize: fn(&Value) -> Summary,
}

#[derive(Clone, Copy, Debug)]
pub struct ColumnSpec {
    pub id: &'static str,
    title: Label,
    hidden: bool,
    /// Among equally healthy rows, those with the latest time in this column come first.
    pub latest_first: bool,
    /// Of a first column, whose colour is otherwise that of the row's verdict.
    pub keeps_colours: bool,
    /// False for a hidden column whose words are in nearly every row.
    pub is_searched: bool,
}

impl ColumnSpec {
    pub(super) const fn new(id: &'static str, en: &'static str, zh: &'static str) -> Self {
        Self { id, title: Label(en, zh), hidden: false, latest_first: false, keeps_colours: false, is_searched: true }
    }

    pub(super) const fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    pub(super) const fn latest_first(self) -> Self {
        Self { latest_first: true, ..self }
    }

    pub(super) const fn keeping_colours(self) -> Self {
        Self { keeps_colours: true, ..self }
    }

    pub(super) const fn unsearched(self) -> Self {
        Self { is_searched: false, ..self }
    }

    pub fn column(&self) -> Column {
        Column { id: self.id.to_owned(), title: self.title.into(), hidden: self.hidden }
    }
}
