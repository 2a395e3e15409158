//! Why a pod gets no node. The scheduler counts nodes by reason and names no value, so its filters are worked out again.

mod filters;
mod occupancy;
mod surge;
mod topology;
mod wording;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use self::filters::Filters;
pub use self::occupancy::{Occupancy, OccupancyMemo};
use self::wording::Explanation;
use super::troubled_pod::TroubledPod;
use super::volumes;
use crate::base::text::{Label, Text, some_of};
use crate::cache::interner::Labels;
use crate::cache::snapshot::Rows;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{ClaimFacts, KeptJson, PodFacts, Scheduling};
use crate::features::problems::{Code, Severity};
use crate::kube::conditions::second_of;
use crate::kube::placement::NodeFacts;
use crate::kube::resources::NODES;
use crate::text;

const DEFAULT_SCHEDULER: &str = "default-scheduler";
/// How long a scheduler may take to look at a pod. The default one has twice as long, and a queue adds to that.
const QUEUE_SECONDS: i64 = 15;
const PODS_A_SECOND: usize = 10;
/// How long the scheduler may refuse a pod for a reason that no rule finds, such as a volume that is being made.
const UNEXPLAINED_SECONDS: i64 = 40;
/// How long a node that an autoscaler has ordered may take to come.
const SCALING_SECONDS: i64 = 600;
/// An owner's further pods are taken to be like the last of so many that differ, as those of a StatefulSet do.
const JUDGED_FOR_AN_OWNER: usize = 10;

#[derive(Clone)]
enum SchedulingResult {
    NoNode(Box<Explanation>),
    /// The same, but only until its rollout stops an old pod. With what the rollout waits for, unless it has halted.
    BehindOldPod(Box<Explanation>, Option<Vec<Row>>),
    /// A node fits once its terminating pods are gone.
    After(Vec<Row>),
    Fits,
}

/// The spec and the labels of some pods, and how scheduling them ends.
type KnownResult = ((KeptJson, Labels), SchedulingResult);

pub struct Scheduler<'a> {
    memo: &'a OccupancyMemo,
    /// How many of the namespace's pods no scheduler has looked at.
    queued: usize,
    /// By owner. The pods of one template are judged once.
    results: RefCell<HashMap<Box<str>, Vec<KnownResult>>>,
}

impl<'a> Scheduler<'a> {
    pub fn new(memo: &'a OccupancyMemo, pods: &Rows) -> Self {
        let troubles = pods.with::<PodFacts>().filter_map(|(_, pod)| pod.trouble.as_deref());
        let queued = troubles.filter(|trouble| trouble.scheduling == Scheduling::Unseen).count();
        Self { memo, queued, results: RefCell::default() }
    }

