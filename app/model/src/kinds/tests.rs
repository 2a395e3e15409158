//! Each row function, on objects that the API's own types accept, so that a misspelt field cannot pass.

use k8s_openapi::api::{apps, autoscaling, batch, core};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;
use crate::kube::health::Health;
use crate::list::row::Cell;

const NOON: &str = "2026-03-01T12:00:00Z";

fn row<T: Serialize + DeserializeOwned>(resource: &str, object: Value) -> (Health, Vec<Cell>) {
    let typed: T = serde_json::from_value(object).unwrap();
    let summary = (kind(resource).table.unwrap().summarize)(&json!(typed));
    (summary.health, summary.cells)
}

fn template() -> Value {
    json!({"spec": {"containers": [{"name": "a", "image": "web:1"}, {"name": "b", "image": "proxy:2"}]}})
}

fn deployment(replicas: i64, paused: bool, status: Value) -> (Health, Vec<Cell>) {
    let spec = json!({"replicas": replicas, "paused": paused, "template": template()});
    row::<apps::v1::Deployment>("deployments.apps", json!({"spec": spec, "status": status}))
}

#[test]
fn every_kind_fills_each_of_its_columns_even_for_an_empty_object() {
    for (kind, table) in KINDS.iter().filter_map(|kind| Some((kind, kind.table?))) {
        assert_eq!((table.summarize)(&Value::Null).cells.len(), table.columns.len(), "{}", kind.resource);
    }
}

#[test]
fn edit_is_offered_for_every_kind_that_is_not_view_only() {
    for kind in KINDS {
        let offered = [kind.row_actions, kind.detail_actions].map(|actions| actions.contains(&Action::Edit));
        assert_eq!(offered, [kind.view_only.is_none(); 2], "{}", kind.resource);
    }
}

#[test]
fn an_unknown_resource_gets_the_generic_entry() {
    assert!(kind("widgets.example.test").table.is_none());
    assert_eq!(title("widgets.example.test").zh, "widgets.example.test");
    assert_eq!(title("daemonsets.apps").zh, "守护进程集");
}

#[test]
fn secrets_are_never_cached_from_whole_objects() {
    assert!(kind("secrets").table.is_none());
}

#[test]
fn a_deployment_whose_old_pods_are_all_ready_is_still_converging() {
    let status = json!({"replicas": 4, "readyReplicas": 3, "updatedReplicas": 1, "availableReplicas": 2});
    let (health, cells) = deployment(3, false, status.clone());
    let ready = Cell::Ratio(Health::Converging, 3, 3);
    assert_eq!(cells[..4], [ready, Cell::Number(1), Cell::Number(2), Cell::text("web:1, proxy:2")]);
    assert!(matches!(&cells[4], Cell::Words(words) if words.en == "1 of 3 pods updated"));
    assert_eq!(health, Health::Converging);
    assert!(matches!(&deployment(3, true, status).1[4], Cell::Words(words) if words.en == "Paused"));
}

#[test]
fn a_deployment_is_failing_past_its_deadline_and_idle_at_zero() {
    let late = json!({"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"});
    assert_eq!(deployment(1, false, json!({"readyReplicas": 1, "conditions": [late]})).0, Health::Failing);
    let (health, cells) = deployment(0, false, json!({}));
    assert_eq!((health, &cells[4]), (Health::Neutral, &Cell::Empty));
}

#[test]
fn a_stateful_set_links_to_its_service() {
    let spec = json!({"replicas": 2, "serviceName": "db", "template": template()});
    let status = json!({"observedGeneration": 1, "replicas": 2, "readyReplicas": 2, "updatedReplicas": 1});
    let (_, cells) = row::<apps::v1::StatefulSet>("statefulsets.apps", json!({"spec": spec, "status": status}));
    assert_eq!(cells[..3], [Cell::Ratio(Health::Healthy, 2, 2), Cell::Number(1), Cell::link("db", "services")]);
}

#[test]
fn a_replica_set_tells_its_revision() {
    let metadata = json!({"annotations": {"deployment.kubernetes.io/revision": "12"}});
    let object = json!({"metadata": metadata, "spec": {"replicas": 3}, "status": {"replicas": 2, "readyReplicas": 1}});
    let (_, cells) = row::<apps::v1::ReplicaSet>("replicasets.apps", object);
    assert_eq!(cells[..3], [Cell::Ratio(Health::Converging, 1, 3), Cell::Number(2), Cell::Number(12)]);
}

