//! Kubernetes' own notions, which belong to no feature.

pub mod access;
pub mod conditions;
pub mod container;
pub mod dra;
#[cfg(feature = "server")]
pub mod exec;
#[cfg(feature = "server")]
pub mod failure;
pub mod field_manager;
pub mod gates;
pub mod health;
pub mod image;
pub mod json;
pub mod last_applied;
pub mod measure;
pub mod openapi;
pub mod placement;
pub mod pod;
pub mod quantity;
pub mod references;
pub mod requests;
pub mod resources;
pub mod selector;
pub mod taints;
pub mod views;
