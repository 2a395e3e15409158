//! What other labels or taints would do to the pods of a node.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::Error;
use crate::base::text::{Label, Text};
use crate::kube::health::Health;
use crate::kube::placement::{NodeFacts, Placement};
use crate::kube::taints::{Taint, Toleration};
use crate::kube::views::PodSpec;
use crate::text;

/// What a node's labels and taints bear on, as far as the user may read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependents {
    pub daemon_sets: Result<Vec<Dependent>, Error>,
    /// Those on the node that have not ended.
    pub pods: Result<Vec<Dependent>, Error>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependent {
    /// With its namespace.
    pub name: String,
    /// The parts of its pod spec that choose nodes.
    pub constraints: Value,
    pub has_controller: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consequence {
    pub kind: &'static str,
    pub name: String,
    pub health: Health,
    pub effect: Label,
    pub why: Option<Text>,
}

impl Dependents {
    /// The worst first.
    pub fn consequences(&self, before: &NodeFacts, after: &NodeFacts) -> Vec<Consequence> {
        let sets = self.daemon_sets.iter().flatten().filter_map(|set| of_daemon_set(set, before, after));
        let mut all: Vec<_> =
            sets.chain(self.pods.iter().flatten().filter_map(|pod| of_pod(pod, before, after))).collect();
        all.sort_by_key(|one| one.health);
        all
    }
}

fn of_daemon_set(set: &Dependent, before: &NodeFacts, after: &NodeFacts) -> Option<Consequence> {
    let placement = Placement::of_daemon_set(PodSpec::of(&set.constraints));
    let (health, effect, why) = match (placement.exclusion(before), placement.exclusion(after)) {
        (before, after) if before == after => return None,
        (_, None) => (Health::Healthy, Label("Gains this node", "将在此节点运行"), None),
        (_, Some(now)) if !now.is_certain() => (Health::Warning, Label("Cannot tell", "无法判断"), Some(now)),
        (None, Some(now)) if now.keeps_pod() => {
            (Health::Warning, Label("Its pod stays, but is not replaced", "容器组保留，但不再重建"), Some(now))
        }
        (was, Some(now)) if was.as_ref().is_none_or(|was| was.keeps_pod()) && !now.keeps_pod() => {
            (Health::Failing, Label("Loses this node", "将离开此节点"), Some(now))
        }
        _ => return None,
    };
    Some(Consequence { kind: "DaemonSet", name: set.name.clone(), health, effect, why: why.map(|why| why.sentence()) })
}

fn of_pod(pod: &Dependent, before: &NodeFacts, after: &NodeFacts) -> Option<Consequence> {
    let tolerations = PodSpec::of(&pod.constraints).tolerations();
    // As in the controller, the first toleration that matches counts. `None` is for ever.
    let stay = |taint: &Taint| match tolerations.iter().find(|one| Toleration::of(*one).tolerates(taint) == Some(true))
    {
        Some(toleration) => toleration.toleration_seconds(),
        None => Some(0),
    };
    let added = after.taints.iter().filter(|taint| taint.effect == "NoExecute" && !before.taints.contains(taint));
    let (seconds, taint) = added.filter_map(|taint| Some((stay(taint)?, taint))).min_by_key(|(seconds, _)| *seconds)?;
    let why = match seconds {
        ..=0 => text!("It does not tolerate {taint}.", "它不容忍 {taint}。"),
        _ => text!("It tolerates {taint} for {seconds} s.", "它只容忍 {taint} {seconds} 秒。"),
    };
    let why = why.then((!pod.has_controller).then(|| text!("Nothing will recreate it.", "它不会被重建。")));
    let effect = Label("Is evicted", "将被驱逐");
    Some(Consequence { kind: "Pod", name: pod.name.clone(), health: Health::Failing, effect, why: Some(why) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn told(daemon_set: Value, pod: Value, label: &str, effect: &str) -> Vec<String> {
        let one = |constraints| Ok(vec![Dependent { name: "one".into(), constraints, has_controller: false }]);
        let node = |value: &str| NodeFacts { labels: vec![("pool".into(), value.into())], ..NodeFacts::default() };
        let taints = vec![Taint { key: "gpu".into(), value: String::new(), effect: effect.into() }];
        let all = Dependents { daemon_sets: one(daemon_set), pods: one(pod) }
            .consequences(&node("a"), &NodeFacts { taints, ..node(label) });
        all.iter().map(|one| format!("{} {}", one.kind, one.effect.0)).collect()
    }

    #[test]
    fn a_label_moves_daemon_sets_and_only_a_no_execute_taint_evicts() {
        let pool = |name: &str| json!({"nodeSelector": {"pool": name}});
        assert_eq!(told(pool("a"), pool("a"), "b", "PreferNoSchedule"), ["DaemonSet Loses this node"]);
        assert_eq!(told(pool("b"), pool("a"), "b", "PreferNoSchedule"), ["DaemonSet Gains this node"]);
        assert_eq!(told(pool("a"), pool("a"), "a", "NoSchedule"), ["DaemonSet Its pod stays, but is not replaced"]);
        assert_eq!(told(pool("a"), pool("a"), "a", "NoExecute"), ["DaemonSet Loses this node", "Pod Is evicted"]);
    }

    #[test]
    fn a_toleration_keeps_a_pod_unless_it_runs_out() {
        let tolerating =
            |seconds: Value| json!({"tolerations": [{"operator": "Exists", "tolerationSeconds": seconds}]});
        assert_eq!(told(tolerating(Value::Null), tolerating(Value::Null), "a", "NoExecute"), [""; 0]);
        assert_eq!(told(tolerating(Value::Null), tolerating(json!(60)), "a", "NoExecute"), ["Pod Is evicted"]);
    }
}
