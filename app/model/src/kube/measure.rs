//! CPU and memory, as `metrics.k8s.io` and `kubectl top` count them.

use serde::{Deserialize, Serialize};

use super::quantity;
use crate::base::text::Label;
use crate::kube::views::Node;

const MEBIBYTE: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContainerUsage {
    pub name: String,
    pub nanocores: u64,
    pub bytes: u64,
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
    pub fn sum(self, parts: &[ContainerUsage]) -> u64 {
        let total = |amount: fn(&ContainerUsage) -> u64| parts.iter().map(amount).fold(0, u64::saturating_add);
        match self {
            Self::Cpu => total(|part| part.nanocores).div_ceil(1_000_000),
            Self::Memory => total(|part| part.bytes) / MEBIBYTE,
        }
    }

    /// In the same units. The API server writes whole numbers, which spares the first download a parser of fractions.
    pub fn allocatable(self, node: Node) -> Option<i64> {
        let (digits, unit) = quantity::split(node.status().allocatable().get(self.name())?);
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
