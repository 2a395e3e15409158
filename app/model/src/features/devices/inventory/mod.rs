//! Every device by node, with totals for each class and namespace. The [`Stock`] is worked out once for all viewers, and
//! each viewer's page is picked from it.

mod page;
mod plugins;
mod stock;
mod tiles;

pub use self::page::page;
pub use self::plugins::PodUse;
pub use self::stock::{Pods, Stock};
