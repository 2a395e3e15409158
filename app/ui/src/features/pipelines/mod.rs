//! Releasing from a CI/CD pipeline: the page of access keys, and the dialog with a workload's commands.

mod access_keys;
mod commands;

pub use self::access_keys::page as access_keys_page;
pub use self::commands::menu_item;
