//! The previews in the forms of workloads.

use crate::form::Preview;

/// Of a pod spec.
pub const NODE_COVERAGE: Preview = Preview("node coverage");
/// Of a CronJob's spec.
pub const SCHEDULE: Preview = Preview("schedule");
