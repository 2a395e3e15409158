//! Why a claim is not allocated: what is wrong with its pods, then with each request, then with all of them together.

mod requests;
mod shortage;
mod verdict;

use std::collections::BTreeSet;

pub use self::verdict::{WaitingPod, of_devices, undecided};
use super::consumers::{ConsumerPod, ConsumerPods};
use crate::base::error::Error;
use crate::base::text::{Text, some_of};
use crate::features::devices::reason::{Cause, Reason};
use crate::text;

/// Adds to what [`of_devices`] found. `users` are the pods that name the claim and have not ended.
pub fn unallocated(mut reasons: Vec<Reason>, users: &ConsumerPods) -> Vec<Reason> {
    reasons.extend(of_pods(users));
    reasons.extend(users.iter().flatten().find(|pod| !pod.consumer.refusal.is_empty()).map(|pod| {
        let reason = Reason::new(Cause::Scheduler, text!("The scheduler last said:", "调度器最近一次的说明："));
        reason.quoting(&pod.consumer.refusal).linking([pod.link()])
    }));
    reasons.sort_by_key(|reason| (reason.health, reason.cause != Cause::NoPod));
    reasons
}

fn of_pods(users: &ConsumerPods) -> Vec<Reason> {
    let users = match users {
        Ok(users) => users,
        Err(Error { message: Text { en, zh }, .. }) => {
            let sentence = text!("Whether a pod uses it is not known. {en}", "无法得知是否有容器组使用它。{zh}");
            return vec![Reason::new(Cause::NotRead, sentence)];
        }
    };
    if users.is_empty() {
        let sentence = text!(
            "No pod uses it yet. That is normal: devices are allocated when the first such pod is scheduled.",
            "还没有容器组使用它。这是正常的：调度第一个使用它的容器组时才会分配设备。"
        );
        return vec![Reason::new(Cause::NoPod, sentence)];
    }
    let gated: Vec<_> = users.iter().filter(|pod| !pod.consumer.gates.is_empty()).collect();
    let bound: Vec<_> = users.iter().filter(|pod| pod.row.node.is_some() && !pod.row.is_deleting()).collect();
    let mut reasons = Vec::new();
    if !gated.is_empty() {
        let names: BTreeSet<_> = gated.iter().flat_map(|pod| &pod.consumer.gates).map(String::as_str).collect();
        let names = some_of(&Vec::from_iter(names));
        let sentence = text!(
            "Its pod is held by scheduling gates: {names}. The scheduler leaves the pod alone until they are released.",
            "它的容器组被调度门拦住：{names}。放行之前，调度器不会处理该容器组。"
        );
        reasons.push(Reason::new(Cause::Gated, sentence).linking(gated.into_iter().map(ConsumerPod::link)));
    }
    if !bound.is_empty() {
        let sentence = text!(
            "Its pod has a node already. A pod that sets nodeName bypasses the scheduler, which alone allocates devices. Use a node selector instead.",
            "它的容器组已经指定了节点。设置 nodeName 的容器组会绕过调度器，而只有调度器才能分配设备。请改用节点选择器。"
        );
        reasons.push(Reason::new(Cause::Bypassed, sentence).linking(bound.into_iter().map(ConsumerPod::link)));
    }
    reasons
}

#[cfg(test)]
mod tests;
