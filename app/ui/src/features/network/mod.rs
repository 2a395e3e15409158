//! The paths of requests, and the forms that make them.

pub mod expose;
mod policy;
mod traffic;

pub use self::policy::policy_in_words;
pub use self::traffic::{traffic, workload_traffic};
