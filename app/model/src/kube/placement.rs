//! Which nodes a pod's selector, affinity and tolerations admit. The scheduler and the DaemonSet controller agree on this.

use crate::base::text::Text;
use crate::kube::conditions::KeptCondition;
use crate::kube::requests::{is_extended, thousandths};
use crate::kube::selector::Requirement;
use crate::kube::taints::{Taint, Toleration};
use crate::kube::views::{self, NodeSelector, NodeSelectorTerm, NonEmpty, PodSpec, SelectorRequirement};
use crate::text;

/// What the DaemonSet controller adds to every pod: keys under `node.kubernetes.io/`, with the effect that is tolerated.
const ADDED_TOLERATIONS: [(&str, &str); 6] = [
    ("not-ready", "NoExecute"),
    ("unreachable", "NoExecute"),
    ("disk-pressure", "NoSchedule"),
    ("memory-pressure", "NoSchedule"),
    ("pid-pressure", "NoSchedule"),
    ("unschedulable", "NoSchedule"),
];
const OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
const MAX_LABEL_VALUE_LENGTH: usize = 63;
/// The key of the taint that stands for a cordon.
pub const CORDON: &str = "node.kubernetes.io/unschedulable";
/// A node's conditions that are bad when they hold.
pub const PRESSURES: [&str; 4] = ["MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"];

/// As much of a node as decides whether it gets a pod.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeFacts {
    pub name: String,
    pub labels: Vec<(String, String)>,
    pub taints: Vec<Taint>,
    /// In thousandths.
    pub allocatable: Vec<(String, i128)>,
    /// The capacity of each extended resource. What is not allocatable of it is unhealthy.
    pub extended: Vec<(String, i128)>,
    /// The 34 of its kubelet's v1.34.3.
    pub minor_version: Option<u32>,
    /// `Ready` unless it is true, and each of the [`PRESSURES`] that is.
    pub troubles: Vec<KeptCondition>,
}

impl NodeFacts {
    pub fn of(node: views::Node) -> Self {
        let mut taints: Vec<_> = node.spec().taints().iter().map(Taint::of).collect();
        // The scheduler honours a cordon before the node controller has added its taint.
        if node.spec().unschedulable() && taints.iter().all(|taint| taint.key != CORDON) {
            taints.push(Taint { key: CORDON.to_owned(), value: String::new(), effect: "NoSchedule".to_owned() });
        }
        let ready = Some(node.condition("Ready")).filter(|ready| ready.exists() && !ready.is_true());
        let pressures = PRESSURES.into_iter().map(|name| node.condition(name)).filter(|pressure| pressure.is_true());
        let amount = |(name, amount): (&str, &str)| (name.to_owned(), thousandths(amount));
        Self {
            name: node.metadata().name().to_owned(),
            labels: node.metadata().labels().iter().map(|(key, value)| (key.into(), value.into())).collect(),
            taints,
            allocatable: node.status().allocatable().iter().map(amount).collect(),
            extended: node.status().capacity().iter().filter(|(name, _)| is_extended(name)).map(amount).collect(),
            minor_version: node
                .status()
                .node_info()
                .kubelet_version()
                .split('.')
                .nth(1)
                .and_then(|minor| minor.parse().ok()),
            troubles: ready.into_iter().chain(pressures).map(KeptCondition::of).collect(),
        }
    }

    /// Those that evict come first.
    fn barring_taints(&self) -> impl Iterator<Item = &Taint> {
        let with = |effect: &'static str| self.taints.iter().filter(move |taint| taint.effect == effect);
        with("NoExecute").chain(with("NoSchedule"))
    }

    pub fn allocatable(&self, resource: &str) -> i128 {
        self.allocatable.iter().find(|(name, _)| name == resource).map_or(0, |(_, amount)| *amount)
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.iter().find(|(found, _)| found == key).map(|(_, value)| value.as_str())
    }
}

/// Why a node gets no pod, or may get none. Nodes that are out for the same reason have equal exclusions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exclusion {
    /// The template names this other node.
    NodeName(String),
    Selector(String),
    /// For each term of the required node affinity, the first requirement that the node misses.
    Affinity(Vec<String>),
    Taint {
        taint: String,
        evicts: bool,
    },
    /// Nothing is known to keep a pod away, but the answer depends on this operator of a later Kubernetes.
    UnknownOperator(String),
}

