use std::collections::BTreeSet;

use fastrand::Rng;
use kubridge_backend::Call;
use kubridge_backend::features::rollouts;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::problems::facts::PodFacts;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::coverage::forecast::scheduling_constraints;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::placement::{NodeFacts, Placement};
use kubridge_model::kube::views;
use kubridge_model::kube::views::{Pod, PodSpec};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::{create, manifest, until};

const NODES: usize = 14;
const CASES: usize = 80;
/// A label that keeps this test's DaemonSets on its own nodes, and a taint that keeps other tests' pods off them.
const FENCE: &str = "example.test/rollouts";
const KEYS: [&str; 3] = ["zone", "rank", "example.test/gpu"];
const VALUES: [&str; 5] = ["a", "b", "3", "10", ""];
const EFFECTS: [&str; 3] = ["NoSchedule", "NoExecute", "PreferNoSchedule"];
/// The node controller turns each of these into a taint.
const CONDITIONS: [&str; 4] = ["NetworkUnavailable", "MemoryPressure", "DiskPressure", "PIDPressure"];

fn one<'a>(rng: &mut Rng, of: &[&'a str]) -> &'a str {
    of[rng.usize(..of.len())]
}

fn some(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> Value) -> Vec<Value> {
    (0..rng.usize(..=most)).map(|_| make(rng)).collect()
}

/// The first nodes have a bad condition each, and the one after them is cordoned.
fn random_node(rng: &mut Rng, fence: &str, index: usize) -> Value {
    let (mut labels, mut taints) = (json!({FENCE: fence}), vec![json!({"key": FENCE, "effect": "NoSchedule"})]);
    for key in KEYS {
        if rng.u8(..4) > 0 {
            labels[key] = json!(one(rng, &VALUES));
        }
        if index > CONDITIONS.len() && rng.u8(..3) == 0 {
            taints.push(json!({"key": key, "value": one(rng, &VALUES[..2]), "effect": one(rng, &EFFECTS)}));
        }
    }
    let conditions =
        CONDITIONS.get(index).into_iter().chain(&["Ready"]).map(|name| json!({"type": name, "status": "True"}));
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("{fence}-{index}"), "labels": labels},
        "spec": {"taints": taints, "unschedulable": index == CONDITIONS.len()},
        "status": {"conditions": conditions.collect::<Vec<_>>()},
    })
}

