//! What Kubridge knows about Kubernetes, as pure functions over raw JSON. Both the browser and the server use it.

pub mod actions;
pub mod base;
pub mod cache;
pub mod detail;
pub mod features;
pub mod form;
pub mod identity;
pub mod kinds;
pub mod kube;
pub mod list;
pub mod operations;
pub mod review;
pub mod shell;
pub mod topics;
pub mod yaml;
