//! What a console's administrators manage: clusters, the menu and the audit log.

pub mod audit;
pub mod clusters;
pub mod menu;
