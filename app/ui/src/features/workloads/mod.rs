//! Pods inside a detail page.

mod containers;
mod owned;

pub use containers::PodContainers;
pub use owned::OwnedPods;
