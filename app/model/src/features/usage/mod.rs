//! The CPU and memory that pods and nodes use, as `metrics.k8s.io` tells it.

mod ledger;
mod section;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::ledger::Ledger;
pub use self::section::section;
use crate::json::Fields;
use crate::quantity;
use crate::text::Label;

const MEBIBYTE: u64 = 1 << 20;

/// The resource that holds the measurements of another.
pub fn measured_by(resource: &str) -> Option<&'static str> {
    match resource {
        "pods" => Some("pods.metrics.k8s.io"),
        "nodes" => Some("nodes.metrics.k8s.io"),
        _ => None,
    }
}

/// What came of asking about one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// Each container of a pod, or a node as one part without a name.
    Used(Vec<Part>),
    /// It does not run, or has only just started.
    Unmeasured,
    Forbidden,
    NotServed,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub nanocores: u64,
    pub bytes: u64,
}

impl Reading {
    /// Reads a PodMetrics or a NodeMetrics.
    pub fn of(metrics: &Value) -> Self {
        let part = |holder: &Value| {
            let amount = |path| quantity::read(holder.string(path));
            let (nanocores, bytes) = ((amount("usage.cpu")? * 1e9).round() as u64, amount("usage.memory")? as u64);
            Some(Part { name: holder.string("name").to_owned(), nanocores, bytes })
        };
        let parts: Vec<_> = metrics.items("containers").iter().chain([metrics]).filter_map(part).collect();
        if parts.is_empty() { Self::Unmeasured } else { Self::Used(parts) }
    }

    pub fn parts(&self) -> &[Part] {
        if let Self::Used(parts) = self { parts } else { &[] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Cpu,
    Memory,
}

impl Measure {
    pub const ALL: [Self; 2] = [Self::Cpu, Self::Memory];

    /// As it is spelt in requests, limits and a node's allocatable.
    pub fn name(self) -> &'static str {
        if self == Self::Cpu { "cpu" } else { "memory" }
    }

    pub fn title(self) -> Label {
        if self == Self::Cpu { Label("CPU", "CPU") } else { Label("Memory", "内存") }
    }

    /// The column of a node's row that holds [`Self::allocatable`].
    pub const fn allocatable_column(self) -> &'static str {
        if matches!(self, Self::Cpu) { "allocatable-cpu" } else { "allocatable-memory" }
    }

    /// In millicores or mebibytes, rounded as `kubectl top` rounds them.
    pub fn sum(self, parts: &[Part]) -> u64 {
        let total = |amount: fn(&Part) -> u64| parts.iter().map(amount).fold(0, u64::saturating_add);
        match self {
            Self::Cpu => total(|part| part.nanocores).div_ceil(1_000_000),
            Self::Memory => total(|part| part.bytes) / MEBIBYTE,
        }
    }

    /// In the same units. The API server writes whole numbers, which spares the first download a parser of fractions.
    pub fn allocatable(self, node: &Value) -> Option<i64> {
        let (digits, unit) = quantity::split(node.at("status.allocatable").string(self.name()));
        let amount = digits.parse::<u64>().ok()? as f64 * quantity::factor(unit)?;
        Some(if self == Self::Cpu { (amount * 1e3).round() } else { amount / MEBIBYTE as f64 } as i64)
    }

    pub fn show(self, amount: u64) -> String {
        match self {
            Self::Cpu => format!("{amount}m"),
            Self::Memory if amount < 10 * 1024 => format!("{amount}Mi"),
            Self::Memory => format!("{}.{}Gi", amount / 1024, amount % 1024 * 10 / 1024),
        }
    }
}

/// In per cent, unless the whole is nothing.
pub fn share(used: u64, whole: i64) -> Option<i64> {
    i64::try_from(used).ok()?.checked_mul(100)?.checked_div(whole)
}

#[cfg(test)]
mod tests;
