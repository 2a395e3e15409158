//! The dialogs of nodes: drain, labels and taints.

pub mod drain;
pub mod labels_and_taints;
