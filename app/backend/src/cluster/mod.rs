//! The only code that sends anything to a cluster. Whatever may change one passes the [gate].

pub(crate) mod access;
mod call;
mod client;
mod clock;
mod connection;
pub(crate) mod connection_test;
pub(crate) mod credential;
mod discovery;
pub(crate) mod exec;
mod gate;
mod intent;
pub(crate) mod kube_error;
mod kubeconfig;
pub(crate) mod kubeconfig_files;
mod kubeconfig_write;
mod listing;
mod login;
mod oidc_refresh;
mod openapi;
pub(crate) mod port_forward;
mod principal;
mod proxy;
pub(crate) mod registry;
mod requests;
pub(crate) mod revocation;
mod settings;
#[cfg(test)]
mod tests;
mod throttle;
mod transport;
pub(crate) mod watch;

pub use self::call::{Call, PatchType, Reply};
pub(crate) use self::client::Cluster;
pub use self::connection::Connection;
pub use self::discovery::Discovery;
pub(crate) use self::gate::Permit;
pub(crate) use self::intent::Intent;
pub use self::kubeconfig::{KubeconfigError, Kubeconfigs};
pub use self::principal::Principal;
