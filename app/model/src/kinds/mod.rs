//! The kind registry. One entry gives a kind its place in the navigation, its columns, health, actions and panels.

mod actions;
mod bindings;
mod cron_job;
mod daemon_set;
mod definition;
mod deletion;
mod deployment;
pub mod details;
mod devices;
mod event;
pub mod facts;
pub mod forms;
mod horizontal_pod_autoscaler;
mod job;
mod namespace;
mod node;
pub mod operations;
mod pod;
mod replica_set;
mod replicas;
mod server_columns;
mod stateful_set;

pub use self::actions::{Action, ActionDialog, ActionRequest, audit_label, audit_labels, done_label};
pub use self::definition::{ColumnSpec, Kind, Panel, Table};
pub use self::deletion::deletion_notices;
pub use self::pod::GATED as GATED_PODS;
use crate::base::text::Text;

/// In the order of the navigation.
pub static KINDS: &[&Kind] = &[
    &daemon_set::KIND,
    &deployment::KIND,
    &stateful_set::KIND,
    &replica_set::KIND,
    &job::KIND,
    &cron_job::KIND,
    &pod::KIND,
    &horizontal_pod_autoscaler::KIND,
    &server_columns::DISRUPTION_BUDGETS,
    &server_columns::SERVICES,
    &server_columns::INGRESSES,
    &server_columns::NETWORK_POLICIES,
    &server_columns::GATEWAY_CLASSES,
    &server_columns::GATEWAYS,
    &server_columns::HTTP_ROUTES,
    &server_columns::GRPC_ROUTES,
    &server_columns::REFERENCE_GRANTS,
    &server_columns::CONFIG_MAPS,
    &server_columns::SECRETS,
    &server_columns::VOLUME_CLAIMS,
    &server_columns::VOLUMES,
    &server_columns::STORAGE_CLASSES,
    &node::KIND,
    &namespace::KIND,
    &server_columns::QUOTAS,
    &event::KIND,
    &devices::CLAIMS,
    &devices::TEMPLATES,
    &devices::SLICES,
    &devices::CLASSES,
    &server_columns::SERVICE_ACCOUNTS,
    &server_columns::ROLES,
    &bindings::ROLE_BINDINGS,
    &server_columns::CLUSTER_ROLES,
    &bindings::CLUSTER_ROLE_BINDINGS,
];

/// What a selection offers in any list, before its kind's own actions.
pub const COMMON_BATCH_ACTIONS: [Action; 2] = [Action::Compare, Action::Export];

/// The entry of a resource, or the generic one.
pub fn kind(resource: &str) -> &'static Kind {
    KINDS.iter().find(|kind| kind.resource == resource).copied().unwrap_or(&Kind::GENERIC)
}

/// A resource's name in a heading: its entry's title, or else the resource itself.
pub fn title(resource: &str) -> Text {
    match kind(resource) {
        Kind { resource: "", .. } => Text::verbatim(resource),
        known => known.title.into(),
    }
}

#[cfg(test)]
mod tests;
