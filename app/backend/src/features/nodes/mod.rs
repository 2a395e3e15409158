//! Nodes: their page, what their labels and taints bear on, and draining them.

mod dependents;
mod drain;
mod pods;
mod preview;
mod sections;

pub use self::dependents::dependents;
pub(crate) use self::drain::start_drain;
pub use self::preview::preview_drain;
pub(crate) use self::sections::follow_sections;
