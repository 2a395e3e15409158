//! Every device by node, with totals for each class and namespace. The [`InventorySnapshot`] is worked out once
//! for all viewers, and each viewer's page is picked from it.

mod page;
mod plugins;
mod snapshot;
mod tiles;

pub use self::page::page;
pub use self::plugins::PodUse;
pub use self::snapshot::{InventorySnapshot, Pods};
