//! What a tab holds for as long as it is open: its address, language, live stream, scope and permissions.

#[macro_use]
pub mod language;

pub mod console;
pub mod embed;
pub mod glue;
pub mod live;
pub mod permissions;
pub mod preferences;
pub mod router;
pub mod scope;
pub mod served;
