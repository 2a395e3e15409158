//! Carrying out the actions that `model` describes.

mod batch;
mod presence;
mod run;

pub(crate) use self::batch::start;
pub use self::batch::{retry, run_once};
pub use self::presence::{forget, presence};
pub use self::run::run;
pub(crate) use self::run::{call, get_target, require_on_shared_console};
