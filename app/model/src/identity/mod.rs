//! Users and their accounts.

pub mod accounts;
#[cfg(feature = "server")]
pub mod claims;
#[cfg(feature = "server")]
pub mod policy;
pub mod user;
