//! Everything that talks to a cluster. [`Console::connect`] is the way in.

pub mod actions;
mod analysis;
pub mod base;
pub mod cache;
mod cluster;
mod console;
pub mod detail;
pub mod features;
pub mod form;
pub mod identity;
pub mod list;
pub mod live;
pub mod operations;
pub mod review;
pub mod runners;
pub mod shell;
pub mod store;
pub mod topics;

pub use self::cluster::{Call, Connection, Discovery, KubeconfigError, Kubeconfigs, PatchType, Principal, Reply};
pub use self::console::Console;

/// Connects to a cluster, by its id, for one user.
pub type Connect<'a> = &'a (dyn Fn(&str) -> Result<Connection, kubridge_model::base::error::Error> + Sync);
