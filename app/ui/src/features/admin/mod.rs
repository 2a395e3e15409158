//! The console's settings pages: the user's own account, users, the audit log, clusters and menu items.

pub mod account;
mod accounts_table;
pub mod audit;
pub mod clusters;
mod editing;
pub mod menu;
pub mod users;

pub use self::account::access_cards;
