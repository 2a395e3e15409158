//! What single kinds offer beyond their YAML.

pub(crate) mod gates;
pub mod schedule;
