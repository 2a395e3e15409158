//! When each of a workload's revisions was made, by which tool, and what it changed.

use std::collections::BTreeSet;

use serde_json::Value;

use super::template;
use crate::base::text::Text;
use crate::features::rollouts::WorkloadKind;
use crate::features::rollouts::history::{Revision, history};
use crate::kube::conditions::second_of;
use crate::kube::managed_fields::{last_write, writes};
use crate::kube::views::{Object, RollingWorkload, Scalable};
use crate::review::differences::{Difference, Step, differences, holds, overlap, owners};
use crate::text;

/// How many seconds a controller usually takes at most to record a changed template.
pub const CONTROLLER_LAG: i64 = 2;
const TEMPLATE: [Step; 2] = [Step::Field("spec"), Step::Field("template")];

pub struct RevisionChange<'a> {
    pub number: i64,
    pub at: i64,
    pub may_be_older: bool,
    pub words: Text,
    pub tool: Option<&'a str>,
    /// The name of its ReplicaSet or ControllerRevision.
    pub name: &'a str,
    /// When its ReplicaSet was last scaled, if that was to zero.
    pub emptied: Option<i64>,
}

/// A template under one of its numbers. One that was restored has had several.
struct Numbered<'a> {
    number: i64,
    revision: Revision<'a>,
    template: Value,
    /// The number that it was first made under, if this is a later one and that is known.
    restores: Option<i64>,
    /// Known exactly, unless a ReplicaSet was restored.
    at: Option<i64>,
}

/// The oldest first. `starts` are the times at which ReplicaSets were scaled up from zero, as far as events tell.
pub fn tell<'a>(
    kind: WorkloadKind,
    workload: RollingWorkload<'a>,
    candidates: &'a [Value],
    starts: &[(&str, i64)],
) -> Vec<RevisionChange<'a>> {
    let touched =
        |one: &Numbered| last_write(kind.revisions(), one.revision.object).max(second_of(one.revision.created()));
    let is_empty = |one: &Numbered| Scalable::of(one.revision.object.raw()).spec().replicas() == Some(0);
    let born = second_of(workload.metadata().creation_timestamp());
    let (all, object) = (numbered(kind, workload, candidates), **workload);
    let steps: Vec<_> = all.windows(2).map(|pair| differences(&pair[0].template, &pair[1].template)).collect();
    let present = workload.spec().template().raw();
    let pending = all.last().map(|last| differences(&last.template, present)).unwrap_or_default();
    let (mut told, mut next_at) = (Vec::new(), i64::MAX);
    for (index, one) in all.iter().enumerate().rev() {
        let earlier = index.checked_sub(1).map(|before| (&all[before], &steps[before]));
        let step = earlier.filter(|(before, _)| before.number + 1 == one.number).map(|(_, step)| step);
        let later: Vec<_> = steps[index..].iter().flatten().chain(&pending).collect();
        let tool = match step {
            Some(step) => holder(object, step, &later).or_else(|| writer(object, step, all[index - 1].at?, one.at?)),
            // A selector cannot be changed, so whoever holds it alone made the workload.
            None => only(owners(object, &[Step::Field("spec"), Step::Field("selector")]))
                .filter(|_| one.number == 1 && one.at >= Some(born)),
        };
        // The controller wrote a restored ReplicaSet then or later, and so did the tool.
        let bound = touched(one).min(next_at);
        let written = writes(object).filter(|write| Some(write.manager) == tool).map(|write| write.at).max();
        // The tool's latest write is the one that restored it only if a rollout followed.
        let began_rollout = |at: &i64| {
            let is_then = |(name, start): &(&str, i64)| {
                *name == one.revision.name() && (*at..=at + CONTROLLER_LAG).contains(start)
            };
            earlier
                .is_some_and(|(before, _)| touched(before) >= *at || (!is_empty(before) && starts.iter().any(is_then)))
        };
        let is_newest_set = kind == WorkloadKind::Deployment && index + 1 == all.len();
        let exact = one.at.or(written.filter(|at| is_newest_set && *at <= bound && began_rollout(at)));
        next_at = exact.unwrap_or(bound);
        let emptied = is_empty(one).then(|| touched(one));
        let (number, name, words) = (one.number, one.revision.name(), words(one, earlier));
        told.push(RevisionChange { number, at: next_at, may_be_older: exact.is_none(), words, tool, name, emptied });
    }
    told.reverse();
    told
}

