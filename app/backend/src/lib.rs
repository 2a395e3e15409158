//! Everything that talks to a cluster. [`Console::connect`] is the way in.

pub mod actions;
pub mod base;
pub mod cache;
mod cluster;
mod console;
mod detail;
pub mod features;
mod form;
pub mod identity;
mod list;
pub mod live;
pub mod review;
pub mod store;
pub mod yaml;

pub use self::cluster::call::{Call, PatchType, Reply};
pub use self::cluster::connection::Connection;
pub use self::cluster::discovery::Discovery;
pub use self::cluster::kubeconfig::{KubeconfigError, Kubeconfigs};
pub use self::cluster::principal::Principal;
pub use self::cluster::revocation::Transfer;
pub use console::Console;