impl Exclusion {
    /// Whether a pod that is already on the node may stay there.
    pub fn keeps_pod(&self) -> bool {
        matches!(self, Self::Taint { evicts: false, .. })
    }

    pub fn is_certain(&self) -> bool {
        !matches!(self, Self::UnknownOperator(_))
    }

    pub fn sentence(&self) -> Text {
        match self {
            Self::NodeName(name) => text!("The template names node {name}", "模板指定了节点 {name}"),
            Self::Selector(term) => text!("Does not match the node selector {term}", "不匹配节点选择器 {term}"),
            Self::Affinity(missed) if missed.iter().all(String::is_empty) => text!(
                "The required node affinity has no term that any node could match",
                "必需的节点亲和性中没有任何节点能匹配的条件"
            ),
            Self::Affinity(missed) => {
                let missed: Vec<&str> = missed.iter().map(String::as_str).filter(|term| !term.is_empty()).collect();
                let (en, zh) = (missed.join(", nor "), missed.join("，也不匹配 "));
                text!("Does not match the node affinity {en}", "不匹配节点亲和性 {zh}")
            }
            Self::Taint { taint, .. } => text!("Has the untolerated taint {taint}", "存在未容忍的污点 {taint}"),
            Self::UnknownOperator(operator) => text!(
                "Cannot tell whether it gets a pod, as Kubridge does not know the operator {operator}",
                "Kubridge 不认识操作符 {operator}，无法判断该节点是否运行容器组"
            ),
        }
    }
}

/// A pod spec's demands on nodes, read once so that thousands of nodes are judged quickly.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    node_name: Option<String>,
    selector: Vec<Rule>,
    /// A node must meet every rule of one term. `None` when no affinity is required.
    terms: Option<Vec<Vec<Rule>>>,
    tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Rule {
    requirement: Requirement,
    spelt: String,
    /// It is about the node's name, and not about a label.
    on_name: bool,
    /// The controller cannot parse a value that no label could have, and then matches no node, even for `NotIn`.
    readable: bool,
    unknown_operator: Option<String>,
}

impl Placement {
    /// Of a DaemonSet's template, with the tolerations that its controller adds.
    pub fn of_daemon_set(pod_spec: PodSpec) -> Self {
        let network = pod_spec.host_network().then_some(("network-unavailable", "NoSchedule"));
        let added = ADDED_TOLERATIONS.into_iter().chain(network);
        let mut placement = Self::of_pod(pod_spec);
        let added = added.map(|(key, effect)| Toleration::exists(format!("node.kubernetes.io/{key}"), effect));
        placement.tolerations.extend(added);
        placement
    }

    pub fn of_pod(pod_spec: PodSpec) -> Self {
        let selector = pod_spec.node_selector().iter().map(|(key, value)| Requirement::equals(key, value));
        let required = pod_spec.affinity().node_affinity().required_during_scheduling_ignored_during_execution();
        Self {
            node_name: pod_spec.node_name().non_empty().map(str::to_owned),
            tolerations: pod_spec.tolerations().iter().map(Toleration::of).collect(),
            ..Self::of_terms(selector, required)
        }
    }

    /// Tolerates nothing, so ask it for a [`mismatch`](Self::mismatch) alone.
    pub fn of_terms(selector: impl Iterator<Item = Requirement>, required: NodeSelector) -> Self {
        let term = |term: NodeSelectorTerm| {
            let on_labels = term.match_expressions().iter().map(|one| Rule::of_expression(one, false));
            on_labels.chain(term.match_fields().iter().map(|one| Rule::of_expression(one, true))).collect()
        };
        Self {
            selector: selector.map(|requirement| Rule::new(requirement, false)).collect(),
            terms: required.exists().then(|| required.node_selector_terms().iter().map(term).collect()),
            ..Self::default()
        }
    }

