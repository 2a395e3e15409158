//! Pods and what runs them: their panels, the page of gated pods, a schedule's preview, and the dialogs that scale,
//! restart, suspend, evict, cordon, change images and release gates.

mod containers;
pub mod gates;
pub mod images;
pub mod operations;
mod owned;
pub mod related;
pub mod release;
pub mod restart;
pub mod retag;
pub mod scale;
mod schedule;
mod survey;

pub use self::containers::PodContainers;
pub use self::schedule::SchedulePreview;
