//! The claims that a pod waits for.

use super::quotas;
use super::troubled_pod::TroubledPod;
use crate::base::text::{Label, Text};
use crate::features::problems::context::{Lookup, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::ClaimFacts;
use crate::features::problems::remedy::Remedy;
use crate::features::problems::{Code, Severity};
use crate::kube::dra::CLAIMS;
use crate::kube::resources::{DEPLOYMENTS, VOLUME_CLAIMS};
use crate::text;

/// The volume claims of a pod that exist and may be read, with those made for its ephemeral volumes.
pub fn claims(pod: &TroubledPod) -> Vec<Row> {
    let ephemeral = pod.spec().volumes().iter().filter(|volume| volume.ephemeral().exists());
    let names = ephemeral.map(|volume| format!("{}-{}", pod.row.name, volume.name()));
    let names = names.chain(pod.facts.spec.names_of(VOLUME_CLAIMS).map(str::to_owned));
    names.filter_map(|name| pod.context.each(VOLUME_CLAIMS).named(&name).cloned()).collect()
}

pub fn device_claims(pod: &TroubledPod) -> Vec<Row> {
    let uses = pod.facts.consumer.iter().flat_map(|consumer| &consumer.uses);
    uses.filter_map(|one| pod.context.each(CLAIMS).named(&one.claim).cloned()).collect()
}

/// What keeps a pod from every node alike.
pub fn unusable(pod: &TroubledPod) -> Option<Diagnosis> {
    pod.facts.spec.names_of(VOLUME_CLAIMS).find_map(|name| match pod.context.find(VOLUME_CLAIMS, name) {
        Lookup::Absent(suggestion) => {
            let sentence = text!("Volume claim {name} does not exist.", "存储卷声明 {name} 不存在。").then(suggestion);
            let found = pod.diagnose(Code::ClaimMissing, sentence).detail(quotas::used_up(pod.context, VOLUME_CLAIMS));
            Some(found.step(pod.edit_reference(VOLUME_CLAIMS, name)))
        }
        Lookup::Found(claim) if claim.is_deleting() => Some(pod.diagnose(
            Code::ClaimMissing,
            text!("Volume claim {name} is being deleted.", "存储卷声明 {name} 正在删除中。"),
        )),
        Lookup::Found(claim)
            if claim.facts::<ClaimFacts>()?.access_modes.iter().any(|mode| mode == "ReadWriteOncePod") =>
        {
            let holder = holder(pod, &claim, |_| true)?;
            let other = &holder.name;
            let sentence = text!(
                "Volume claim {name} is ReadWriteOncePod, and pod {other} uses it.",
                "存储卷声明 {name} 的访问模式为 ReadWriteOncePod，且正被容器组 {other} 使用。"
            );
            Some(held_by(pod, &holder, sentence))
        }
        _ => None,
    })
}

/// Another pod that is on a node and uses a claim.
fn holder(pod: &TroubledPod, claim: &Row, is_wanted: impl Fn(&Row) -> bool) -> Option<Row> {
    let others = pod.context.users_of(claim).filter(|other| other.uid != pod.row.uid && other.node.is_some());
    others.filter(|other| is_wanted(other)).min_by_key(|other| &other.created).cloned()
}

/// A holder that is on its way out is waited for, unless it is stuck.
fn held_by(pod: &TroubledPod, holder: &Row, sentence: Text) -> Diagnosis {
    let found = pod.diagnose(Code::VolumeHeld, sentence).linking([pod.context.link(holder)]);
    if holder.is_deleting() { found.caused_by(Role::Symptom, [holder]) } else { found }
}

/// Of the controller's `Multi-Attach error for volume "pv" …`. `None` once no pod elsewhere holds it.
pub fn held(pod: &TroubledPod, message: &str) -> Option<Diagnosis> {
    let volume = message.split('"').nth(1).unwrap_or_default();
    let claim =
        claims(pod).into_iter().find(|row| row.facts::<ClaimFacts>().is_some_and(|claim| claim.volume == volume));
    let found = match claim
        .as_ref()
        .and_then(|claim| Some((claim, holder(pod, claim, |other| other.node != pod.row.node)?)))
    {
        Some((claim, holder)) => {
            let (name, other, node) = (&claim.name, &holder.name, holder.node.as_deref().unwrap_or_default());
            let sentence = text!(
                "Volume {volume} of claim {name} can be attached to one node only, and pod {other} holds it on node {node}.",
                "声明 {name} 的存储卷 {volume} 只能挂接到一个节点，而节点 {node} 上的容器组 {other} 正占用它。"
            );
            held_by(pod, &holder, sentence).linking([pod.context.link(claim)])
        }
        None if claim.is_some() && message.contains("already used by pod") => return None,
        None => pod
            .diagnose(
                Code::VolumeHeld,
                text!("Volume {volume} is still attached to another node.", "存储卷 {volume} 仍挂接在另一个节点上。"),
            )
            .severity(Severity::Warning),
    };
    let top = pod.context.top(pod.row);
    let edit =
        top.is(DEPLOYMENTS).then(|| Remedy::edit(&top, "spec.strategy", Label("Edit the strategy", "修改更新策略")));
    Some(found.quoting(message).step(edit))
}
