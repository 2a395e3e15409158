use serde_json::{Value, json};

use super::*;
use crate::base::resource::{ObjectRef, Target};
use crate::kube::measure::Measure;
use crate::kube::views::Metrics;
use crate::list::row::Cell;

fn target(cluster: &str, uid: &str) -> Target {
    Target {
        object: ObjectRef { cluster: cluster.into(), name: "web".into(), ..ObjectRef::default() },
        uid: uid.into(),
    }
}

fn used() -> Usage {
    Usage::of(Metrics::of(&json!({"usage": {"cpu": "1", "memory": "1Gi"}})))
}

#[test]
fn containers_are_summed_before_they_are_rounded() {
    let reading = Usage::of(Metrics::of(&json!({"containers": [
        {"name": "a", "usage": {"cpu": "1400000n", "memory": "1536Ki"}},
        {"name": "b", "usage": {"cpu": "400u", "memory": "1536Ki"}},
    ]})));
    assert_eq!(Measure::ALL.map(|measure| measure.show(measure.sum(reading.parts()))), ["2m", "3Mi"]);
    assert_eq!(Measure::Memory.show(12 * 1024 + 512), "12.5Gi");
}

#[test]
fn a_reply_without_quantities_is_no_measurement() {
    for reply in [json!({"containers": []}), json!({"usage": {"cpu": "much", "memory": "1"}}), json!("odd")] {
        assert_eq!(Usage::of(Metrics::of(&reply)), Usage::Unmeasured, "{reply}");
    }
}

#[test]
fn a_node_is_measured_against_what_it_can_allocate() {
    let shares = |allocatable: Value| {
        let section = section("nodes", &json!({"status": {"allocatable": allocatable}}), used().parts()).unwrap();
        section.rows.iter().map(|row| row[1].clone()).collect::<Vec<_>>()
    };
    assert_eq!(shares(json!({"cpu": "3920m", "memory": "8388608Ki"})), [Cell::Percent(25), Cell::Percent(12)]);
    assert_eq!(shares(json!({"cpu": "0"})), [Cell::Empty, Cell::Empty]);
}

#[test]
fn only_new_objects_and_old_readings_are_asked_for() {
    let (mut cache, wanted) = (UsageCache::default(), [target("prod", "1"), target("prod", "2")]);
    cache.note(wanted[..1].to_vec(), vec![used()], 0.0);
    assert_eq!(cache.due(&wanted, 1000.0), wanted[1..]);
    assert_eq!(cache.due(&wanted, 30_000.0), wanted);
}

#[test]
fn a_cluster_without_metrics_is_left_alone_while_its_rows_change() {
    let (mut cache, wanted) = (UsageCache::default(), [target("prod", "2"), target("test", "3")]);
    cache.note(vec![target("prod", "1")], vec![Usage::NotServed], 0.0);
    assert_eq!(cache.due(&wanted, 1000.0), wanted[1..]);
    assert_eq!(cache.due(&wanted, 30_000.0), wanted);
}

#[test]
fn a_failure_empties_the_columns_and_a_refusal_takes_them_away() {
    let (mut cache, web) = (UsageCache::default(), target("prod", "1"));
    let steps = [(None, false), (Some(used()), true), (None, true), (Some(Usage::Forbidden), false)];
    for (reading, available) in steps {
        cache.note(vec![web.clone()], reading.iter().cloned().collect(), 0.0);
        assert_eq!((cache.reading(&web), cache.available()), (Some(&reading.unwrap_or(Usage::Failed)), available));
    }
}
