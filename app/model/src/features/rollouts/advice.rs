//! Which earlier revision the panel offers to roll back to, and whether it recommends that.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::WorkloadKind;
use super::history::Revision;
use super::pod::RolloutPod;
use super::snapshot::RolloutSnapshot;
use crate::features::problems::facts::FailureCause;
use crate::kube::pod::{Container, containers};
use crate::kube::views::NonEmpty;

/// What its pods say about a revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RevisionHealth {
    /// Its pods are ready, or were when it was last rolled out.
    Working,
    /// More of its pods are ready than in trouble.
    Mixed,
    Failing,
    Unknown,
}

/// Each container's image, followed by what else decides whether it can be pulled.
fn pulls(revision: &Revision) -> Vec<[Value; 4]> {
    let spec = revision.stored_template().spec();
    let pull = |container: &Container| {
        [
            container.image().into(),
            container.image_pull_policy().into(),
            spec.image_pull_secrets().raw().clone(),
            spec.service_account_name().into(),
        ]
    };
    containers(spec).iter().map(pull).collect()
}

/// For each of the snapshot's revisions.
fn records(snapshot: &RolloutSnapshot) -> Vec<RevisionHealth> {
    let mut pods: HashMap<&str, (usize, usize)> = HashMap::new();
    for pod in snapshot.pods() {
        let (ready, troubled) = pods.entry(&pod.hash).or_default();
        *ready += usize::from(pod.ready() && pod.problem().is_none());
        *troubled += usize::from(pod.problem().is_some());
    }
    let pull_failure = |pod: &RolloutPod| match &pod.state.failure()?.cause {
        FailureCause::ImagePull { image, .. } => Some((pod.hash.clone(), image.clone())),
        _ => None,
    };
    let mut unpulled = HashSet::new();
    for (hash, image) in snapshot.pods().iter().filter_map(|pod| pull_failure(pod)).collect::<HashSet<_>>() {
        let of_pod = snapshot.revisions().iter().filter(|revision| *revision.hash() == *hash);
        unpulled.extend(of_pod.flat_map(pulls).filter(|pull| pull[0] == *image));
    }
    // Under OnDelete a StatefulSet's `currentRevision` is not kept up to date.
    let tracked = snapshot.workload == WorkloadKind::StatefulSet && !snapshot.workload.on_delete(snapshot.object);
    let completed = snapshot.object.as_stateful_set().status().current_revision().non_empty().filter(|_| tracked);
    let record = |revision: &Revision| match pods.get(revision.hash()).copied().unwrap_or_default() {
        (0, 0) if pulls(revision).iter().any(|pull| unpulled.contains(pull)) => RevisionHealth::Failing,
        (0, 0) if completed == Some(revision.name()) => RevisionHealth::Working,
        (0, 0) => RevisionHealth::Unknown,
        (_, 0) => RevisionHealth::Working,
        (ready, troubled) if ready > troubled => RevisionHealth::Mixed,
        _ => RevisionHealth::Failing,
    };
    snapshot.revisions().iter().map(record).collect()
}

/// The revision's place among the snapshot's, and whether going back to it is the recommended next step. It is the one
/// that `kubectl rollout undo` takes, unless that one fails, or the rollout is stuck and another is known to work.
pub fn rollback(snapshot: &RolloutSnapshot) -> Option<(usize, bool)> {
    let records = records(snapshot);
    let earlier = || records.iter().copied().enumerate().filter(|(index, _)| !snapshot.revisions()[*index].current);
    let newest = earlier().find(|(_, record)| *record != RevisionHealth::Failing);
    if !is_template_at_fault(snapshot, &records) {
        return newest.map(|(index, _)| (index, false));
    }
    let (index, record) = earlier().find(|(_, record)| *record == RevisionHealth::Working).or(newest)?;
    // After a rollback, the revision before the current one is the one that was given up.
    let given_up = snapshot.current().is_some_and(|current| snapshot.was_restored(current));
    Some((index, record == RevisionHealth::Working || (record == RevisionHealth::Unknown && !given_up)))
}

/// Pods of earlier revisions alone do not speak against the present template.
fn is_template_at_fault(snapshot: &RolloutSnapshot, records: &[RevisionHealth]) -> bool {
    let troubled = |current: bool| {
        let mut all = snapshot.revisions().iter().zip(records);
        all.any(|(revision, record)| {
            revision.current == current && matches!(record, RevisionHealth::Mixed | RevisionHealth::Failing)
        })
    };
    snapshot.is_stuck() && snapshot.blocker().is_none() && (troubled(true) || !troubled(false))
}

#[cfg(test)]
mod tests {
    use crate::kube::views::RollingWorkload;

    use serde_json::json;

