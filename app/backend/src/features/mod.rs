//! Each feature's reads and writes, as functions over a connection.

pub mod access;
pub mod admin;
pub mod changes;
pub mod configuration;
pub mod containers;
pub mod devices;
pub mod helm;
pub mod home;
pub mod manifests;
pub mod network;
pub mod nodes;
pub mod pipelines;
pub mod problems;
pub mod rollouts;
pub mod usage;
pub mod workloads;