    /// `None` for a node that is admitted. For a DaemonSet, that is one that counts towards `desiredNumberScheduled`.
    pub fn exclusion(&self, node: &NodeFacts) -> Option<Exclusion> {
        let unknown = || self.deciding_operator(node).map(|operator| Exclusion::UnknownOperator(operator.clone()));
        self.mismatch(node).or_else(|| self.untolerated(node)).or_else(unknown)
    }

    /// By its name and labels alone.
    pub fn mismatch(&self, node: &NodeFacts) -> Option<Exclusion> {
        if let Some(name) = self.node_name.as_ref().filter(|name| **name != node.name) {
            return Some(Exclusion::NodeName(name.clone()));
        }
        let missed =
            |rules: &[Rule]| rules.iter().find(|rule| rule.matches(node) == Some(false)).map(|rule| rule.spelt.clone());
        if let Some(term) = missed(&self.selector) {
            return Some(Exclusion::Selector(term));
        }
        // An empty term matches no node.
        let misses = |term: &Vec<Rule>| if term.is_empty() { Some(String::new()) } else { missed(term) };
        self.terms.as_ref().and_then(|terms| terms.iter().map(misses).collect()).map(Exclusion::Affinity)
    }

    /// By its taints alone.
    pub fn untolerated(&self, node: &NodeFacts) -> Option<Exclusion> {
        let untolerated = |taint: &&Taint| self.tolerations.iter().all(|one| one.tolerates(taint) == Some(false));
        let taint = node.barring_taints().find(untolerated)?;
        Some(Exclusion::Taint { taint: taint.to_string(), evicts: taint.effect == "NoExecute" })
    }

    /// For a node that nothing is known to exclude: an unknown operator, unless known ones admit the node anyway.
    fn deciding_operator(&self, node: &NodeFacts) -> Option<&String> {
        let terms = self.terms.as_deref().unwrap_or_default();
        let met = |term: &Vec<Rule>| !term.is_empty() && term.iter().all(|rule| rule.matches(node) == Some(true));
        if !terms.is_empty() && !terms.iter().any(met) {
            let open = terms.iter().filter(|term| term.iter().all(|rule| rule.matches(node) != Some(false)));
            return open.flatten().find_map(|rule| rule.unknown_operator.as_ref());
        }
        let tolerated = |taint: &Taint| self.tolerations.iter().any(|one| one.tolerates(taint) == Some(true));
        let taint = node.barring_taints().find(|taint| !tolerated(taint))?;
        self.tolerations.iter().find(|one| one.tolerates(taint).is_none()).map(|one| &one.operator)
    }
}

impl Rule {
    fn new(requirement: Requirement, on_name: bool) -> Self {
        let readable = on_name || requirement.values.iter().all(|value| is_label_value(value));
        Self { spelt: requirement.to_string(), requirement, on_name, readable, unknown_operator: None }
    }

    fn of_expression(expression: SelectorRequirement, on_name: bool) -> Self {
        let unknown_operator = expression.operator().non_empty().filter(|found| !OPERATORS.contains(found));
        Self {
            unknown_operator: unknown_operator.map(str::to_owned),
            ..Self::new(Requirement::of(expression), on_name)
        }
    }

    /// `None` with an unknown operator.
    fn matches(&self, node: &NodeFacts) -> Option<bool> {
        let found = if self.on_name { Some(node.name.as_str()) } else { node.label(&self.requirement.key) };
        self.unknown_operator.is_none().then(|| self.readable && self.requirement.matches(found))
    }
}

