//! What a workload's own status tells, beyond its pods.

use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::WorkloadFacts;
use crate::kube::resources::{DAEMON_SETS, DEPLOYMENTS, PODS, REPLICA_SETS, STATEFUL_SETS};
use crate::text;

/// How long a workload may have no ready pod, when no pod says why.
const STARTING_SECONDS: i64 = 120;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for rows in [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS].map(|resource| context.each(resource)) {
        for (row, workload) in rows.with::<WorkloadFacts>().filter(|(row, _)| !row.is_deleting()) {
            found.extend(deadline(context, row, workload).or_else(|| no_node(context, row, workload)));
            if workload.desired > 0 && workload.ready == 0 {
                found.extend(unexplained(context, row, workload));
            }
        }
    }
    found
}

fn deadline(context: &Context, row: &Row, workload: &WorkloadFacts) -> Option<Diagnosis> {
    let stalled = workload.condition("Progressing").filter(|one| one.reason == "ProgressDeadlineExceeded")?;
    let seconds = workload.deadline.unwrap_or_default();
    let sentence = text!(
        "The rollout made no progress within its deadline of {seconds} s. Kubernetes keeps trying, and does not roll back by itself.",
        "发布在 {seconds} 秒的期限内没有进展。Kubernetes 会继续尝试，但不会自动回滚。"
    );
    let found = context.diagnose(Code::DeadlineExceeded, row, sentence).since(stalled.since).quoting(&stalled.message);
    Some(found.caused_by(Role::Either, [row]))
}

fn no_node(context: &Context, row: &Row, workload: &WorkloadFacts) -> Option<Diagnosis> {
    let selector = workload.node_selector.as_deref()?;
    let sentence = text!("It matches no node, so it runs no pod.", "它没有匹配的节点，因此不运行任何容器组。");
    let asks = (!selector.is_empty()).then(|| text!("Its node selector is {selector}.", "其节点选择器为 {selector}。"));
    let edit = context
        .edit_template(row, Label("Edit the node selector", "修改节点选择器"), |_| Some("nodeSelector".into()));
    Some(Diagnosis::new(Code::NoNodeMatches, row, sentence.then(asks)).step(edit))
}

fn unexplained(context: &Context, row: &Row, workload: &WorkloadFacts) -> Option<Diagnosis> {
    let (desired, has_pods) = (workload.desired, context.living_pods().map(|_| !context.pods_of(row).is_empty()));
    let why = match has_pods {
        Some(true) => return None,
        // Without its ReplicaSets, its pods are not known as its own.
        Some(false) if context.list(REPLICA_SETS).is_some() => {
            text!(
                "No pod is known to belong to it, and its controller does not say why.",
                "没有找到属于它的容器组，其控制器也未说明原因。"
            )
        }
        _ => text!(
            "Why is not known without the right to list {PODS} and their owners.",
            "没有列出 {PODS} 及其所有者的权限，无法得知原因。"
        ),
    };
    // Only a Deployment tells since when. Any other could have been scaled up a moment ago.
    let since = workload.condition("Available").map(|one| one.since).or(has_pods.is_none().then(|| row.created))?;
    let sentence =
        text!("Of the {desired} pods that it wants, none is ready.", "它需要 {desired} 个容器组，但没有一个就绪。")
            .then(why);
    let found = Diagnosis::new(Code::NotReady, row, sentence).since(since).caused_by(Role::Fallback, [row]);
    context.has_lasted(since, STARTING_SECONDS).then_some(found)
}
