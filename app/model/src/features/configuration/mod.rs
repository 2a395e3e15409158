//! ConfigMaps, Secrets and volume claims.

pub mod actions;
#[cfg(feature = "server")]
pub mod certificate;
pub mod data;
pub mod env_file;
pub mod forms;
pub mod registry;