    use super::*;
    use crate::base::resource::Target;
    use crate::features::rollouts::panel::Rollout;
    use crate::features::rollouts::samples::{
        controller_revision, crash, place, pod, problems, time, unready, workload,
    };

    /// Revisions 1 to 3, of which 3 is current.
    fn revisions() -> [Value; 3] {
        [1, 2, 3].map(|number| controller_revision(number, &format!("box:{number}")))
    }

    fn ready(name: &str, revision: i64) -> RolloutPod {
        pod(name, "web-uid", revision)
    }

    fn broken(name: &str, revision: i64) -> RolloutPod {
        unready(ready(name, revision), crash())
    }

    /// The pod to replace, the revision to go back to, and whether that is recommended.
    fn advice(
        kind: WorkloadKind,
        object: &Value,
        revisions: &[Value],
        pods: &[RolloutPod],
    ) -> (Option<String>, Option<i64>, bool) {
        let place = place();
        let mut problems = problems(pods);
        if kind.on_delete(RollingWorkload::of(object)) {
            let broken = pods.iter().find(|pod| !pod.ready()).unwrap();
            problems[0].blocker = Some(Target { object: place.sibling("pods", &broken.name), uid: broken.uid.clone() });
        }
        let snapshot = RolloutSnapshot::new(kind, &place, RollingWorkload::of(object))
            .with_revisions(Some(revisions))
            .with_pods(Some(pods));
        let rollout = Rollout::of(&RolloutSnapshot { problems: &problems, ..snapshot }, Vec::new());
        let blocker = rollout.blocker.map(|pod| pod.object.name);
        (blocker, rollout.previous.map(|entry| entry.number), rollout.rollback_advised)
    }

    fn of_daemon_set(revisions: &[Value], pods: &[RolloutPod]) -> (Option<String>, Option<i64>, bool) {
        advice(WorkloadKind::DaemonSet, &workload("box:3"), revisions, pods)
    }

    #[test]
    fn after_a_rollback_under_on_delete_the_broken_pod_is_replaced_and_its_revision_is_not_offered() {
        let mut object = workload("box:3");
        object["spec"]["updateStrategy"] = json!({"type": "OnDelete"});
        for kind in [WorkloadKind::DaemonSet, WorkloadKind::StatefulSet] {
            let found = advice(kind, &object, &revisions()[1..], &[ready("a", 3), broken("b", 2)]);
            assert_eq!(found, (Some("b".to_owned()), None, false), "{kind:?}");
        }
    }

    #[test]
    fn a_stuck_rollout_goes_back_to_the_newest_revision_that_works() {
        assert_eq!(of_daemon_set(&revisions(), &[ready("a", 1), broken("b", 3)]), (None, Some(1), true));
        assert_eq!(of_daemon_set(&revisions(), &[broken("a", 2), broken("b", 3)]), (None, Some(1), true));
        assert_eq!(of_daemon_set(&revisions(), &[broken("b", 3)]), (None, Some(2), true));
        let mut object = workload("box:3");
        object["status"]["currentRevision"] = json!("web-1");
        assert_eq!(advice(WorkloadKind::StatefulSet, &object, &revisions(), &[broken("b", 3)]), (None, Some(1), true));
    }

    #[test]
    fn a_revision_with_the_image_that_cannot_be_pulled_is_passed_over() {
        let mut revisions = revisions();
        revisions[1] = controller_revision(2, "box:3");
        revisions[1]["data"]["spec"]["template"]["spec"]["hostname"] = json!("other");
        let pull = FailureCause::ImagePull { image: "box:3".into(), reason: String::new() };
        let pods = [unready(ready("a", 3), Some(pull))];
        assert_eq!(of_daemon_set(&revisions, &pods), (None, Some(1), true));
        revisions[1]["data"]["spec"]["template"]["spec"]["imagePullSecrets"] = json!([{"name": "login"}]);
        assert_eq!(of_daemon_set(&revisions, &pods), (None, Some(2), true), "unless it pulls it another way");
    }

    #[test]
    fn going_back_is_not_recommended_where_it_would_mend_nothing() {
        assert_eq!(of_daemon_set(&revisions(), &[ready("a", 1), ready("b", 3)]), (None, Some(2), false));
        assert_eq!(of_daemon_set(&revisions(), &[broken("a", 1), ready("b", 3)]), (None, Some(2), false));
        let mixed = [ready("a", 2), ready("b", 2), broken("c", 2), broken("d", 3)];
        assert_eq!(of_daemon_set(&revisions(), &mixed), (None, Some(2), false));
        let mut restored = revisions();
        restored[2]["metadata"]["creationTimestamp"] = json!(time(0));
        assert_eq!(of_daemon_set(&restored[1..], &[broken("a", 3)]), (None, Some(2), false));
    }
}
