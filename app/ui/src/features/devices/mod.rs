//! Dynamic resource allocation: the inventory, why a claim has no devices, and what a draft would match.

mod claims;
mod host;
mod inventory;
mod namespaces;
mod navigation;
mod preview;
mod reasons;
mod request;

pub use self::claims::claims_panel;
pub use self::inventory::page;
pub use self::navigation::with_served_kinds;
pub use self::preview::{class_preview, request_preview};
pub use self::request::prefill;
