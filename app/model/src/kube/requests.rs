//! How much of a node a pod asks for.

use crate::kube::pod::{self, ContainerRole};
use crate::kube::quantity::{BINARY, read};
use crate::kube::views::{PodSpec, ResourceRequirements, StringMap};

/// In thousandths, as the scheduler counts CPU. What is no quantity counts as nothing.
pub fn thousandths(quantity: &str) -> i128 {
    (read(quantity).unwrap_or_default() * 1e3).round() as i128
}

/// Bytes in the largest binary unit that they fill, and anything else as a plain number.
pub fn show(resource: &str, thousandths: i128) -> String {
    let amount = thousandths as f64 / 1e3;
    if !(resource == "memory" || resource.ends_with("storage") || resource.starts_with("hugepages-")) {
        return amount.to_string();
    }
    let at = (0..BINARY.len()).rfind(|at| amount >= 1024_f64.powi(*at as i32)).unwrap_or_default();
    format!("{}{}", (amount / 1024_f64.powi(at as i32) * 10.0).round() / 10.0, BINARY[at])
}

/// One that Kubernetes does not define itself, such as a device plugin's `nvidia.com/gpu`.
pub fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Requests,
    Limits,
}

pub fn amount_of(amounts: StringMap, resource: &str) -> i128 {
    thousandths(amounts.get(resource).unwrap_or_default())
}

/// What the scheduler reserves for a pod: the most that runs at any one time, and the runtime's overhead.
pub fn demand(spec: PodSpec, bound: Bound, name: &str) -> i128 {
    let own = |resources: ResourceRequirements| {
        amount_of(if bound == Bound::Limits { resources.limits() } else { resources.requests() }, name)
    };
    let (mut lasting, mut peak) = (0_i128, 0);
    for container in pod::containers(spec) {
        let together = lasting.saturating_add(own(container.resources()));
        peak = peak.max(together);
        if container.role != ContainerRole::Init {
            lasting = together;
        }
    }
    let total = if own(spec.resources()) > 0 { own(spec.resources()) } else { peak };
    // No limit stays no limit.
    if total == 0 && bound == Bound::Limits { 0 } else { total.saturating_add(amount_of(spec.overhead(), name)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_is_read() {
        let cases =
            [("250m", 250), ("0.5", 500), ("80M", 80_000_000_000), ("129e6", 129_000_000_000), ("1.5Ki", 1_536_000)];
        for (text, expected) in cases {
            assert_eq!(thousandths(text), expected, "{text}");
        }
        assert_eq!([show("cpu", 1250), show("memory", 1_536_000), show("memory", 0)], ["1.25", "1.5Ki", "0"]);
    }
}
