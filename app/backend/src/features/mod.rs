//! Each feature's reads and writes, as functions over a connection.

pub mod admin;
pub(crate) mod containers;
pub(crate) mod devices;
pub(crate) mod home;
pub(crate) mod manifests;
pub mod pipelines;
pub(crate) mod rollouts;
pub(crate) mod usage;
pub mod workloads;
