//! Where a pod spec would run as a DaemonSet, before it is saved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::natural::Natural;
use crate::base::text::Text;
use crate::kube::placement::{Exclusion, NodeFacts, Placement};
use crate::kube::views::PodSpec;

const MAX_REASONS: usize = 12;
const MAX_EXAMPLES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forecast {
    pub total: usize,
    /// What the controller will report as `desiredNumberScheduled`.
    pub desired: usize,
    /// Further nodes, of which it cannot be told whether they count.
    pub undecided: usize,
    /// The commonest first. Rare ones beyond a dozen are left out.
    pub reasons: Vec<ExclusionGroup>,
}

/// The nodes that are out for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExclusionGroup {
    pub sentence: Text,
    /// Otherwise the sentence says why it cannot be told.
    pub certain: bool,
    pub count: usize,
    /// The first few, by name.
    pub examples: Vec<String>,
}

impl Forecast {
    pub fn of<'a>(pod_spec: PodSpec, nodes: impl IntoIterator<Item = &'a NodeFacts>) -> Self {
        let placement = Placement::of_daemon_set(pod_spec);
        let (mut total, mut out) = (0, BTreeMap::<Exclusion, Vec<&str>>::new());
        for node in nodes {
            total += 1;
            if let Some(exclusion) = placement.exclusion(node) {
                out.entry(exclusion).or_default().push(&node.name);
            }
        }
        let desired = total - out.values().map(Vec::len).sum::<usize>();
        let undecided = out.iter().filter(|(exclusion, _)| !exclusion.is_certain()).map(|(_, names)| names.len()).sum();
        let reasons = out.into_iter().map(|(exclusion, mut names)| {
            names.sort_unstable_by_key(|name| Natural(*name));
            let examples = names.iter().take(MAX_EXAMPLES).map(|name| (*name).to_owned()).collect();
            ExclusionGroup {
                sentence: exclusion.sentence(),
                certain: exclusion.is_certain(),
                count: names.len(),
                examples,
            }
        });
        let mut reasons: Vec<_> = reasons.collect();
        reasons.sort_by_key(|reason| std::cmp::Reverse(reason.count));
        reasons.truncate(MAX_REASONS);
        Self { total, desired, undecided, reasons }
    }
}

/// The part of a pod spec that a forecast depends on, so that other edits ask for no new one.
pub fn scheduling_constraints(spec: PodSpec) -> Value {
    json!({
        "affinity": {"nodeAffinity": spec.affinity().node_affinity().raw()},
        "nodeName": spec.node_name(),
        "nodeSelector": spec.node_selector().raw(),
        "tolerations": spec.tolerations().raw(),
        "hostNetwork": spec.host_network(),
    })
}

#[cfg(test)]
mod tests {
    use crate::kube::views;

    use super::*;

    #[test]
    fn nodes_that_are_out_for_the_same_reason_are_counted_together() {
        let node = |name: &str, disk: &str, taints: Value| {
            NodeFacts::of(views::Node::of(
                &json!({"metadata": {"name": name, "labels": {"disk": disk}}, "spec": {"taints": taints}}),
            ))
        };
        let mut nodes = ["e", "d", "c", "b"].map(|name| node(name, "hdd", Value::Null)).to_vec();
        nodes
            .extend([node("a", "ssd", json!([{"key": "gpu", "effect": "NoSchedule"}])), node("f", "ssd", Value::Null)]);
        let forecast = Forecast::of(
            PodSpec::of(&scheduling_constraints(PodSpec::of(
                &json!({"nodeSelector": {"disk": "ssd"}, "containers": []}),
            ))),
            &nodes,
        );
        assert_eq!((forecast.desired, forecast.total), (1, 6));
        let reasons: Vec<_> = forecast.reasons.iter().map(|one| (one.count, one.examples.join(" "))).collect();
        assert_eq!(reasons, [(4, "b c d".to_owned()), (1, "a".to_owned())]);
    }
}
