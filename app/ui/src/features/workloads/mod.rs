//! Pods inside a detail page.

mod containers;
pub mod gates;
mod owned;
pub mod schedule;

pub use self::containers::PodContainers;
pub use self::owned::OwnedPods;
