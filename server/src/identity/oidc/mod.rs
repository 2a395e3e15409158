//! The client of an OpenID Connect provider.

mod provider;

#[cfg(test)]
pub use self::provider::http_client;
pub use self::provider::{Flow, Provider};
