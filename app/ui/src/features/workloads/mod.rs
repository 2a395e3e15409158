//! Pods and what runs them: their panels, the page of gated pods, a schedule's preview, and the dialogs that scale,
//! restart, change images and release gates.

mod containers;
pub mod evict;
pub mod gates;
pub mod images;
pub mod matching;
mod owned;
pub mod related;
pub mod release;
pub mod restart;
pub mod retag;
pub mod scale;
mod schedule;
mod summaries;

pub use self::containers::PodContainers;
pub use self::schedule::SchedulePreview;
