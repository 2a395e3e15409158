//! What a pipeline that waits is told about the rollout that it started.

use serde::Serialize;

use crate::features::rollouts::scene::Scene;
use crate::features::rollouts::status::{Phase, Status, observed};
use crate::features::rollouts::stuck::{obstacles, refusal, troubles};
use crate::features::rollouts::trouble::Cause;
use crate::kube::health::Health;
use crate::kube::views::RollingWorkload;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Complete,
    Failed,
    /// The workload is paused or `OnDelete`, so no wait would help.
    Held,
    /// Someone changed the template again, or deleted the workload.
    Superseded,
    TimedOut,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The answer if the wait were to end now.
    pub outcome: Outcome,
    /// What `kubectl rollout status` prints.
    pub status: String,
    pub causes: Vec<String>,
    /// The new pods fail in a way that needs someone to act, unless it passes soon.
    #[serde(skip)]
    pub failing: bool,
}

impl Report {
    pub fn unseen() -> Self {
        Self::bare(Outcome::TimedOut, "Waiting for the change to be observed...")
    }

    fn bare(outcome: Outcome, status: &str) -> Self {
        Self { outcome, status: status.to_owned(), causes: Vec::new(), failing: false }
    }

    /// `written` is the workload as the call left it.
    pub fn of(scene: &Scene, deleted: bool, written: RollingWorkload) -> Self {
        let object = scene.object;
        if deleted || object.metadata().uid() != written.metadata().uid() {
            return Self::bare(Outcome::Superseded, "The workload was deleted.");
        }
        // A watch can start from before the write, and until the controller has seen it the status is the last rollout's.
        if object.metadata().generation() < written.metadata().generation() || !observed(object) {
            return Self::unseen();
        }
        if object.spec().template().raw() != written.spec().template().raw() {
            return Self::bare(Outcome::Superseded, "The pod template was changed again.");
        }
        let (status, troubles) = (Status::of(scene.workload, object), troubles(scene));
        let outcome = match status.phase {
            Phase::Complete => return Self::bare(Outcome::Complete, &status.line),
            Phase::Failed => Outcome::Failed,
            _ if object.is_paused() || scene.workload.on_delete(object) => Outcome::Held,
            Phase::Progressing => Outcome::TimedOut,
        };
        let obstacles = obstacles(scene, &status, &troubles);
        // Old pods that fail are often the very reason for the release, and an autoscaler may yet make room for a pod.
        let mut new_pods = scene.pods().iter().filter(|pod| scene.is_updated(pod) == Some(true));
        let broken = new_pods.any(|pod| {
            let trouble = troubles.get(pod.uid.as_str());
            trouble.is_some_and(|trouble| {
                trouble.cause.health() == Health::Failing && trouble.cause != Cause::Unschedulable
            })
        });
        let failing = broken || refusal(scene).is_some() || obstacles.iter().any(|one| one.blocker.is_some());
        let causes = obstacles.iter().map(|one| format!("{} {}", one.sentence.en, one.quote).trim_end().to_owned());
        Self { outcome, status: status.line, causes: causes.collect(), failing }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use serde_json::json;

    use super::*;
    use crate::features::rollouts::Workload;
    use crate::features::rollouts::facts::Pod;
    use crate::features::rollouts::samples::{controller_revision, crash, place, pod, unready, workload};

    fn report(pods: &[Pod], change: impl FnOnce(&mut Value)) -> Report {
        let (place, written) = (place(), workload("box:2"));
        let revisions = [controller_revision(1, "box:1"), controller_revision(2, "box:2")];
        let mut object = written.clone();
        change(&mut object);
        let scene =
            Scene::new(Workload::DaemonSet, &place, RollingWorkload::of(&object)).with_revisions(Some(&revisions));
        Report::of(&scene.with_pods(Some(pods)), false, RollingWorkload::of(&written))
    }

    #[test]
    fn only_the_new_pods_can_fail_a_release() {
        let with = |revision, cause| report(&[unready(pod("a", "web-uid", revision), cause)], |_| ());
        assert!(!with(1, crash()).failing);
        assert!(!with(2, Some(Cause::Unschedulable)).failing);
        let broken = with(2, crash());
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
            report(&[], finished).outcome
        };
        assert_eq!(after("/spec/replicas", json!(9)), Outcome::Complete);
        assert_eq!(after("/metadata/generation", json!(1)), Outcome::TimedOut);
        assert_eq!(after("/status/observedGeneration", json!(1)), Outcome::TimedOut);
        assert_eq!(after("/spec/template/spec/containers/0/image", json!("box:1")), Outcome::Superseded);
        assert_eq!(after("/metadata/uid", json!("later")), Outcome::Superseded);
        let on_delete = |object: &mut Value| object["spec"]["updateStrategy"] = json!({"type": "OnDelete"});
        assert_eq!(report(&[], on_delete).outcome, Outcome::Held);
    }
}
