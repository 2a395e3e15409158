//! What a console's administrators manage: clusters, the menu and the audit log.

pub(crate) mod audit;
pub(crate) mod clusters;
pub(crate) mod menu;
