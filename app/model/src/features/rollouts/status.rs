//! The line that `kubectl rollout status` prints, and what it means.

use serde::{Deserialize, Serialize};

use super::WorkloadKind;
use crate::base::text::Text;
use crate::kube::views::{DaemonSet, Deployment, RollingWorkload, StatefulSet};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Progressing,
    Complete,
    /// A Deployment has exceeded its progress deadline.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// Under `OnDelete`, where kubectl has no answer, this and `words` tell the progress anyway.
    pub phase: Phase,
    /// Exactly what kubectl prints, with `error: ` in front of an error. It takes no notice of `paused`.
    pub line: String,
    /// The same in a few words, without the object's name.
    pub words: Text,
}

impl Status {
    pub fn of(workload: WorkloadKind, object: RollingWorkload) -> Self {
        let status = match workload {
            WorkloadKind::Deployment => deployment(object.as_deployment()),
            WorkloadKind::DaemonSet => daemon_set(object.as_daemon_set()),
            WorkloadKind::StatefulSet => stateful_set(object.as_stateful_set()),
        };
        if !workload.on_delete(object) {
            return status;
        }
        Self { line: "error: rollout status is only available for RollingUpdate strategy type".to_owned(), ..status }
    }
}

/// Whether the object's status is about its present spec.
pub fn observed(object: RollingWorkload) -> bool {
    object.metadata().generation() <= object.status().observed_generation()
}

fn waiting(line: String, words: Text) -> Status {
    Status { phase: Phase::Progressing, line, words }
}

fn complete(line: String) -> Status {
    Status { phase: Phase::Complete, line, words: text!("Rolled out", "发布完成") }
}

fn unobserved(noun: &str) -> Status {
    let words = text!("Waiting for the controller to see the change", "等待控制器处理此次变更");
    waiting(format!("Waiting for {noun} spec update to be observed..."), words)
}

fn updated_words(updated: i64, desired: i64) -> Text {
    text!("{updated} of {desired} pods updated", "已更新 {updated}/{desired} 个容器组")
}

pub fn available_words(available: i64, desired: i64) -> Text {
    text!("{available} of {desired} pods available", "{available}/{desired} 个容器组可用")
}

fn deployment(object: Deployment) -> Status {
    let (name, status) = (object.metadata().name(), object.status());
    let (desired, updated) = (object.spec().replicas(), status.updated_replicas());
    let (old, available) = (status.replicas() - updated, status.available_replicas());
    let start = format!("Waiting for deployment \"{name}\" rollout to finish:");
    if !observed(*object) {
        unobserved("deployment")
    } else if object.condition("Progressing").reason() == "ProgressDeadlineExceeded" {
        let line = format!("error: deployment \"{name}\" exceeded its progress deadline");
        Status { phase: Phase::Failed, line, words: text!("Progress deadline exceeded", "已超过进度期限") }
    } else if updated < desired {
        let line = format!("{start} {updated} out of {desired} new replicas have been updated...");
        waiting(line, updated_words(updated, desired))
    } else if old > 0 {
        let words = text!("Old pods still to go: {old}", "还有 {old} 个旧容器组待终止");
        waiting(format!("{start} {old} old replicas are pending termination..."), words)
    } else if available < updated {
        let line = format!("{start} {available} of {updated} updated replicas are available...");
        waiting(line, available_words(available, updated))
    } else {
        complete(format!("deployment \"{name}\" successfully rolled out"))
    }
}

fn daemon_set(object: DaemonSet) -> Status {
    let (name, status) = (object.metadata().name(), object.status());
    let (desired, updated) = (status.desired_number_scheduled(), status.updated_number_scheduled());
    let available = status.number_available();
    let start = format!("Waiting for daemon set \"{name}\" rollout to finish:");
    if !observed(*object) {
        unobserved("daemon set")
    } else if updated < desired {
        let line = format!("{start} {updated} out of {desired} new pods have been updated...");
        waiting(line, updated_words(updated, desired))
    } else if available < desired {
        let line = format!("{start} {available} of {desired} updated pods are available...");
        waiting(line, available_words(available, desired))
    } else {
        complete(format!("daemon set \"{name}\" successfully rolled out"))
    }
}

