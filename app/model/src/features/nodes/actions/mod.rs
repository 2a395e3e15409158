//! What can be done to a node.

pub mod cordon;
pub mod drain;
pub mod labels;
pub mod taints;
