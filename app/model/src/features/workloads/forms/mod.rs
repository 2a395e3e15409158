//! Each kind's form. The registry's entry for the kind points here.

mod autoscaler;
mod batch;
mod core;
mod devices;
mod workloads;

pub use autoscaler::HORIZONTAL_POD_AUTOSCALER;
pub use batch::{CRON_JOB, JOB};
pub use core::{NAMESPACE, POD};
pub use devices::{DEVICE_CLASS, RESOURCE_CLAIM, RESOURCE_CLAIM_TEMPLATE, has_versions, in_version};
pub use workloads::{DAEMON_SET, DEPLOYMENT, STATEFUL_SET};
