//! Kubernetes' own notions, which belong to no feature.

pub mod access;
pub mod gates;
pub mod health;
pub mod image;
pub mod json;
pub mod last_applied;
pub mod measure;
pub mod pod;
pub mod quantity;
pub mod selector;
pub(crate) mod taints;
pub mod views;