fn numbered<'a>(kind: WorkloadKind, workload: RollingWorkload<'a>, candidates: &'a [Value]) -> Vec<Numbered<'a>> {
    let (mut all, born) = (Vec::new(), second_of(workload.metadata().creation_timestamp()));
    let revisions = history(kind, workload, candidates);
    for &revision in &revisions {
        let (created, mut numbers) = (second_of(revision.created()), revision.earlier_numbers());
        // A ControllerRevision keeps no record of its earlier numbers, but a later one with a lower number gives it away.
        let is_renumbered = kind != WorkloadKind::Deployment
            && revisions.iter().any(|other| other.number < revision.number && second_of(other.created()) > created);
        if is_renumbered
            && (born..=born + CONTROLLER_LAG).contains(&created)
            && revisions.iter().all(|one| one.number != 1)
        {
            numbers.push(1);
        }
        // It is also written when a workload that was made again adopts it.
        let written = last_write(kind.revisions(), revision.object);
        let renumbered =
            (is_renumbered && (created >= born || written > born + CONTROLLER_LAG)).then_some(written.max(created));
        let is_first_known = !is_renumbered || !numbers.is_empty();
        numbers.push(revision.number);
        all.extend(numbers.iter().enumerate().map(|(index, &number)| {
            Numbered {
                number,
                revision,
                template: revision.template(),
                restores: (index > 0).then_some(numbers[0]),
                at: if index + 1 == numbers.len() { renumbered } else { None }
                    .or((index == 0 && is_first_known).then_some(created)),
            }
        }));
    }
    all.sort_by_key(|one| (one.number, second_of(one.revision.created())));
    all.dedup_by_key(|one| one.number);
    all
}

fn only(managers: BTreeSet<&str>) -> Option<&str> {
    managers.first().copied().filter(|_| managers.len() == 1)
}

/// Whoever alone holds the values that a revision set and that have not changed since.
fn holder<'a>(workload: Object<'a>, step: &[Difference], later: &[&Difference]) -> Option<&'a str> {
    let lasting =
        step.iter().filter(|one| !one.after.is_null() && !later.iter().any(|other| overlap(&one.path, &other.path)));
    only(lasting.filter_map(|one| only(owners(workload, &[&TEMPLATE[..], &one.path].concat()))).collect())
}

/// Whoever alone wrote the template at the right moment. One who only removed something left no time.
fn writer<'a>(workload: Object<'a>, step: &[Difference], previous: i64, at: i64) -> Option<&'a str> {
    let timely = writes(workload).filter(|write| write.at > previous && (at - CONTROLLER_LAG..=at).contains(&write.at));
    let managers = timely.filter(|write| holds(write.fields, &TEMPLATE)).map(|write| write.manager);
    only(managers.collect()).filter(|_| step.iter().any(|one| !one.after.is_null()))
}

fn words(one: &Numbered, earlier: Option<(&Numbered, &Vec<Difference>)>) -> Text {
    let images = one.revision.images().join(", ");
    let Text { en, zh } = match earlier {
        None if one.number == 1 => text!("created with {images}", "创建，镜像为 {images}"),
        None => text!("{images}; the revision before it is no longer kept", "{images}；它的上一个版本已不再保留"),
        Some((before, step)) => {
            let (number, Text { en, zh }) = (before.number, template::describe(&one.template, step));
            match number + 1 == one.number {
                true => Text { en, zh },
                false => text!("compared with revision {number}: {en}", "与版本 {number} 相比：{zh}"),
            }
        }
    };
    match one.restores {
        Some(number) => text!("back to revision {number}: {en}", "回到版本 {number}：{zh}"),
        None => Text { en, zh },
    }
}
