//! What a tab holds for as long as it is open: its address, language, live stream, scope, permissions and discovery.

#[macro_use]
pub mod language;

pub mod console;
pub mod discovery;
pub mod embed;
pub mod glue;
pub mod hook;
pub mod live;
pub mod namespaces;
pub mod permissions;
pub mod preferences;
pub mod recent;
pub mod retry;
pub mod router;
pub mod schemas;
pub mod scope;
