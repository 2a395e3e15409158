//! What a diagnosis may cost. What it finds is held against the scheduler in `tests/devices`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::features::devices::slice::Slice;
use crate::kube::views::ResourceSlice;

/// Eight devices on each node, and the class `any`.
fn snapshot(nodes: usize) -> DeviceSnapshot {
    let devices: Value = (0..8).map(|index| json!({"name": format!("gpu-{index}")})).collect();
    let slice = |node| {
        let name = format!("node-{node}");
        let spec = json!({"driver": "d.test", "nodeName": name, "pool": {"name": name}, "devices": devices});
        Arc::new(Slice::of(ResourceSlice::of(
            &json!({"metadata": {"name": name, "uid": name, "resourceVersion": name}, "spec": spec}),
        )))
    };
    DeviceSnapshot {
        slices: Ok((0..nodes).map(slice).collect()),
        classes: Ok(BTreeMap::from([("any".to_owned(), Vec::new())])),
        unseen_claims: None,
        holders: HashMap::new(),
    }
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
    let mut cache = SelectorCache::new(Budget::of_steps(steps));
    let reasons = of_devices(ResourceClaim::of(claim), snapshot, &mut cache);
    (reasons.iter().map(|reason| reason.cause).collect(), cache.budget.spent())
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
fn a_search_through_too_many_alternatives_ends_without_a_verdict() {
    let alternatives: Value =
        (0..8).map(|index| json!({"name": format!("a{index}"), "deviceClassName": "any", "count": 2})).collect();
    let claim = |count| {
        let request = |index| json!({"name": format!("r{index}"), "firstAvailable": alternatives});
        json!({"spec": {"devices": {"requests": (0..count).map(request).collect::<Value>()}}})
    };
    assert_eq!(diagnose(&claim(4), &snapshot(100), 50_000).0, [Cause::Enough]);
    let (causes, spent) = diagnose(&claim(8), &snapshot(100), 50_000);
    assert_eq!(causes, [Cause::NotEvaluated]);
    assert!(spent < 51_000, "{spent}");
}

#[test]
fn a_diagnosis_that_nobody_waits_for_stops_at_once() {
    let mut cache = SelectorCache::new(Budget::new(1_000_000, Duration::from_secs(3600), Arc::new(|| Duration::MAX)));
    of_devices(ResourceClaim::of(&claim(loops(4))), &snapshot(100), &mut cache);
    assert!(cache.budget.spent() < 1000, "{}", cache.budget.spent());
}

#[test]
fn a_running_selector_ends_when_it_is_cancelled() {
    let looks = AtomicUsize::new(0);
    let stopwatch = move || if looks.fetch_add(1, Ordering::Relaxed) < 10_000 { Duration::ZERO } else { Duration::MAX };
    let mut cache = SelectorCache::new(Budget::new(usize::MAX, Duration::from_secs(3600), Arc::new(stopwatch)));
    let reasons = of_devices(ResourceClaim::of(&claim(loops(12).take(1))), &snapshot(1), &mut cache);
    assert_eq!(reasons[0].cause, Cause::NotEvaluated);
}
