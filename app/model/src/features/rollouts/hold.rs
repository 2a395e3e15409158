//! A rollout that waits on purpose.

use super::WorkloadKind;
use super::budget::Counts;
use super::snapshot::RolloutSnapshot;
use crate::base::text::Text;
use crate::text;

/// Which of the workload's own settings holds pods back.
pub fn held(snapshot: &RolloutSnapshot) -> Option<Text> {
    let counts = Counts::of(snapshot.workload, snapshot.object);
    let old = (counts.total - counts.updated).max(0);
    let partition = snapshot.workload.strategy(snapshot.object).partition();
    let sentence = if snapshot.object.is_paused() {
        text!(
            "The Deployment is paused. Changes to its template wait until it is resumed.",
            "部署已暂停。对模板的修改要在恢复之后才会发布。"
        )
    } else if old > 0 && snapshot.workload.on_delete(snapshot.object) {
        let (en, zh) = match snapshot.workload {
            WorkloadKind::DaemonSet => (" Pick their nodes under Node coverage.", "可在“节点覆盖”页签中勾选节点。"),
            _ => ("", ""),
        };
        text!(
            "The strategy is OnDelete, so old pods stay until they are deleted. Still to update: {old}.{en}",
            "更新策略为 OnDelete，旧容器组要删除后才会更新。还有 {old} 个待更新。{zh}"
        )
    } else if old > 0 && old <= partition {
        text!(
            "The partition is {partition}, so the pods below it keep their revision until it is lowered.",
            "分区为 {partition}，序号更小的容器组在调低分区之前保持原版本。"
        )
    } else {
        return None;
    };
    Some(sentence)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::features::rollouts::samples::{place, workload};
    use crate::kube::views::RollingWorkload;

    #[test]
    fn a_pause_on_delete_and_a_partition_hold_a_rollout_and_nothing_else_does() {
        let cases = [
            (WorkloadKind::Deployment, "paused", json!(true), "The Deployment is paused."),
            (WorkloadKind::DaemonSet, "updateStrategy", json!({"type": "OnDelete"}), "The strategy is OnDelete"),
            (
                WorkloadKind::StatefulSet,
                "updateStrategy",
                json!({"rollingUpdate": {"partition": 1}}),
                "The partition is 1",
            ),
        ];
        for (kind, field, value, start) in cases {
            let (place, mut object) = (place(), workload("box:2"));
            assert_eq!(held(&RolloutSnapshot::new(kind, &place, RollingWorkload::of(&object))), None);
            object["spec"][field] = value;
            let found = held(&RolloutSnapshot::new(kind, &place, RollingWorkload::of(&object))).unwrap();
            assert!(found.en.starts_with(start), "{found:?}");
        }
    }
}
