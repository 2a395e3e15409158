use serde_json::{Value, json};

use super::*;
use crate::features::rollouts::facts::PodFacts;
use crate::features::rollouts::samples::{
    controller_revision, crash, event, place, pod, replica_set, unready, workload,
};
use crate::kube::views;
use crate::kube::views::RollingWorkload;

/// The workload has revisions 1 and 2, and 2 is current.
fn explain(kind: WorkloadKind, object: &Value, pods: &[RolloutPod], events: &[EventFacts]) -> Vec<Obstacle> {
    let make = if kind == WorkloadKind::Deployment { replica_set } else { controller_revision };
    let (place, revisions) = (place(), [make(1, "box:1"), make(2, "box:2")]);
    let mut snapshot = RolloutSnapshot::new(kind, &place, RollingWorkload::of(object))
        .with_revisions(Some(&revisions))
        .with_pods(Some(pods));
    (snapshot.events, snapshot.warnings) = (Some(events.iter().collect()), events.iter().collect());
    obstacles(&snapshot, &Status::of(kind, RollingWorkload::of(object)), &pod_failures(&snapshot))
}

fn sentences(obstacles: &[Obstacle]) -> Vec<&str> {
    obstacles.iter().map(|obstacle| obstacle.sentence.en.as_str()).collect()
}

#[test]
fn a_rollout_that_is_merely_under_way_has_no_obstacle() {
    let pods = [pod("a", "set-1", 1), unready(pod("b", "set-2", 2), None)];
    assert_eq!(explain(WorkloadKind::Deployment, &workload("box:2"), &pods, &[]), []);
}

#[test]
fn pods_that_fail_alike_make_one_sentence_with_links_to_a_pod_and_its_logs() {
    let pods = ["a", "b", "c"].map(|name| unready(pod(name, "set-2", 2), crash()));
    let found = explain(WorkloadKind::Deployment, &workload("box:2"), &pods, &[]);
    assert_eq!(sentences(&found), ["Container app keeps exiting with code 3."]);
    let links: Vec<_> = found[0].evidence.iter().map(|link| (link.label.en.as_str(), link.path.as_str())).collect();
    let logs = ("Its logs", "/resources/pods/c/shop/a/logs?container=app");
    assert_eq!(links, [("Pod a, and 2 more", "/resources/pods/c/shop/a"), logs]);
}

