//! `metrics.k8s.io`, which k8s-openapi lacks.

use super::{List, Object, StringMap};

views! {
    /// A PodMetrics has `containers`, and a NodeMetrics a `usage` of its own.
    Metrics: Object as [] {
        usage: StringMap<'a>,
        containers: List<'a, ContainerMetrics<'a>>,
    }

    ContainerMetrics as [] {
        name: &'a str,
        usage: StringMap<'a>,
    }
}
