//! The server functions: each hands its arguments to the backend and does nothing else.
//!
//! Each names its `endpoint`, because the default URL is a hash of the folder that it was built in.

pub mod access_keys;
pub mod accounts;
pub mod audit;
#[cfg(feature = "ssr")]
mod caller;
pub mod clusters;
pub mod console;
pub mod containers;
pub mod devices;
mod error;
pub mod form;
pub mod objects;
pub mod review;
pub mod rollout;
pub mod usage;
pub mod workloads;
mod write_error;
pub mod yaml;

#[cfg(feature = "ssr")]
pub use caller::Caller;
pub use error::ApiError;
pub use write_error::WriteError;