#[test]
fn a_pod_that_waits_for_a_device_leads_to_its_claim() {
    let last_link = |message: &str| {
        let object = json!({
            "spec": {"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "one"}]},
            "status": {
                "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}],
                "resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "a-gpu-x"}],
            },
        });
        let pods = [RolloutPod { state: PodFacts::of(views::Pod::of(&object)), ..pod("a", "set-2", 2) }];
        explain(WorkloadKind::Deployment, &workload("box:2"), &pods, &[]).remove(0).evidence.pop().unwrap().path
    };
    assert_eq!(last_link("3 cannot allocate all claims"), "/resources/resourceclaims.resource.k8s.io/c/shop/a-gpu-x");
    assert_eq!(last_link("3 Insufficient cpu"), "/resources/pods/c/shop/a");
}

#[test]
fn a_container_killed_by_its_liveness_probe_is_not_called_a_crash() {
    let probe = [EventFacts { about: "a@2".into(), ..event("Unhealthy", "Liveness probe failed: refused", 1, 1) }];
    let blamed = |exit_code| {
        let pods = [unready(pod("a", "set-2", 2), Some(FailureCause::Crash { container: "app".into(), exit_code }))];
        explain(WorkloadKind::Deployment, &workload("box:2"), &pods, &probe).remove(0).sentence.en
    };
    assert!(blamed(137).starts_with("The liveness probe is failing"));
    assert!(blamed(3).ends_with("with code 3."));
}

#[test]
fn a_startup_probe_that_has_passed_since_is_not_blamed() {
    let failed = |probe, second| EventFacts { about: "a@2".into(), ..event("Unhealthy", probe, second, 1) };
    let events = [failed("Readiness probe failed", 90), failed("Startup probe failed", 10)];
    let found = explain(WorkloadKind::Deployment, &workload("box:2"), &[unready(pod("a", "set-2", 2), None)], &events);
    assert_eq!(sentences(&found), ["The readiness probe is failing."]);
}

#[test]
fn a_quota_is_named_and_linked_and_the_deadline_follows_its_cause() {
    let mut object = workload("box:2");
    object["status"]["conditions"] = json!([
        {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"},
        {"type": "ReplicaFailure", "status": "True", "message": "pods \"a\" is forbidden: exceeded quota: small, requested: pods=1"},
    ]);
    let found = explain(WorkloadKind::Deployment, &object, &[], &[]);
    assert_eq!(found[0].sentence.en, "The quota small does not admit the new pods.");
    assert_eq!(found[0].evidence[0].path, "/resources/resourcequotas/c/shop/small");
    assert!(found[1].sentence.en.contains("within its deadline"));
}

#[test]
fn a_refusal_is_forgotten_once_a_pod_has_been_created() {
    let mut object = workload("box:2");
    object["status"]["currentNumberScheduled"] = json!(1);
    let events =
        [event("FailedCreate", "violates PodSecurity", 5, 1), event("SuccessfulCreate", "Created pod: a", 6, 2)];
    let refused = explain(WorkloadKind::DaemonSet, &object, &[], &events[..1]);
    assert_eq!(sentences(&refused), ["The cluster refuses to admit the new pods."]);
    assert_eq!(explain(WorkloadKind::DaemonSet, &object, &[], &events), []);
}

#[test]
fn a_pause_on_delete_and_a_partition_are_told_as_warnings() {
    let cases = [
        (WorkloadKind::Deployment, "paused", json!(true), "The Deployment is paused."),
        (WorkloadKind::DaemonSet, "updateStrategy", json!({"type": "OnDelete"}), "The strategy is OnDelete"),
        (WorkloadKind::StatefulSet, "updateStrategy", json!({"rollingUpdate": {"partition": 1}}), "The partition is 1"),
    ];
    for (kind, field, value, start) in cases {
        let mut object = workload("box:2");
        object["spec"][field] = value;
        let found = explain(kind, &object, &[], &[]);
        assert!(found[0].sentence.en.starts_with(start) && found[0].health == Health::Warning, "{found:?}");
    }
}

#[test]
fn a_stateful_sets_broken_pod_of_an_earlier_template_is_offered_for_deletion() {
    let (mut object, pods) = (workload("box:2"), [unready(pod("web-1", "web-uid", 1), crash())]);
    let blocker = |object: &Value| explain(WorkloadKind::StatefulSet, object, &pods, &[]).remove(0).blocker;
    assert_eq!(blocker(&object).unwrap().uid, "web-1@1");
    object["spec"]["updateStrategy"]["rollingUpdate"]["partition"] = json!(2);
    assert_eq!(blocker(&object), None, "below the partition it would come back as it is");
}

#[test]
fn no_pod_is_offered_for_deletion_while_the_present_template_fails() {
    let pods = [
        unready(pod("web-0", "web-uid", 1), Some(FailureCause::Probe(Probe::Readiness))),
        unready(pod("web-1", "web-uid", 2), crash()),
    ];
    let found = explain(WorkloadKind::StatefulSet, &workload("box:2"), &pods, &[]);
    assert_eq!(sentences(&found), ["Container app keeps exiting with code 3.", "The readiness probe is failing."]);
}

#[test]
fn a_missed_liveness_probe_counts_only_once_the_container_has_restarted() {
    let missed = [EventFacts { about: "a@2".into(), ..event("Unhealthy", "Liveness probe failed: refused", 1, 1) }];
    let mut pods = [unready(pod("a", "set-2", 2), None)];
    assert_eq!(explain(WorkloadKind::Deployment, &workload("box:2"), &pods, &missed), []);
    pods[0].state.restarted = true;
    let found = explain(WorkloadKind::Deployment, &workload("box:2"), &pods, &missed);
    assert!(found[0].sentence.en.starts_with("The liveness probe is failing"));
}
