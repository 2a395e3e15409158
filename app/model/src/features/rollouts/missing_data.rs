//! What a rollout's page cannot tell when one of its sources cannot be read.

use super::WorkloadKind;
use super::snapshot::MissingData;
use crate::base::text::Label;
use crate::list::Freshness;

const NO_REVISIONS: Label = Label(
    "Without the revisions there is no history or rollback, and old pods cannot be told from new ones.",
    "无法读取版本，因此没有历史记录，不能回滚，也无法区分新旧容器组。",
);
const NO_REPLICA_SETS: Label = Label(
    "Without the ReplicaSets there is no history or rollback, and the pods and their failures are not known.",
    "无法读取副本集，因此没有历史记录，不能回滚，也不知道有哪些容器组及其失败原因。",
);
const NO_PODS: Label = Label(
    "Without the pods, their states and the causes of their failures are not known.",
    "无法读取容器组，因此不知道它们的状态和失败原因。",
);
pub const NO_EVENTS: Label = Label(
    "Without the events the timeline lacks its steps, and failing probes, mounts and refused pods may go unexplained.",
    "无法读取事件，因此时间线缺少步骤，探针失败、挂载失败和创建被拒绝的原因也可能无法显示。",
);
pub const NO_NODES: Label = Label(
    "Without the nodes, only those that have a pod are shown, and none is known to be excluded.",
    "无法读取节点，因此仅显示已有容器组的节点，也无法判断哪些节点被排除。",
);

/// `further` is the page's fourth source, with what its lack means.
pub fn gaps(
    workload: WorkloadKind,
    [own, revisions, pods]: [&Freshness; 3],
    further: (Label, &Freshness),
) -> Vec<MissingData> {
    let no_revisions = if workload == WorkloadKind::Deployment { NO_REPLICA_SETS } else { NO_REVISIONS };
    // The workload itself is at worst stale, and what is stale has no consequence to tell.
    let parts = [(Label("", ""), own), (no_revisions, revisions), (NO_PODS, pods), further];
    let gaps = parts.into_iter().filter(|(_, freshness)| **freshness != Freshness::Live);
    gaps.map(|(consequence, freshness)| MissingData { consequence: consequence.into(), freshness: freshness.clone() })
        .collect()
}
