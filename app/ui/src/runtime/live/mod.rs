//! Following topics. All that a tab's components follow travels on its one stream.

mod connection;
mod followers;
mod lag;

pub(crate) use self::connection::start;
pub use self::connection::{ConnectionState, connection_state, outdated, reconnect, stale_since};
pub use self::followers::{Feed, follow, follow_list, follow_object, free_slots};
