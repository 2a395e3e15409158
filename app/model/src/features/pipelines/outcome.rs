//! What a pipeline that waits is told about the rollout that it started.

use serde::Serialize;

use crate::features::problems::Code;
use crate::features::rollouts::hold::held;
use crate::features::rollouts::snapshot::{RolloutProblem, RolloutSnapshot};
use crate::features::rollouts::status::{Phase, Status, observed};
use crate::kube::health::Health;
use crate::kube::views::RollingWorkload;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WaitOutcome {
    Complete,
    Failed,
    /// The workload is paused or `OnDelete`, so no wait would help.
    Held,
    /// Someone changed the template again, or deleted the workload.
    Superseded,
    TimedOut,
}

#[derive(Clone, Debug, Serialize)]
pub struct WaitReport {
    /// The answer if the wait were to end now.
    pub outcome: WaitOutcome,
    /// What `kubectl rollout status` prints.
    pub status: String,
    pub causes: Vec<String>,
    /// The new pods fail in a way that needs someone to act, unless it passes soon.
    #[serde(skip)]
    pub failing: bool,
}

impl WaitReport {
    pub fn unseen() -> Self {
        Self::bare(WaitOutcome::TimedOut, "Waiting for the change to be observed...")
    }

    fn bare(outcome: WaitOutcome, status: &str) -> Self {
        Self { outcome, status: status.to_owned(), causes: Vec::new(), failing: false }
    }

    /// `written` is the workload as the call left it.
    pub fn of(snapshot: &RolloutSnapshot, deleted: bool, written: RollingWorkload) -> Self {
        let object = snapshot.object;
        if deleted || object.metadata().uid() != written.metadata().uid() {
            return Self::bare(WaitOutcome::Superseded, "The workload was deleted.");
        }
        // A watch can start from before the write, and until the controller has seen it the status is the last rollout's.
        if object.metadata().generation() < written.metadata().generation() || !observed(object) {
            return Self::unseen();
        }
        if object.spec().template().raw() != written.spec().template().raw() {
            return Self::bare(WaitOutcome::Superseded, "The pod template was changed again.");
        }
        let status = Status::of(snapshot.workload, object);
        let outcome = match status.phase {
            Phase::Complete => return Self::bare(WaitOutcome::Complete, &status.line),
            Phase::Failed => WaitOutcome::Failed,
            _ if object.is_paused() || snapshot.workload.on_delete(object) => WaitOutcome::Held,
            Phase::Progressing => WaitOutcome::TimedOut,
        };
        // Old pods that fail are often the very reason for the release. A pod that only waits, for a node, a volume or
        // a probe, may yet start.
        let new_pods = || snapshot.pods().iter().filter(|pod| snapshot.is_updated(pod) == Some(true));
        let is_broken = |problem: &RolloutProblem| {
            let lacks_settings =
                matches!(problem.code, Code::ConfigMapMissing | Code::SecretMissing | Code::KeyMissing);
            let mut own = new_pods().filter(|pod| problem.pods.contains(&pod.uid));
            problem.health == Health::Failing && own.any(|pod| lacks_settings || pod.state.failure().is_some())
        };
        let failing = snapshot.problems.iter().any(|one| is_broken(one) || one.is_refusal() || one.blocker.is_some());
        let causes =
            snapshot.problems.iter().map(|one| format!("{} {}", one.sentence.en, one.evidence).trim_end().to_owned());
        let causes = causes.chain(held(snapshot).map(|hold| hold.en));
        Self { outcome, status: status.line, causes: causes.collect(), failing }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use serde_json::json;

    use super::*;
    use crate::features::rollouts::WorkloadKind;
    use crate::features::rollouts::pod::RolloutPod;
    use crate::features::rollouts::samples::{controller_revision, crash, place, pod, problems, unready, workload};

    fn report(pods: &[RolloutPod], code: Code, change: impl FnOnce(&mut Value)) -> WaitReport {
        let (place, written) = (place(), workload("box:2"));
        let revisions = [controller_revision(1, "box:1"), controller_revision(2, "box:2")];
        let mut object = written.clone();
        change(&mut object);
        let snapshot = RolloutSnapshot::new(WorkloadKind::DaemonSet, &place, RollingWorkload::of(&object))
            .with_revisions(Some(&revisions));
        let problems: Vec<_> = problems(pods).into_iter().map(|problem| RolloutProblem { code, ..problem }).collect();
        WaitReport::of(
            &RolloutSnapshot { problems: &problems, ..snapshot.with_pods(Some(pods)) },
            false,
            RollingWorkload::of(&written),
        )
    }

    #[test]
    fn only_the_new_pods_can_fail_a_release() {
        let with = |revision, code| report(&[unready(pod("a", "web-uid", revision), crash())], code, |_| ());
        assert!(!with(1, Code::Crash).failing);
        for code in [Code::Unschedulable, Code::NoProvisioner, Code::VolumeHeld, Code::StartupProbe] {
            let mut waiting = unready(pod("a", "web-uid", 2), crash());
            waiting.state.trouble = Some(Default::default());
            let waits = report(&[waiting], code, |_| ());
            assert!(!waits.failing && waits.causes.len() == 1, "{waits:?}");
        }
        let broken = with(2, Code::Crash);
        assert!(broken.failing && broken.causes[0].contains("app"), "{broken:?}");
    }

    #[test]
    fn the_outcome_is_that_of_this_write_and_of_no_other() {
        let after = |pointer: &str, value: Value| {
            let finished = |object: &mut Value| {
                object["status"]["updatedNumberScheduled"] = json!(2);
                object["status"]["numberAvailable"] = json!(2);
                *object.pointer_mut(pointer).unwrap() = value;
            };
            report(&[], Code::Crash, finished).outcome
        };
        assert_eq!(after("/spec/replicas", json!(9)), WaitOutcome::Complete);
        assert_eq!(after("/metadata/generation", json!(1)), WaitOutcome::TimedOut);
        assert_eq!(after("/status/observedGeneration", json!(1)), WaitOutcome::TimedOut);
        assert_eq!(after("/spec/template/spec/containers/0/image", json!("box:1")), WaitOutcome::Superseded);
        assert_eq!(after("/metadata/uid", json!("later")), WaitOutcome::Superseded);
        let on_delete = |object: &mut Value| object["spec"]["updateStrategy"] = json!({"type": "OnDelete"});
        assert_eq!(report(&[], Code::Crash, on_delete).outcome, WaitOutcome::Held);
    }
}
