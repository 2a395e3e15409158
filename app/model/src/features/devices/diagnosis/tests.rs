//! What a diagnosis may cost. What it finds is held against the scheduler in `tests/devices`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::cache::interner::Interner;
use crate::cache::row::{CachedRow, Facts};
use crate::cache::snapshot::Rows;
use crate::features::devices::budget::Budget;
use crate::features::devices::claim::Demand;
use crate::features::devices::facts::DeviceFacts;
use crate::features::devices::matching::Matcher;
use crate::features::devices::rows::DeviceRows;
use crate::features::devices::selectors::SelectorCache;
use crate::features::devices::snapshot::DeviceSnapshot;
use crate::kube::dra::{CLASSES, SLICES, TAINT_RULES};
use crate::kube::placement::NodeFacts;
use crate::kube::resources::NODES;
use crate::kube::views::{Node, Object, ResourceClaim};

fn rows(resource: &str, objects: impl IntoIterator<Item = Value>) -> Result<Rows, Error> {
    let row = |object| {
        let facts = if resource == NODES {
            Facts::new(NodeFacts::of(Node::of(&object)))
        } else {
            Facts::some(DeviceFacts::of(resource, &object))
        };
        Arc::new(CachedRow::new(resource, Object::of(&object), Default::default(), facts, &mut Interner::default()))
    };
    Ok(objects.into_iter().map(row).collect())
}

/// Eight devices on each node, and the class `any`.
fn device_rows(nodes: std::ops::Range<usize>) -> DeviceRows {
    let devices: Value = (0..8).map(|index| json!({"name": format!("gpu-{index}")})).collect();
    let slice = |node| {
        let name = format!("node-{node}");
        let spec = json!({"driver": "d.test", "nodeName": name, "pool": {"name": name, "resourceSliceCount": 1}, "devices": devices});
        json!({"metadata": {"name": name, "uid": name}, "spec": spec})
    };
    DeviceRows {
        slices: rows(SLICES, nodes.clone().map(slice)),
        classes: rows(CLASSES, [json!({"metadata": {"name": "any"}})]),
        rules: Ok(Rows::default()),
        nodes: rows(NODES, nodes.map(|node| json!({"metadata": {"name": format!("node-{node}")}}))),
        claims: Vec::new(),
        unseen_claims: None,
    }
}

fn snapshot_of(rows: &DeviceRows, cache: &Arc<SelectorCache>) -> DeviceSnapshot {
    rows.snapshot(cache.clone(), &(Arc::new(|| Duration::ZERO) as _))
}

fn snapshot(nodes: usize) -> DeviceSnapshot {
    snapshot_of(&device_rows(0..nodes), &Arc::default())
}

/// One request for each selector.
fn claim(selectors: impl IntoIterator<Item = String>) -> Value {
    let request = |(index, expression)| {
        let selectors = json!([{"cel": {"expression": expression}}]);
        json!({"name": format!("r{index}"), "exactly": {"deviceClassName": "any", "selectors": selectors}})
    };
    json!({"spec": {"devices": {"requests": selectors.into_iter().enumerate().map(request).collect::<Value>()}}})
}

/// Eight different selectors that are true after 10^`depth` turns.
fn loops(depth: usize) -> impl Iterator<Item = String> {
    (0..8).map(move |n| format!("{}a >= -{n}{}", "[0,1,2,3,4,5,6,7,8,9].all(a, ".repeat(depth), ")".repeat(depth)))
}

/// The causes, and the steps that were spent.
fn diagnose(claim: &Value, snapshot: &DeviceSnapshot, steps: usize) -> (Vec<Cause>, usize) {
    within(claim, snapshot, Budget::of_steps(steps))
}

fn within(claim: &Value, snapshot: &DeviceSnapshot, budget: Budget) -> (Vec<Cause>, usize) {
    let matcher = Matcher { snapshot, budget };
    let reasons = of_devices(&Demand::of(ResourceClaim::of(claim).spec().devices()), None, &matcher);
    (reasons.iter().map(|reason| reason.cause).collect(), matcher.budget.spent())
}

#[test]
fn eight_costly_requests_over_800_devices_share_one_budget() {
    let (causes, spent) = diagnose(&claim(loops(4)), &snapshot(100), 50_000);
    assert_eq!(causes, [Cause::NotEvaluated; 8]);
    assert!(spent < 51_000, "{spent}");
}

#[test]
fn selectors_that_each_fit_the_budget_do_not_fit_it_together() {
    let (causes, one) = diagnose(&claim(loops(2).take(1)), &snapshot(1), usize::MAX);
    assert_eq!(causes, [Cause::Enough]);
    assert_eq!(diagnose(&claim(loops(2)), &snapshot(1), 10 * one).0, [Cause::Enough]);
    assert_eq!(diagnose(&claim(loops(2)), &snapshot(1), 9 * one / 2).0, [Cause::NotEvaluated; 5]);
}