fn stateful_set(object: StatefulSet) -> Status {
    let (status, rolling) = (object.status(), object.spec().update_strategy().rolling_update());
    let (desired, ready) = (object.spec().replicas(), status.ready_replicas());
    let (updated, revision) = (status.updated_replicas(), status.update_revision());
    let due = desired - rolling.partition().unwrap_or_default();
    // Under `OnDelete` the controller may never move `currentRevision` on, so only the counts can tell.
    let behind = match WorkloadKind::StatefulSet.on_delete(*object) {
        true => updated < desired,
        false => revision != status.current_revision(),
    };
    if status.observed_generation() == 0 || !observed(*object) {
        unobserved("statefulset")
    } else if ready < desired {
        let words = text!("{ready} of {desired} pods ready", "{ready}/{desired} 个容器组就绪");
        waiting(format!("Waiting for {} pods to be ready...", desired - ready), words)
    } else if rolling.partition().is_some() && updated < due {
        let start = "Waiting for partitioned roll out to finish:";
        waiting(format!("{start} {updated} out of {due} new pods have been updated..."), updated_words(updated, due))
    } else if rolling.exists() {
        complete(format!("partitioned roll out complete: {updated} new pods have been updated..."))
    } else if behind {
        let line =
            format!("waiting for statefulset rolling update to complete {updated} pods at revision {revision}...");
        waiting(line, updated_words(updated, desired))
    } else {
        let current = status.current_replicas();
        complete(format!("statefulset rolling update complete {current} pods at revision {revision}..."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_steps_of_a_two_replica_update_read_as_in_kubectl() {
        let waiting = "Waiting for deployment \"web\" rollout to finish:";
        let steps = [
            ((1, 2, 2, 2), "Waiting for deployment spec update to be observed...".to_owned()),
            ((2, 3, 1, 2), format!("{waiting} 1 out of 2 new replicas have been updated...")),
            ((2, 3, 2, 2), format!("{waiting} 1 old replicas are pending termination...")),
            ((2, 2, 2, 1), format!("{waiting} 1 of 2 updated replicas are available...")),
            ((2, 2, 2, 2), "deployment \"web\" successfully rolled out".to_owned()),
        ];
        for ((seen, total, updated, available), line) in steps {
            let object = json!({"metadata": {"name": "web", "generation": 2}, "spec": {"replicas": 2}, "status": {
                "observedGeneration": seen, "replicas": total, "updatedReplicas": updated, "availableReplicas": available,
            }});
            assert_eq!(Status::of(WorkloadKind::Deployment, RollingWorkload::of(&object)).line, line);
        }
    }

    #[test]
    fn under_on_delete_the_progress_is_told_although_kubectl_refuses() {
        for workload in [WorkloadKind::DaemonSet, WorkloadKind::StatefulSet] {
            for (updated, phase, words) in
                [(1, Phase::Progressing, "1 of 3 pods updated"), (3, Phase::Complete, "Rolled out")]
            {
                let object = json!({"spec": {"replicas": 3, "updateStrategy": {"type": "OnDelete"}}, "status": {
                    "observedGeneration": 1, "currentRevision": "a", "updateRevision": "b",
                    "readyReplicas": 3, "updatedReplicas": updated,
                    "desiredNumberScheduled": 3, "numberAvailable": 3, "updatedNumberScheduled": updated,
                }});
                let status = Status::of(workload, RollingWorkload::of(&object));
                assert_eq!((status.phase, status.words.en.as_str()), (phase, words));
                assert!(status.line.starts_with("error: rollout status is only available"));
            }
        }
    }
}
