//! The paths of requests, the forms that make them, and reaching a port.

pub mod expose;
pub mod forwards;
mod policy;
pub mod port_test;
pub mod ports;
mod traffic;

pub use self::policy::policy_in_words;
pub use self::traffic::{traffic, workload_traffic};
