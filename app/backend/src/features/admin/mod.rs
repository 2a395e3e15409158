//! What a console's administrators manage: clusters and the audit log.

pub mod audit;
pub mod clusters;
