//! What can be done to pods and to the kinds that run them.

pub mod evict;
pub mod release;
pub mod restart;
pub mod run_again;
pub mod run_now;
pub mod scale;
pub mod set_images;
pub mod suspend;
