//! One-step changes to an object.

mod operations;
mod writes;

pub(crate) use self::operations::{autoscaler_notices, explained, get_target};
pub use self::operations::{operate, survey};
pub use self::writes::{delete, forget, presence, restart, set_images};
pub(crate) use self::writes::{explain_failed_test, replaced, require_pipeline_right, restart_patch};
