//! Scheduling gates. A pod gets them when it is created, and they can then only be removed.

use crate::kube::views::{NonEmpty, Pod};

/// The hidden column of a pod's row that names its gates.
pub const COLUMN: &str = "gates";
/// The gate that "Create a gated pod" starts with.
pub const SAMPLE: &str = "manual-release";
/// Other consoles' manuals describe a kind of this name. It was only ever the name of a feature gate.
pub const SUPPOSED_KIND: &str = "PodSchedulingReadiness";

pub fn of(pod: Pod<'_>) -> Vec<&str> {
    pod.spec().scheduling_gates().iter().filter_map(|gate| gate.name().non_empty()).collect()
}
