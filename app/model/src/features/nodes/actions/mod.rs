//! What can be done to a node.

pub mod cordon;
