//! What the preview says of room and budgets is what then happens.

use kubridge_backend::features::nodes::preview_drain;
use kubridge_model::features::nodes::drain::{Drain, EvictionOutcome, PodForecast};
use kubridge_model::operations::{ItemState, OperationDetail, OperationState};
use serde_json::json;

use crate::control_plane::ControlPlane;
use crate::drains::{apply, ended, owned_by, sandbox, start, target, when};
use crate::manifests::*;

fn told(forecasts: &[PodForecast], outcome: EvictionOutcome) -> Vec<&str> {
    forecasts.iter().filter(|one| one.outcomes.contains(&outcome)).map(|one| one.why.en.as_str()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_pod_takes_its_room_from_the_next_and_the_scheduler_agrees() {
    let plane = ControlPlane::current(&[]);
    let sandbox = sandbox(&plane).await;
    let web = two(with_container(json!({"resources": {"requests": {"cpu": "2"}}})));
    let pinned =
        merged(pod("pinned", json!({}), json!({"nodeName": "old"})), owned_by("example.test/v1", "Widget", "one"));
    apply(&sandbox, &[node("old", json!({})), web, pinned]);
    sandbox.run("wait deployment/web --for=jsonpath={.status.replicas}=2 --timeout=60s");
    sandbox.run("wait pods -l app=web --for=condition=PodScheduled --timeout=60s");
    apply(&sandbox, &[node("new", json!({"status": {"allocatable": {"cpu": "3"}}}))]);
    sandbox.feed_allowing_refusals("taint node new node.kubernetes.io/not-ready-", "");

    let nodes = vec![target(&sandbox, "old")];
    let forecasts = preview_drain(&sandbox.admin, &nodes).await.unwrap();
    let ([back], [one, other]) =
        (&told(&forecasts, EvictionOutcome::ComesBack)[..], &told(&forecasts, EvictionOutcome::NoRoom)[..])
    else {
        panic!("{forecasts:#?}")
    };
    assert!(back.ends_with("replaces it. There is room on new."), "{back}");
    assert!(one.ends_with("It sets nodeName, so it returns to this node."), "{one}");
    assert!(other.ends_with("The most that is free is 1, on new."), "{other}");

    let id = start(&sandbox, Drain { nodes, losses: Vec::new(), timeout_seconds: 60 }).await;
    assert!(ended(&sandbox, &id).await.operation.has_succeeded());
    sandbox.run("wait deployment/web --for=jsonpath={.status.replicas}=2 --timeout=60s");
    sandbox.run("wait pods --all --for=jsonpath={.status.conditions[0].type}=PodScheduled --timeout=60s");
    assert_eq!(sandbox.run("get pods -o jsonpath={..nodeName}"), "new");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_room_is_promised_to_a_pod_that_claims_devices() {
    let plane = ControlPlane::current(&[]);
    let sandbox = sandbox(&plane).await;
    let claim = object("resource.k8s.io/v1", "ResourceClaim", "gpu", json!({"spec": {}}));
    let claiming = json!({"resourceClaims": [{"name": "gpu", "resourceClaimName": "gpu"}]});
    let class = json!({"deviceclass.resource.kubernetes.io/gpu": "1"});
    let by_class = pod("by-class", json!({"resources": {"limits": class}}), json!({}));
    let pods = [by_class, pod("claiming", json!({}), claiming), pod("plain", json!({}), json!({}))]
        .map(|pod| merged(pod, owned_by("example.test/v1", "Widget", "one")));
    let old = node("old", json!({"status": {"capacity": class, "allocatable": class}}));
    apply(&sandbox, &[&[old, claim], &pods[..]].concat());
    sandbox.run("wait pods --all --for=condition=PodScheduled --timeout=60s");
    apply(&sandbox, &[node("new", json!({}))]);
    sandbox.feed_allowing_refusals("taint node new node.kubernetes.io/not-ready-", "");

    let forecasts = preview_drain(&sandbox.admin, &[target(&sandbox, "old")]).await.unwrap();
    let ([by_class, claiming], [plain]) =
        (&told(&forecasts, EvictionOutcome::RoomUnknown)[..], &told(&forecasts, EvictionOutcome::ComesBack)[..])
    else {
        panic!("{forecasts:#?}")
    };
    assert!(by_class.ends_with("Whether another node has room is not known."), "{by_class}");
    assert!(claiming.ends_with("Whether another node has room is not known."), "{claiming}");
    assert!(plain.ends_with("There is room on new."), "{plain}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_budget_is_named_and_waited_out_up_to_the_timeout_and_nodes_go_in_turn() {
    let plane = ControlPlane::current(&[]);
    let sandbox = sandbox(&plane).await;
    let budget = |least: i64| {
        let spec = json!({"minAvailable": least, "selector": {"matchLabels": {"app": "web"}}});
        object("policy/v1", "PodDisruptionBudget", "keep", json!({"spec": spec}))
    };
    let placed = |name: &str, node: &str| {
        merged(pod(name, json!({}), json!({"nodeName": node})), owned_by("example.test/v1", "Widget", "one"))
    };
    apply(&sandbox, &[node("a", json!({})), node("b", json!({})), placed("web", "a"), placed("later", "b")]);
    let ready = json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
    sandbox.run(&format!("patch pod web --subresource=status -p {ready}"));
    apply(&sandbox, &[budget(1)]);
    sandbox.run("wait pdb/keep --for=jsonpath={.status.currentHealthy}=1 --timeout=60s");
    let nodes = ["a", "b"].map(|name| target(&sandbox, name)).to_vec();
    let forecasts = preview_drain(&sandbox.admin, &nodes).await.unwrap();
    assert!(
        matches!(told(&forecasts, EvictionOutcome::Budget)[..], [why] if why.contains("budget keep needs 1 healthy, and has 1.")),
        "{forecasts:#?}"
    );

    let drain = |timeout_seconds| Drain { nodes: nodes.clone(), losses: Vec::new(), timeout_seconds };
    let late = ended(&sandbox, &start(&sandbox, drain(1)).await).await;
    let states: Vec<_> = late.items.iter().map(|item| (item.target.object.name.as_str(), item.state)).collect();
    assert_eq!(states, [("a", ItemState::Failed), ("web", ItemState::Failed), ("b", ItemState::NotSent)]);
    assert_eq!(late.operation.state, OperationState::Stopped);
    assert!(late.operation.note.unwrap().en.ends_with("/web after 1 s."));
    assert_eq!(sandbox.run("get nodes -o jsonpath={..unschedulable}"), "true true");

    let held = async || {
        let id = start(&sandbox, drain(120)).await;
        let notes =
            |detail: &OperationDetail| detail.items.iter().filter_map(|item| item.note.clone()).collect::<Vec<_>>();
        when(&sandbox, &id, |detail| notes(detail).iter().any(|note| note.en.contains("budget keep"))).await;
        id
    };
    let id = held().await;
    sandbox.run("uncordon a");
    assert_eq!(ended(&sandbox, &id).await.operation.note.unwrap().en, "Node a was uncordoned meanwhile.");

    let id = held().await;
    assert_eq!(sandbox.run("get pods -o name"), "pod/later\npod/web\n");
    apply(&sandbox, &[budget(0)]);
    assert!(ended(&sandbox, &id).await.operation.has_succeeded());
    assert_eq!(sandbox.run("get pods -o name"), "");
}
