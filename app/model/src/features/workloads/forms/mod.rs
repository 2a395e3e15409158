//! Each kind's form.

mod autoscaler;
mod batch;
mod core;
mod limits;
mod pod;
pub mod previews;
mod selector;
mod workloads;

pub use self::autoscaler::HORIZONTAL_POD_AUTOSCALER;
pub use self::batch::{CRON_JOB, JOB};
pub use self::core::{NAMESPACE, POD};
pub use self::limits::{DISRUPTION_BUDGET, QUOTA};
pub use self::pod::EMBEDDED;
pub use self::workloads::{DAEMON_SET, DEPLOYMENT, STATEFUL_SET};