fn random_expression(rng: &mut Rng) -> Value {
    let operator = one(rng, &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
    let values = match operator {
        "In" | "NotIn" => vec![one(rng, &VALUES), one(rng, &VALUES)],
        "Gt" | "Lt" => vec![one(rng, &["3", "5", "10", "a"])],
        _ => Vec::new(),
    };
    json!({"key": one(rng, &KEYS), "operator": operator, "values": values})
}

fn random_toleration(rng: &mut Rng) -> Value {
    let effect = one(rng, &["", "NoSchedule", "NoExecute"]);
    match rng.u8(..6) {
        0 => json!({"operator": "Exists", "effect": effect}),
        1 | 2 => json!({"key": one(rng, &KEYS), "operator": "Exists", "effect": effect}),
        _ => {
            json!({"key": one(rng, &KEYS), "operator": one(rng, &["", "Equal"]), "value": one(rng, &VALUES[..2]), "effect": effect})
        }
    }
}

fn add_random_demands(spec: &mut Value, rng: &mut Rng, fence: &str) {
    let node = |rng: &mut Rng| format!("{fence}-{}", rng.usize(..NODES));
    let field =
        |rng: &mut Rng| json!({"key": "metadata.name", "operator": one(rng, &["In", "NotIn"]), "values": [node(rng)]});
    let term = |rng: &mut Rng| {
        let fields = usize::from(rng.bool());
        json!({"matchExpressions": some(rng, 2, random_expression), "matchFields": some(rng, fields, field)})
    };
    let (terms, mut tolerations) = (some(rng, 3, term), some(rng, 4, random_toleration));
    tolerations.push(json!({"key": FENCE, "operator": "Exists"}));
    spec["tolerations"] = json!(tolerations);
    spec["hostNetwork"] = json!(rng.bool());
    spec["nodeSelector"] = json!({FENCE: fence});
    if rng.u8(..5) == 0 {
        spec["nodeSelector"][one(rng, &KEYS)] = json!(one(rng, &VALUES));
    }
    if !terms.is_empty() {
        spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"] =
            json!(terms);
    }
    if rng.u8(..12) == 0 {
        spec["nodeName"] = json!(node(rng));
    }
}

async fn list(sandbox: &Sandbox, collection: &ObjectRef, labels: &str) -> Vec<Value> {
    let call = Call::new(Verb::List, collection).parameter("labelSelector", labels);
    sandbox.admin.send(call).await.unwrap().body.items("items").to_vec()
}

#[tokio::test]
async fn coverage_is_the_controllers_over_random_selectors_affinities_and_taints() {
    let (mut sandbox, mut rng) = (Sandbox::new().await, Rng::with_seed(11));
    let (fence, all_nodes) = (sandbox.namespace.clone(), sandbox.admin.collection("nodes", None));
    for index in 0..NODES {
        sandbox.leftovers.push(format!("node/{fence}-{index}"));
        create(&sandbox.admin, &all_nodes, &random_node(&mut rng, &fence, index)).await;
    }
    let nodes = until("the node controller's taints", async || {
        let nodes: Vec<_> = list(&sandbox, &all_nodes, &format!("{FENCE}={fence}"))
            .await
            .iter()
            .map(|node| NodeFacts::of(views::Node::of(node)))
            .collect();
        let own = nodes
            .iter()
            .flat_map(|node| &node.taints)
            .filter_map(|taint| taint.key.strip_prefix("node.kubernetes.io/"));
        let own: Vec<_> = own.collect();
        (own.len() == CONDITIONS.len() + 1 && !own.contains(&"not-ready")).then(|| nodes.clone())
    })
    .await;

    let mut places = Vec::new();
    for case in 0..CASES {
        let name = format!("case-{case}");
        let mut daemon_set = manifest(WorkloadKind::DaemonSet, &name);
        add_random_demands(&mut daemon_set["spec"]["template"]["spec"], &mut rng, &fence);
        places.push(sandbox.object("daemonsets.apps", &name));
        create(&sandbox.admin, &places[case], &daemon_set).await;
    }

    let (mut reasons, mut counts) = (BTreeSet::new(), BTreeSet::new());
    for place in places {
        let daemon_set = until("the DaemonSet controller", async || {
            let found = sandbox.admin.get(&place).await.unwrap();
            let placed = found.at("status.currentNumberScheduled") == found.at("status.desiredNumberScheduled");
            (found.integer("status.observedGeneration") == 1 && placed).then_some(found)
        })
        .await;
        let spec = daemon_set.at("spec.template.spec");
        let forecast = rollouts::forecast(&sandbox.admin, &scheduling_constraints(PodSpec::of(spec))).await.unwrap();
        assert_eq!(forecast.desired as i64, daemon_set.integer("status.desiredNumberScheduled"), "{spec}");

        let pods = list(&sandbox, &place.sibling("pods", ""), &format!("app={}", place.name)).await;
        let node_of = |pod| {
            PodFacts::of(Pod::of(pod), &mut Default::default())
                .intended_node
                .as_deref()
                .unwrap_or(pod.string("spec.nodeName"))
                .to_owned()
        };
        let ours = nodes
            .iter()
            .filter(|node| Placement::of_daemon_set(PodSpec::of(spec)).exclusion(node).is_none())
            .map(|node| node.name.clone());
        assert_eq!(ours.collect::<BTreeSet<_>>(), pods.iter().map(node_of).collect(), "{spec}");
        counts.insert(forecast.desired);
        let exclusions = nodes.iter().filter_map(|node| Placement::of_daemon_set(PodSpec::of(spec)).exclusion(node));
        reasons.extend(exclusions.map(|why| format!("{why:?}").split(['(', ' ']).next().unwrap().to_owned()));
    }
    assert_eq!(reasons.into_iter().collect::<Vec<_>>(), ["Affinity", "NodeName", "Selector", "Taint"]);
    assert!(counts.len() >= NODES / 2, "the cases are too alike: {counts:?}");
}
