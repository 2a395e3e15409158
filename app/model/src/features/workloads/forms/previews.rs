//! The previews in the forms of workloads.

use crate::form::Preview;

/// Of a pod spec.
pub const NODE_COVERAGE: Preview = Preview("node coverage");
/// Of a CronJob's spec.
pub const SCHEDULE: Preview = Preview("schedule");
/// Of a label selector.
pub const SELECTED_PODS: Preview = Preview("selected pods");
/// Of a Service's selector, which is a plain map and matches nothing when it is empty.
pub const PODS_WITH_LABELS: Preview = Preview("pods with labels");
