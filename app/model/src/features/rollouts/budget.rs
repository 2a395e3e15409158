//! A rollout's counts, and how many pods its strategy lets it add or take away at once.

use serde::{Deserialize, Serialize};

use super::WorkloadKind;
use crate::base::text::Text;
use crate::kube::views::{IntOrString, RollingWorkload};
use crate::text;

/// The controller's own numbers, so that they agree with kubectl's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub desired: i64,
    pub updated: i64,
    pub total: i64,
    pub available: i64,
    pub unavailable: i64,
}

impl Counts {
    pub fn of(workload: WorkloadKind, object: RollingWorkload) -> Self {
        match workload {
            WorkloadKind::DaemonSet => {
                let status = object.as_daemon_set().status();
                Self {
                    desired: status.desired_number_scheduled(),
                    updated: status.updated_number_scheduled(),
                    total: status.current_number_scheduled(),
                    available: status.number_available(),
                    unavailable: status.number_unavailable(),
                }
            }
            WorkloadKind::Deployment => {
                let (desired, status) = (object.as_deployment().spec().replicas(), object.as_deployment().status());
                let (available, unavailable) = (status.available_replicas(), status.unavailable_replicas());
                Self { desired, updated: status.updated_replicas(), total: status.replicas(), available, unavailable }
            }
            WorkloadKind::StatefulSet => {
                let (desired, status) = (object.as_stateful_set().spec().replicas(), object.as_stateful_set().status());
                let available = status.available_replicas();
                let unavailable = (desired - available).max(0);
                Self { desired, updated: status.updated_replicas(), total: status.replicas(), available, unavailable }
            }
        }
    }
}

/// In pods, with percentages resolved as the kind's controller resolves them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub surge: i64,
    pub unavailable: i64,
}

impl Budget {
    /// `None` where no rolling update paces the rollout.
    pub fn of(workload: WorkloadKind, object: RollingWorkload) -> Option<Self> {
        let strategy = workload.strategy(object);
        if strategy.type_() != "RollingUpdate" {
            return None;
        }
        let desired = Counts::of(workload, object).desired;
        let surge = in_pods(strategy.rolling_update().max_surge(), desired, true);
        let unavailable =
            in_pods(strategy.rolling_update().max_unavailable(), desired, workload == WorkloadKind::DaemonSet);
        // With neither, the rollout could never begin.
        let unavailable = if surge == 0 { unavailable.max(1) } else { unavailable };
        Some(Self { surge, unavailable: unavailable.min(desired) })
    }
}

fn in_pods(limit: Option<IntOrString>, desired: i64, round_up: bool) -> i64 {
    match limit {
        Some(IntOrString::Int(count)) => count,
        Some(IntOrString::String(text)) => {
            let percent = text.strip_suffix('%').and_then(|number| number.parse::<i32>().ok());
            percent.map_or(0, |percent| (i64::from(percent) * desired + if round_up { 99 } else { 0 }) / 100)
        }
        None => 0,
    }
}

/// How the strategy paces a rollout, in a sentence.
pub fn describe_strategy(workload: WorkloadKind, object: RollingWorkload) -> Text {
    let partition = workload.strategy(object).partition();
    match Budget::of(workload, object) {
        None if workload.on_delete(object) => {
            text!("OnDelete: a pod is updated only once it is deleted.", "OnDelete：容器组被删除后才会更新。")
        }
        None => text!(
            "Recreate: all old pods stop before a new one starts.",
            "Recreate：所有旧容器组停止后才会启动新容器组。"
        ),
        Some(_) if partition > 0 => text!(
            "Pods are updated from the highest ordinal down. The partition keeps the first {partition} as they are.",
            "按序号从大到小更新容器组。分区设置使前 {partition} 个保持不变。"
        ),
        Some(Budget { surge, unavailable }) => {
            let desired = Counts::of(workload, object).desired;
            let (most, least) = (desired + surge, desired - unavailable);
            text!(
                "Pods during an update: at most {most} in all, and at least {least} available.",
                "更新期间最多有 {most} 个容器组，且至少 {least} 个保持可用。"
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    #[test]
    fn each_controller_rounds_percentages_its_own_way() {
        let cases = [
            (WorkloadKind::Deployment, 2, json!("25%"), json!("25%"), (1, 0)),
            (WorkloadKind::Deployment, 10, json!("25%"), json!("25%"), (3, 2)),
            (WorkloadKind::Deployment, 3, json!(0), json!("10%"), (0, 1)),
            (WorkloadKind::Deployment, 3, json!(1), json!(9), (1, 3)),
            (WorkloadKind::Deployment, 0, json!("25%"), json!("25%"), (0, 0)),
            (WorkloadKind::DaemonSet, 10, json!(0), json!("25%"), (0, 3)),
            (WorkloadKind::DaemonSet, 10, json!("1%"), json!(0), (1, 0)),
            (WorkloadKind::StatefulSet, 5, Value::Null, Value::Null, (0, 1)),
            (WorkloadKind::StatefulSet, 5, Value::Null, json!("50%"), (0, 2)),
        ];
        for (workload, desired, max_surge, max_unavailable, (surge, unavailable)) in cases {
            let limits = json!({"maxSurge": max_surge, "maxUnavailable": max_unavailable});
            let strategy = json!({"type": "RollingUpdate", "rollingUpdate": limits});
            let object = json!({
                "spec": {"replicas": desired, "strategy": strategy, "updateStrategy": strategy},
                "status": {"desiredNumberScheduled": desired},
            });
            assert_eq!(
                Budget::of(workload, RollingWorkload::of(&object)),
                Some(Budget { surge, unavailable }),
                "{workload:?} {limits}"
            );
        }
    }

    #[test]
    fn recreate_has_no_budget() {
        let object = json!({"spec": {"replicas": 2, "strategy": {"type": "Recreate"}}});
        assert_eq!(Budget::of(WorkloadKind::Deployment, RollingWorkload::of(&object)), None);
        assert!(describe_strategy(WorkloadKind::Deployment, RollingWorkload::of(&object)).en.starts_with("Recreate"));
    }
}
