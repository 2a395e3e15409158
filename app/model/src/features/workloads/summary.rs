//! What a dialog needs to know about a workload before it scales it, restarts it or changes its images.

use serde::{Deserialize, Serialize};

use crate::base::text::Text;
use crate::kube::image;
use crate::kube::image::ImageChange;
use crate::kube::views::{RollingWorkload, Scalable};
use crate::{review, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkloadSummary {
    pub replicas: Option<i64>,
    /// Each container as it is now, with an empty `to`.
    pub containers: Vec<ImageChange>,
    pub notices: Vec<Text>,
}

impl WorkloadSummary {
    /// The tools that would undo a change follow `notices`.
    pub fn of(workload: RollingWorkload, mut notices: Vec<Text>) -> Self {
        notices.extend(review::managers(**workload));
        let replicas = Some(Scalable::of(workload.raw()).spec().replicas().unwrap_or_default());
        Self { replicas, containers: image::in_use(*workload), notices }
    }
}

/// Why a change to a workload's pod template would not replace every pod.
pub fn partial_rollout_reason(workload: RollingWorkload) -> Option<Text> {
    let strategy = workload.as_stateful_set().spec().update_strategy();
    if workload.is_paused() {
        return Some(text!(
            "The Deployment is paused, so no pod is replaced until you resume it.",
            "此部署已暂停，容器组只有在您恢复它之后才会被替换。"
        ));
    }
    if let partition @ 1.. = strategy.partition() {
        return Some(text!(
            "The partition is {partition}, so pods with a lower number are not replaced.",
            "分区为 {partition}，序号小于它的容器组不会被替换。"
        ));
    }
    (strategy.type_() == "OnDelete").then(|| {
        text!(
            "The update strategy is OnDelete, so no pod is replaced until you delete it.",
            "更新策略为 OnDelete，容器组只有在被您删除之后才会被替换。"
        )
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_partition_holds_pods_back_unless_it_is_zero() {
        let workload = |partition| json!({"spec": {"updateStrategy": {"rollingUpdate": {"partition": partition}}}});
        let hold = |partition| partial_rollout_reason(RollingWorkload::of(&workload(partition)));
        assert!(hold(2).unwrap().en.starts_with("The partition is 2"));
        assert_eq!(hold(0), None);
    }
}
