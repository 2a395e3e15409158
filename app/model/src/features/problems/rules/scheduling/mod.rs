//! Why a pod gets no node. The scheduler counts nodes by reason and names no value, so its filters are worked out again.

mod filters;
mod occupancy;
mod topology;
mod wording;

use std::cell::RefCell;
use std::collections::HashMap;

use self::filters::Filters;
pub use self::occupancy::OccupancyMemo;
use self::wording::Explanation;
use super::troubled_pod::TroubledPod;
use super::volumes;
use crate::base::text::{Label, Text, some_of};
use crate::cache::interner::Labels;
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{ClaimFacts, KeptJson, Scheduling};
use crate::features::problems::{Code, Severity};
use crate::kube::resources::NODES;
use crate::text;

const DEFAULT_SCHEDULER: &str = "default-scheduler";
/// How long a scheduler may take to look at a pod. The default one may have a long queue.
const DEFAULT_QUEUE_SECONDS: i64 = 60;
const OTHER_QUEUE_SECONDS: i64 = 15;
/// How long the scheduler may refuse a pod for a reason that no rule finds, such as a volume that is being made.
const UNEXPLAINED_SECONDS: i64 = 40;

pub struct Scheduler<'a> {
    memo: &'a OccupancyMemo,
    /// The pods of one template are judged once.
    explained: RefCell<HashMap<(KeptJson, Labels), Option<Explanation>>>,
}

impl<'a> Scheduler<'a> {
    pub fn new(memo: &'a OccupancyMemo) -> Self {
        Self { memo, explained: RefCell::default() }
    }

    pub fn diagnose(&self, pod: &TroubledPod) -> Option<Diagnosis> {
        match &pod.trouble.scheduling {
            Scheduling::Refused(said) => volumes::unusable(pod).or_else(|| self.refused(pod, said)),
            Scheduling::Unseen => unseen(pod),
            Scheduling::Gated => {
                let gates = some_of(&pod.spec().scheduling_gates().iter().map(|gate| gate.name()).collect::<Vec<_>>());
                Some(pod.diagnose(
                    Code::Gated,
                    text!("Scheduling gates hold the pod back: {gates}.", "调度门阻止了该容器组的调度：{gates}。"),
                ))
            }
            Scheduling::Preempting | Scheduling::Bound => None,
        }
    }

    fn refused(&self, pod: &TroubledPod, said: &str) -> Option<Diagnosis> {
        let mut awaited = volumes::claims(pod);
        awaited.retain(|claim| claim.facts::<ClaimFacts>().is_some_and(|claim| !claim.is_bound()));
        awaited.extend(volumes::device_claims(pod));
        let nodes = pod.context.list(NODES);
        let explanation = nodes.as_ref().and_then(|nodes| {
            let explain = || Some(wording::explain(pod, &Filters::new(pod, nodes, self.memo).misfits()?));
            self.explained
                .borrow_mut()
                .entry((pod.trouble.spec.clone(), pod.row.labels.clone()))
                .or_insert_with(explain)
                .clone()
        });
        let no_node = text!("The scheduler finds no node for the pod.", "调度器找不到可运行该容器组的节点。");
        let found = match explanation {
            // Mending a claim would not be enough, so this is a cause of its own.
            Some(Explanation { sentence, others, variant, step }) => {
                let found = pod.diagnose(Code::Unschedulable, no_node.then(sentence)).variant(variant).step(step);
                return Some(others.into_iter().fold(found, Diagnosis::detail).quoting(said));
            }
            None if nodes.is_none() => {
                let unknown = text!(
                    "Which demand the nodes miss is not known without the right to list them.",
                    "没有列出节点的权限，无法得知节点不满足哪一项要求。"
                );
                pod.diagnose(Code::Unschedulable, no_node.then(wording::demands(pod)).then(unknown))
            }
            None => {
                let unknown = text!("The cause is none that Kubridge checks.", "原因不在 Kubridge 的检查范围之内。");
                pod.diagnose(Code::Unschedulable, no_node.then(unknown)).severity(Severity::Warning)
            }
        };
        let is_due = (nodes.is_none() && awaited.is_empty()) || pod.has_lasted(UNEXPLAINED_SECONDS);
        Some(match is_due {
            true => found.quoting(said).caused_by(Role::Fallback, &awaited),
            false => {
                Diagnosis { sentence: waits(), ..found }.severity(Severity::Warning).caused_by(Role::Symptom, &awaited)
            }
        })
    }
}

fn waits() -> Text {
    text!("Its pod cannot be scheduled without it.", "它的容器组因此无法调度。")
}

fn unseen(pod: &TroubledPod) -> Option<Diagnosis> {
    let name = pod.spec().scheduler_name();
    let is_default = name == DEFAULT_SCHEDULER;
    let sentence = text!(
        "No scheduler has looked at the pod. It asks for the scheduler {name}.",
        "没有调度器处理过该容器组。它指定的调度器是 {name}。"
    );
    let usual =
        (!is_default).then(|| text!("The usual one is {DEFAULT_SCHEDULER}.", "通常使用的是 {DEFAULT_SCHEDULER}。"));
    let edit = pod.context.edit_template(pod.row, Label("Edit the scheduler", "修改调度器"), |_| {
        (!is_default).then(|| "schedulerName".into())
    });
    // The scheduler is silent too while a volume is being made for the node that it has picked, or a claim is missing.
    let mut awaited = volumes::claims(pod);
    awaited.retain(|claim| claim.facts::<ClaimFacts>().is_some_and(|claim| !claim.is_bound() && claim.has_node));
    if !awaited.is_empty() {
        return Some(pod.diagnose(Code::Unschedulable, waits()).caused_by(Role::Symptom, &awaited));
    }
    let is_due = pod.has_lasted(if is_default { DEFAULT_QUEUE_SECONDS } else { OTHER_QUEUE_SECONDS });
    is_due.then(|| pod.diagnose(Code::NoScheduler, sentence.then(usual)).step(edit))
}