    pub fn diagnose(&self, pod: &TroubledPod) -> Option<Diagnosis> {
        match &pod.trouble.scheduling {
            Scheduling::Refused(said) => volumes::unusable(pod).or_else(|| self.refused(pod, said)),
            Scheduling::Unseen => unseen(pod, self.queued),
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

    fn schedule(&self, pod: &TroubledPod, nodes: &Rows) -> SchedulingResult {
        let (mut all, template) = (self.results.borrow_mut(), (pod.trouble.spec.clone(), pod.row.labels.clone()));
        let own = all.entry(pod.row.owner.as_deref().unwrap_or(&pod.row.uid).into()).or_default();
        // A DaemonSet's pods each have one node to judge.
        let is_shared = pod.facts.intended_node.is_none();
        let known = own.iter().find(|(other, _)| *other == template).or(own.get(JUDGED_FOR_AN_OWNER - 1));
        if let Some((_, result)) = known.filter(|_| is_shared) {
            return result.clone();
        }
        let failures = |with_terminating| {
            Filters::new(pod, nodes, move || self.memo.get(pod.context, with_terminating)).failures(&[])
        };
        let result = failures(true).map_or(SchedulingResult::Fits, |groups| match failures(false) {
            Ok(_) if surge::is_behind_old_pod(pod, &groups) => {
                SchedulingResult::BehindOldPod(Box::new(wording::explain(pod, &groups)), surge::awaited(pod))
            }
            Ok(_) => SchedulingResult::NoNode(Box::new(wording::explain(pod, &groups))),
            Err(node) => {
                let terminating = &self.memo.get(pod.context, false).left_out;
                SchedulingResult::After(
                    terminating.iter().filter(|one| one.node.as_deref() == Some(&node.name)).cloned().collect(),
                )
            }
        });
        own.extend(is_shared.then(|| (template, result.clone())));
        result
    }

    fn refused(&self, pod: &TroubledPod, said: &str) -> Option<Diagnosis> {
        let mut awaited = volumes::claims(pod);
        awaited.retain(|claim| claim.facts::<ClaimFacts>().is_some_and(|claim| !claim.is_bound()));
        awaited.extend(volumes::device_claims(pod));
        // The rule for devices blames the pod itself where a class stands in for a claim.
        awaited.extend((!pod.class_requests().is_empty()).then(|| pod.row.clone()));
        let nodes = pod.context.list(NODES);
        let no_node = text!("The scheduler finds no node for the pod.", "调度器找不到可运行该容器组的节点。");
        if is_getting_a_node(pod) {
            let sentence = text!("An autoscaler is adding a node for its pod.", "自动伸缩器正在为其容器组添加节点。");
            return Some(pod.diagnose(Code::Note, sentence).quoting(said));
        }
        let explained = |Explanation { sentence, others, variant, advice, step }| {
            let found = pod.diagnose(Code::Unschedulable, no_node.clone().then(sentence)).variant(variant);
            others.into_iter().fold(found.advising(advice).step(step), Diagnosis::detail).quoting(said)
        };
        let found = match nodes.as_ref().map(|nodes| self.schedule(pod, nodes)) {
            // Mending a claim would not be enough, so this is a cause of its own.
            Some(SchedulingResult::NoNode(explanation)) => return Some(explained(*explanation)),
            Some(SchedulingResult::BehindOldPod(explanation, awaited)) => {
                return Some(surge::explain(explained(*explanation), awaited.as_deref()));
            }
            Some(SchedulingResult::After(terminating)) => {
                let sentence =
                    text!("Another pod waits for its place on the node.", "另一个容器组在等待它在节点上的位置。");
                return Some(pod.diagnose(Code::Unschedulable, sentence).caused_by(Role::Symptom, &terminating));
            }
            None => {
                let unknown = text!(
                    "Which demand the nodes miss is not known without the right to list them.",
                    "没有列出节点的权限，无法得知节点不满足哪一项要求。"
                );
                pod.diagnose(Code::Unschedulable, no_node.then(wording::demands(pod)).then(unknown))
            }
            Some(SchedulingResult::Fits) => {
                let unknown = text!(
                    "A node passes all that Kubridge checks, so the cause has just gone or is not known.",
                    "有节点通过了 Kubridge 的所有检查，因此原因要么刚刚消除，要么未知。"
                );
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

/// The nodes that a pod without one could have, its claims' devices aside.
pub struct Screening<'a> {
    pod: &'a TroubledPod<'a>,
    nodes: &'a Rows,
    filters: Filters<'a>,
    pub passed: Vec<&'a NodeFacts>,
}

impl<'a> Screening<'a> {
    pub fn of(pod: &'a TroubledPod<'a>, nodes: &'a Rows, memo: &'a OccupancyMemo) -> Self {
        let filters = Filters::new(pod, nodes, move || memo.get(pod.context, true));
        Self { pod, nodes, passed: filters.passed(), filters }
    }

    /// About some nodes that did not pass.
    pub fn why_not(&self, names: &[String]) -> Text {
        let nodes = names.iter().filter_map(|name| self.nodes.named(name)?.facts());
        wording::explain(self.pod, &self.filters.misfits_of(nodes).unwrap_or_default()).sentence
    }
}

/// A node for a pod that has none, other than those in `closed`, or why there is no such node.
pub fn place(
    context: &Context,
    row: &Row,
    nodes: &Rows,
    closed: &[String],
    occupancy: &Arc<Occupancy>,
) -> Option<Result<String, Text>> {
    let pod = TroubledPod::of(context, row)?;
    let failures = Filters::new(&pod, nodes, || occupancy.clone()).failures(closed);
    Some(match failures {
        Err(node) => Ok(node.name.clone()),
        Ok(groups) if groups.is_empty() => Err(text!("There is no other node.", "没有其他节点。")),
        Ok(groups) => Err(wording::explain(&pod, &groups).sentence),
    })
}

/// By the events of Cluster Autoscaler and Karpenter.
fn is_getting_a_node(pod: &TroubledPod) -> bool {
    let mut orders =
        pod.events().iter().filter(|event| matches!(event.reason.as_str(), "TriggeredScaleUp" | "Nominated"));
    orders.next_back().is_some_and(|first| !pod.context.has_lasted(second_of(&first.first), SCALING_SECONDS))
}

fn waits() -> Text {
    text!("Its pod cannot be scheduled without it.", "它的容器组因此无法调度。")
}

fn unseen(pod: &TroubledPod, queued: usize) -> Option<Diagnosis> {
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
    let is_due = pod.has_lasted(QUEUE_SECONDS * (1 + i64::from(is_default)) + (queued / PODS_A_SECOND) as i64);
    is_due.then(|| pod.diagnose(Code::NoScheduler, sentence.then(usual)).step(edit))
}