#[test]
fn a_failed_job_finished_when_it_failed() {
    let failed = json!({"type": "Failed", "status": "True", "lastTransitionTime": NOON});
    let object = json!({"spec": {"completions": 3}, "status": {"succeeded": 1, "failed": 7, "conditions": [failed]}});
    let (health, cells) = row::<batch::v1::Job>("jobs.batch", object);
    let (status, done) = (Cell::Status(Health::Failing, "Failed".into()), Cell::text("1/3"));
    assert_eq!((health, &cells[..4]), (Health::Failing, &[status, done, Cell::Number(7), Cell::time(NOON)][..]));
}

#[test]
fn a_cron_job_tells_its_schedule_and_its_last_run() {
    let spec = json!({"schedule": "0 3 * * *", "timeZone": "Asia/Shanghai", "suspend": true});
    let object = json!({"spec": spec, "status": {"active": [{}], "lastScheduleTime": NOON}});
    let (_, cells) = row::<batch::v1::CronJob>("cronjobs.batch", object);
    assert_eq!(cells[0], Cell::Status(Health::Neutral, "Suspended".into()));
    assert_eq!(cells[1..3], ["0 3 * * *", "Asia/Shanghai"].map(Cell::text));
    assert_eq!(cells[3..], [Cell::Number(1), Cell::time(NOON), Cell::Empty, Cell::Empty]);
}

#[test]
fn an_autoscaler_shows_each_metric_in_the_unit_of_its_target() {
    let cpu = json!({"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}});
    let queue = json!({"metric": {"name": "queue"}, "target": {"type": "Value", "value": "30"}});
    let measured = json!({"name": "cpu", "current": {"averageUtilization": 35, "averageValue": "70m"}});
    let object = json!({
        "spec": {
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
            "maxReplicas": 9,
            "metrics": [{"type": "Resource", "resource": cpu}, {"type": "External", "external": queue}],
        },
        "status": {
            "currentReplicas": 4,
            "currentMetrics": [{"type": "Resource", "resource": measured}],
            "conditions": [{"type": "ScalingActive", "status": "False", "reason": "FailedGetExternalMetric"}],
        },
    });
    let (_, cells) = row::<autoscaling::v2::HorizontalPodAutoscaler>("horizontalpodautoscalers.autoscaling", object);
    assert_eq!(cells[0], Cell::Status(Health::Warning, "FailedGetExternalMetric".into()));
    assert_eq!(cells[1..3], [Cell::object("apps", "Deployment", "", "web"), Cell::text("cpu: 35%/80%, queue: ?/30")]);
    assert_eq!(cells[3..], [1, 9, 4].map(Cell::Number));
}

#[test]
fn a_node_that_is_ready_but_cordoned_or_under_pressure_needs_attention() {
    let node = |ready: &str| {
        let object = json!({
            "metadata": {"labels": {"node-role.kubernetes.io/edge": "", "kubernetes.io/role": "edge", "disk": "ssd"}},
            "spec": {"unschedulable": true, "taints": [{"key": "gpu", "value": "a", "effect": "NoSchedule"}]},
            "status": {
                "conditions": [{"type": "Ready", "status": ready}, {"type": "DiskPressure", "status": "True"}],
                "addresses": [{"type": "Hostname", "address": "n"}, {"type": "InternalIP", "address": "10.0.0.1"}],
            },
        });
        row::<core::v1::Node>("nodes", object)
    };
    let (_, cells) = node("True");
    assert_eq!(cells[0], Cell::Status(Health::Warning, "Ready,SchedulingDisabled,DiskPressure".into()));
    assert_eq!(cells[1..4], ["edge", "gpu=a:NoSchedule", "10.0.0.1"].map(Cell::text));
    assert_eq!(node("Unknown").0, Health::Failing);
}

#[test]
fn a_terminating_namespace_is_not_healthy() {
    let health = |phase: &str| row::<core::v1::Namespace>("namespaces", json!({"status": {"phase": phase}})).0;
    assert_eq!((health("Active"), health("Terminating")), (Health::Healthy, Health::Converging));
}

#[test]
fn an_event_links_to_its_object() {
    let about = json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "namespace": "shop", "name": "agent"});
    let object = json!({"type": "Warning", "involvedObject": about, "series": {"count": 4}, "lastTimestamp": NOON});
    let (health, cells) = row::<core::v1::Event>("events", object);
    assert_eq!(
        (health, &cells[1]),
        (Health::Warning, &Cell::Object(Box::new(("DaemonSet.apps".into(), "shop/agent".into()))))
    );
    assert_eq!(cells[3..5], [Cell::Number(4), Cell::time(NOON)]);
}
