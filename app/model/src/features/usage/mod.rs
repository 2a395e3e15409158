//! The CPU and memory that pods and nodes use, as `metrics.k8s.io` tells it.

mod cache;
mod section;

use serde::{Deserialize, Serialize};

pub use self::cache::UsageCache;
pub use self::section::section;
use crate::kube::measure::ContainerUsage;
use crate::kube::quantity;
use crate::kube::resources::{NODES, PODS};
use crate::kube::views::{Metrics, StringMap};

/// The resource that holds the measurements of another.
pub fn measured_by(resource: &str) -> Option<&'static str> {
    match resource {
        PODS => Some("pods.metrics.k8s.io"),
        NODES => Some("nodes.metrics.k8s.io"),
        _ => None,
    }
}

/// What came of asking about one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    /// Each container of a pod, or a node as one part without a name.
    Used(Vec<ContainerUsage>),
    /// It does not run, or has only just started.
    Unmeasured,
    Forbidden,
    NotServed,
    Failed,
}

impl Usage {
    /// Reads a PodMetrics or a NodeMetrics.
    pub fn of(metrics: Metrics) -> Self {
        let part = |(name, usage): (&str, StringMap)| {
            let amount = |resource| quantity::read(usage.get(resource)?);
            let (nanocores, bytes) = ((amount("cpu")? * 1e9).round() as u64, amount("memory")? as u64);
            Some(ContainerUsage { name: name.to_owned(), nanocores, bytes })
        };
        let containers = metrics.containers().iter().map(|container| (container.name(), container.usage()));
        let parts: Vec<_> = containers.chain([("", metrics.usage())]).filter_map(part).collect();
        if parts.is_empty() { Self::Unmeasured } else { Self::Used(parts) }
    }

    pub fn parts(&self) -> &[ContainerUsage] {
        if let Self::Used(parts) = self { parts } else { &[] }
    }
}

/// In per cent, unless the whole is nothing.
pub fn share(used: u64, whole: i64) -> Option<i64> {
    i64::try_from(used).ok()?.checked_mul(100)?.checked_div(whole)
}

#[cfg(test)]
mod tests;
