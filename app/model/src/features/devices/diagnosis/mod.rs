//! Why a claim is not allocated: what is wrong with its pods, then with each request, then with all of them together.

use std::collections::BTreeSet;

use super::snapshot::{ConsumerPod, ConsumerPods};
use crate::base::error::Error;
use crate::base::text::{Text, some_of};
use crate::features::devices::claim;
use crate::features::devices::claim::ClaimRequest;
use crate::features::devices::report::{Cause, Reason};
use crate::kube::views::{DeviceConstraint, NonEmpty, ResourceClaim};
use crate::list::row::Cell;
use crate::text;

use super::budget::Budget;
use super::matching::{self, SelectorCache};
use super::snapshot::DeviceSnapshot;
use super::supply::{self, MAX_DEVICES, Supply};

/// `users` are the pods that name the claim and have not ended.
pub fn unallocated(
    claim: ResourceClaim,
    users: &ConsumerPods,
    snapshot: &DeviceSnapshot,
    cache: &mut SelectorCache,
) -> Vec<Reason> {
    let mut reasons = of_devices(claim, snapshot, cache);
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
    let bound: Vec<_> = users.iter().filter(|pod| pod.node.is_some() && !pod.deleting).collect();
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

fn of_devices(claim: ResourceClaim, snapshot: &DeviceSnapshot, cache: &mut SelectorCache) -> Vec<Reason> {
    let requests = claim::requests(claim.spec().devices());
    let (mut reasons, mut supplies) = (Vec::new(), Vec::new());
    for request in &requests {
        match of_request(request, snapshot, cache) {
            Ok(found) => supplies.push(found),
            Err(found) => reasons.extend(found),
        }
    }
    if reasons.is_empty() && !requests.is_empty() {
        let constraints: Vec<_> = claim.spec().devices().constraints().iter().collect();
        return vec![together(&supplies, &constraints, snapshot, &cache.budget)];
    }
    let mut seen = BTreeSet::new();
    reasons.retain(|reason| seen.insert((reason.sentence.clone(), reason.quote.clone())));
    reasons
}

/// The alternatives that some node could meet alone, or why there is none.
fn of_request<'a>(
    request: &'a ClaimRequest,
    snapshot: &'a DeviceSnapshot,
    cache: &mut SelectorCache,
) -> Result<Vec<Supply<'a>>, Vec<Reason>> {
    // The scheduler wants the class of every alternative to exist, even of one that it would never come to.
    if let Ok(classes) = &snapshot.classes
        && let Some(requested) = request.alternatives.iter().find(|requested| !classes.contains_key(&requested.class))
    {
        return Err(vec![about(&requested.name, *matching::no_class(&requested.class, classes))]);
    }
    let (mut supplies, mut reasons) = (Vec::new(), Vec::new());
    for requested in &request.alternatives {
        let supply =
            cache.of_request(snapshot, requested).map(|items| Supply::new(requested, items)).map_err(|reason| *reason);
        match supply.as_ref().map_or_else(|reason| Some(reason.clone()), Supply::shortage) {
            None => supplies.extend(supply),
            Some(reason) => {
                let decisive = reason.cause == Cause::NotEvaluated
                    || (reason.cause == Cause::SelectorFails && supplies.is_empty());
                reasons.push(about(&requested.name, reason));
                if decisive {
                    return Err(reasons);
                }
            }
        }
    }
    if supplies.is_empty() { Err(reasons) } else { Ok(supplies) }
}

/// Names the request, unless the reason is the same for all.
fn about(request: &str, mut reason: Reason) -> Reason {
    if !matches!(reason.cause, Cause::NotRead | Cause::NoSlices) {
        let Text { en, zh } = &reason.sentence;
        reason.sentence = text!("Request {request}: {en}", "请求 {request}：{zh}");
    }
    reason
}

fn together(
    supplies: &[Vec<Supply>],
    constraints: &[DeviceConstraint],
    snapshot: &DeviceSnapshot,
    budget: &Budget,
) -> Reason {
    let least: usize = supplies.iter().filter_map(|alternatives| alternatives.iter().map(Supply::least).min()).sum();
    if least > MAX_DEVICES {
        let sentence = text!(
            "It comes to {least} devices, and Kubernetes gives one claim at most {MAX_DEVICES}. Split it into several.",
            "它共需要 {least} 个设备，而 Kubernetes 最多为一个声明分配 {MAX_DEVICES} 个。请拆分为多个声明。"
        );
        return Reason::new(Cause::TooMany, sentence);
    }
    let nodes: BTreeSet<_> = supplies.iter().flatten().flat_map(Supply::nodes).collect();
    let fitting: Vec<_> =
        nodes.iter().filter(|node| supply::fits(supplies, constraints, **node, budget)).take(6).collect();
    let constrained = fitting.is_empty()
        && !constraints.is_empty()
        && nodes.iter().any(|node| supply::fits(supplies, &[], *node, budget));
    if budget.is_exhausted() {
        let sentence = text!(
            "Each request could be met alone. There are too many combinations to tell whether one node meets them all.",
            "每个请求单独都能满足，但组合过多，无法判断是否有节点能同时满足全部请求。"
        );
        return Reason::new(Cause::NotEvaluated, sentence);
    }
    if fitting.is_empty() {
        let attributes =
            some_of(&constraints.iter().filter_map(|one| one.match_attribute().non_empty()).collect::<Vec<_>>());
        let sentence = match constrained {
            true => text!(
                "Enough devices are free, but on no node do enough of them have the same {attributes}, as its constraints demand.",
                "空闲设备足够，但没有任何节点上有足够多 {attributes} 相同的设备，无法满足约束。"
            ),
            false => text!(
                "Each request could be met alone, but no one node has free devices for all of them.",
                "每个请求单独都能满足，但没有任何一个节点的空闲设备能同时满足全部请求。"
            ),
        };
        return Reason::new(Cause::NotTogether, sentence);
    }
    if let Some(Error { message: Text { en, zh }, .. }) = &snapshot.unseen_claims {
        let sentence = text!(
            "Enough devices match, but whether claims of other namespaces hold them is not known. {en}",
            "匹配的设备足够，但无法得知它们是否被其他名称空间的声明占用。{zh}"
        );
        return Reason::new(Cause::NotRead, sentence);
    }
    let sentence = text!(
        "Enough matching devices are free. A pod must also fit their node in every other way, and a device's shared capacity is not checked here.",
        "匹配的空闲设备足够。容器组还须满足设备所在节点的其他调度条件；设备的共享容量未在此检查。"
    );
    let links = fitting.into_iter().flatten().map(|node| Cell::link(node, "nodes"));
    Reason::new(Cause::Enough, sentence).linking(links)
}

#[cfg(test)]
mod tests;