fn is_label_value(value: &str) -> bool {
    let marks = ['-', '_', '.'];
    value.len() <= MAX_LABEL_VALUE_LENGTH
        && value.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(&letter))
        && value.trim_matches(marks) == value
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use serde_json::json;

    fn reason(pod_spec: Value, taints: Value) -> Option<String> {
        let node =
            json!({"metadata": {"name": "n1", "labels": {"disk": "hdd", "rank": "7"}}, "spec": {"taints": taints}});
        Placement::of_daemon_set(PodSpec::of(&pod_spec))
            .exclusion(&NodeFacts::of(views::Node::of(&node)))
            .map(|exclusion| exclusion.sentence().en)
    }

    fn affinity(terms: Value) -> Value {
        json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}})
    }

    fn term(key: &str, operator: &str, value: &str) -> Value {
        json!({"matchExpressions": [{"key": key, "operator": operator, "values": [value]}]})
    }

    #[test]
    fn the_reason_names_the_term_that_the_node_misses() {
        let by_name = json!({"matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": ["n1"]}]});
        let cases = [
            (json!({"nodeName": "n2"}), Some("The template names node n2")),
            (json!({"nodeSelector": {"disk": "ssd", "rank": "7"}}), Some("Does not match the node selector disk=ssd")),
            (affinity(json!([term("rank", "Gt", "7"), term("disk", "In", "hdd")])), None),
            (
                affinity(json!([term("rank", "Gt", "7"), {}, by_name])),
                Some("Does not match the node affinity rank>7, nor metadata.name!=n1"),
            ),
            (affinity(json!([term("rank", "Gt", "-1")])), Some("Does not match the node affinity rank>-1")),
            (affinity(json!([{}])), Some("The required node affinity has no term that any node could match")),
        ];
        for (pod_spec, expected) in cases {
            assert_eq!(reason(pod_spec.clone(), json!([])).as_deref(), expected, "{pod_spec}");
        }
    }

    #[test]
    fn a_cordoned_node_gets_a_pod_and_one_without_a_network_only_with_the_host_network() {
        let taint = |key: &str| json!([{"key": format!("node.kubernetes.io/{key}"), "effect": "NoSchedule"}]);
        assert_eq!(reason(json!({}), taint("unschedulable")), None);
        assert!(reason(json!({}), taint("network-unavailable")).is_some());
        assert_eq!(reason(json!({"hostNetwork": true}), taint("network-unavailable")), None);
    }

    #[test]
    fn a_taint_that_evicts_is_named_before_one_that_only_blocks() {
        let taints = json!([{"key": "a", "effect": "NoSchedule"}, {"key": "gpu", "value": "1", "effect": "NoExecute"}]);
        assert_eq!(reason(json!({}), taints.clone()).unwrap(), "Has the untolerated taint gpu=1:NoExecute");
        let tolerant = json!({"tolerations": [{"key": "gpu", "value": "1"}]});
        assert_eq!(reason(tolerant, taints).unwrap(), "Has the untolerated taint a:NoSchedule");
    }

    #[test]
    fn gt_and_lt_compare_the_taints_value_with_the_tolerations_as_integers() {
        let cases = [
            ("1000", "Gt", "950", true),
            ("950", "Gt", "950", false),
            ("950", "Lt", "950", false),
            ("99", "Lt", "950", true),
            ("0", "Gt", "-1", true),
            ("0999", "Gt", "950", false),
            ("high", "Lt", "950", false),
        ];
        for (found, operator, bound, tolerated) in cases {
            let pod_spec = json!({"tolerations": [{"key": "sla", "operator": operator, "value": bound}]});
            let why = reason(pod_spec, json!([{"key": "sla", "value": found, "effect": "NoSchedule"}]));
            assert_eq!(why.is_none(), tolerated, "{found} {operator} {bound}");
        }
    }

    #[test]
    fn an_unknown_operator_leaves_open_only_what_depends_on_it() {
        let cannot_tell = Some(Exclusion::UnknownOperator("SemverGt".into()).sentence().en);
        let taint = |key: &str| json!({"key": key, "value": "1", "effect": "NoSchedule"});
        let unknown = json!({"key": "a", "operator": "SemverGt", "value": "1"});
        assert_eq!(reason(json!({"tolerations": [unknown]}), json!([taint("a")])), cannot_tell);
        assert_eq!(reason(json!({"tolerations": [unknown]}), json!([])), None);
        assert_eq!(reason(json!({"tolerations": [unknown, {"operator": "Exists"}]}), json!([taint("a")])), None);
        let other = reason(json!({"tolerations": [unknown]}), json!([taint("a"), taint("b")]));
        assert_eq!(other.unwrap(), "Has the untolerated taint b=1:NoSchedule");

        let unknown = term("rank", "SemverGt", "7");
        assert_eq!(reason(affinity(json!([term("disk", "In", "ssd"), unknown])), json!([])), cannot_tell);
        assert_eq!(reason(affinity(json!([unknown, term("disk", "In", "hdd")])), json!([])), None);
    }
}