#[test]
fn a_costly_selector_leaves_room_for_the_next() {
    let claim = claim(loops(9).take(1).chain(["device.driver == 'other.test'".to_owned()]));
    assert_eq!(diagnose(&claim, &snapshot(1), 20_000).0, [Cause::NotEvaluated, Cause::NoMatch]);
}

#[test]
fn a_selector_is_evaluated_once_for_each_version_of_a_slice() {
    let (claim, cache) = (claim(loops(2).take(1)), Arc::default());
    let [first, again, one_new] =
        [0..50, 0..50, 1..51].map(|nodes| diagnose(&claim, &snapshot_of(&device_rows(nodes), &cache), usize::MAX).1);
    assert!(100 * again < first && 2 * again < one_new && 20 * one_new < first, "{first} {again} {one_new}");
}

#[test]
fn a_selector_that_ran_out_is_tried_again_only_with_far_more_steps() {
    let (claim, snapshot) = (claim(loops(3).take(1)), snapshot(1));
    let [first, again, richer] = [5000, 5000, 500_000].map(|steps| diagnose(&claim, &snapshot, steps));
    assert_eq!([first.0, again.0, richer.0], [[Cause::NotEvaluated], [Cause::NotEvaluated], [Cause::Enough]]);
    assert!(first.1 > 2000 && again.1 < 10, "{} {}", first.1, again.1);
}

#[test]
fn a_search_through_too_many_alternatives_ends_without_a_verdict() {
    let alternative = |index| json!({"name": format!("a{index}"), "deviceClassName": "any", "count": 2});
    let claim = |count, constraints: Value| {
        let request =
            |index| json!({"name": format!("r{index}"), "firstAvailable": (0..8).map(alternative).collect::<Value>()});
        json!({"spec": {"devices": {"requests": (0..count).map(request).collect::<Value>(), "constraints": constraints}}})
    };
    assert_eq!(diagnose(&claim(4, json!([])), &snapshot(100), 50_000).0, [Cause::Enough]);
    assert_eq!(diagnose(&claim(8, json!([])), &snapshot(100), 500_000).0, [Cause::NotTogether]);
    let (causes, spent) =
        diagnose(&claim(4, json!([{"requests": ["r3"], "matchAttribute": "d.test/none"}])), &snapshot(100), 50_000);
    assert_eq!(causes, [Cause::Undecided]);
    assert!(spent < 51_000, "{spent}");
}

#[test]
fn a_diagnosis_that_nobody_waits_for_stops_at_once() {
    let (_, spent) = within(&claim(loops(4)), &snapshot(100), Budget::new(1_000_000, Arc::new(|| Duration::MAX)));
    assert!(spent < 1000, "{spent}");
}

#[test]
fn a_selector_ends_when_it_is_cancelled_and_is_whole_for_the_next_viewer_however_slow_the_machine() {
    let (claim, snapshot, looks) = (claim(loops(3).take(1)), snapshot(1), AtomicUsize::new(0));
    let stopwatch = move || if looks.fetch_add(1, Ordering::Relaxed) < 1000 { Duration::ZERO } else { Duration::MAX };
    assert_eq!(within(&claim, &snapshot, Budget::new(500_000, Arc::new(stopwatch))).0, [Cause::NotEvaluated]);
    let looks = AtomicUsize::new(0);
    let slow = move || Duration::from_secs(3600 * looks.fetch_add(1, Ordering::Relaxed) as u64);
    assert_eq!(within(&claim, &snapshot, Budget::new(500_000, Arc::new(slow))).0, [Cause::Enough]);
}

#[test]
fn a_rule_that_may_select_a_device_or_cannot_be_read_leaves_the_claim_open() {
    let causes = |rules| {
        let snapshot = snapshot_of(&DeviceRows { rules, ..device_rows(0..1) }, &Arc::default());
        diagnose(&claim(["true".to_owned()]), &snapshot, 50_000).0
    };
    let rule = |selector: Value| {
        rows(TAINT_RULES, [json!({"spec": {"deviceSelector": selector, "taint": {"effect": "NoSchedule"}}})])
    };
    assert_eq!(causes(rule(json!({}))), [Cause::TooFew]);
    assert_eq!(causes(rule(json!({"driver": "other.test"}))), [Cause::Enough]);
    assert_eq!(causes(rule(Value::Null)), [Cause::Undecided]);
    assert_eq!(causes(rule(json!({"selectors": [{"cel": {"expression": "url('a') == 1"}}]}))), [Cause::Undecided]);
    assert_eq!(causes(Err(Error::internal("rules"))), [Cause::NotRead]);
}

#[test]
fn without_the_nodes_a_shortage_is_certain_and_plenty_is_not() {
    let snapshot =
        snapshot_of(&DeviceRows { nodes: Err(Error::internal("nodes")), ..device_rows(0..2) }, &Arc::default());
    let causes = [8, 9].map(|count| diagnose(&claim(vec!["true".to_owned(); count]), &snapshot, 50_000).0);
    assert_eq!(causes, [[Cause::NotRead], [Cause::NotTogether]]);
}
