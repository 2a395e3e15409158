//! The server functions: each hands its arguments to the backend and does nothing else.
//!
//! Each names its `endpoint`, because the default URL is a hash of the folder that it was built in, and
//! the one [`client`].

pub mod actions;
pub mod admin;
#[cfg(feature = "ssr")]
mod caller;
pub mod changes;
pub mod client;
pub mod configuration;
pub mod containers;
pub mod devices;
mod error;
pub mod form;
pub mod helm;
pub mod identity;
pub mod list;
pub mod manifests;
pub mod network;
pub mod nodes;
pub mod operations;
pub mod pipelines;
pub mod problems;
pub mod review;
pub mod rollouts;
pub mod shell;
pub mod usage;
pub mod workloads;

#[cfg(feature = "ssr")]
pub use caller::Caller;
pub use error::{ApiError, WriteError};
