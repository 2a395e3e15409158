//! The steps of past and present rollouts, rebuilt from events, revisions and conditions.

use serde::{Deserialize, Serialize};

use super::WorkloadKind;
use super::history::Revision;
use super::snapshot::RolloutSnapshot;
use crate::base::route::Link;
use crate::base::text::Text;
use crate::features::problems::facts::EventFacts;
use crate::kube::views::NonEmpty;
use crate::text;

const MAX_STEPS: usize = 100;
/// A revision's first event follows it within this many seconds, unless that event has expired.
const EVENT_LAG: i64 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepKind {
    Revision,
    Up,
    Down,
    Done,
    Warning,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// An RFC 3339 time.
    pub time: String,
    pub mark: StepKind,
    pub words: Text,
    /// Images, or the cluster's own words.
    pub detail: String,
    pub link: Option<Link>,
}

impl Step {
    fn new(time: &str, mark: StepKind, words: Text, detail: &str) -> Self {
        Self { time: time.to_owned(), mark, words, detail: detail.to_owned(), link: None }
    }
}

/// Newest first.
pub fn steps(snapshot: &RolloutSnapshot) -> Vec<Step> {
    let mut steps: Vec<Step> = snapshot.revisions().iter().rev().map(|revision| created(snapshot, revision)).collect();
    steps.extend(occurrences(snapshot.events()).into_iter().map(|(time, event)| of_event(snapshot, time, event)));
    steps.extend(outcome(snapshot));
    // The sort is stable, so within a second a revision comes before its steps, and those before the outcome.
    steps.sort_by(|one, other| one.time.cmp(&other.time));
    steps.into_iter().rev().take(MAX_STEPS).collect()
}

/// Says which steps are missing because the cluster has dropped their events.
pub fn expiry(snapshot: &RolloutSnapshot) -> Option<Text> {
    let second = |time: &str| time.parse().ok().map(jiff::Timestamp::as_second);
    let Some(oldest) = snapshot.events.as_ref()?.iter().filter_map(|event| second(&event.first)).min() else {
        return Some(text!(
            "The cluster holds no events for this workload, so revisions alone are shown. Events expire, usually after an hour.",
            "集群中没有该工作负载的事件，因此仅显示版本。事件通常在一小时后过期。"
        ));
    };
    let began = snapshot.revisions().iter().filter_map(|revision| second(revision.created())).min()?;
    (oldest - began > EVENT_LAG).then(|| {
        text!(
            "Earlier events have expired, so earlier rollouts show their revisions alone.",
            "较早的事件已过期，因此较早的发布仅显示版本。"
        )
    })
}

/// An event that repeats keeps only its first and its last time. Oldest first.
fn occurrences<'a>(events: &[&'a EventFacts]) -> Vec<(&'a str, &'a EventFacts)> {
    let mut found: Vec<_> = events.iter().map(|event| (event.last.as_str(), *event)).collect();
    found.sort_by_key(|(time, event)| (*time, event.written));
    for event in events.iter().filter(|event| event.first != event.last && !event.warning) {
        let later = |(time, other): &(&str, &EventFacts)| (*time, other.born) > (event.first.as_str(), event.born);
        found.insert(found.iter().position(later).unwrap_or(found.len()), (&event.first, event));
    }
    found
}

fn created(snapshot: &RolloutSnapshot, revision: &Revision) -> Step {
    let number = revision.number;
    // Restoring a ControllerRevision leaves a gap below its new number, and so does pruning another.
    let lower = snapshot.revisions().iter().filter(|other| other.number < number).count();
    let in_doubt = snapshot.workload != WorkloadKind::Deployment && (lower as i64) < number - 1;
    let words = match revision.earlier_numbers().first() {
        Some(first) => {
            text!(
                "Revision {first} created, later restored as revision {number}",
                "创建版本 {first}，之后恢复为版本 {number}"
            )
        }
        None if snapshot.was_restored(revision) => {
            text!("A revision created, later restored as revision {number}", "创建了一个版本，之后恢复为版本 {number}")
        }
        None if in_doubt => text!("Created what is now revision {number}", "创建了现在的版本 {number}"),
        None => text!("Revision {number} created", "创建版本 {number}"),
    };
    Step::new(revision.created(), StepKind::Revision, words, &revision.images().join(", "))
}

fn of_event(snapshot: &RolloutSnapshot, time: &str, event: &EventFacts) -> Step {
    let words: Vec<&str> = event.message.split_whitespace().collect();
    let known = match (event.reason.as_str(), &words[..]) {
        ("ScalingReplicaSet", _) => Scaling::of(event).map(|scaling| scaled(snapshot, time, scaling)),
        // A DaemonSet says "Created pod: NAME", and a StatefulSet "create Pod NAME in StatefulSet …".
        ("SuccessfulCreate", [_, "pod:" | "Pod", name, ..]) => {
            Some(Step::new(time, StepKind::Up, text!("Created pod {name}", "创建容器组 {name}"), ""))
        }
        ("SuccessfulDelete", [_, "pod:" | "Pod", name, ..]) => {
            Some(Step::new(time, StepKind::Down, text!("Deleted pod {name}", "删除容器组 {name}"), ""))
        }
        _ => None,
    };
    let mark = if event.warning { StepKind::Warning } else { StepKind::Other };
    let mut step = known.unwrap_or_else(|| Step::new(time, mark, Text::verbatim(&event.reason), &event.message));
    if let (Text { en, zh }, merged @ 1..) = (&step.words, event.merged) {
        step.words = text!(
            "{en}, after {merged} more that Kubernetes did not keep",
            "{zh}（此前另有 {merged} 步未被 Kubernetes 保留）"
        );
    }
    step
}

/// What a Deployment's event says of one of its ReplicaSets.
pub struct Scaling<'a> {
    pub set: &'a str,
    pub up: bool,
    pub from: Option<&'a str>,
    pub to: &'a str,
}

impl<'a> Scaling<'a> {
    /// Kubernetes has written `to 2`, `to 2 from 1` and `from 1 to 2`.
    pub fn of(event: &'a EventFacts) -> Option<Self> {
        let words: Vec<_> = event.message.split_whitespace().collect();
        let ["Scaled", direction, "replica", "set", set, sizes @ ..] = &words[..] else { return None };
        let size = |word| sizes.windows(2).find(|pair| pair[0] == word).map(|pair| pair[1]);
        Some(Self { set, up: *direction == "up", from: size("from"), to: size("to")? })
    }

    pub fn is_start(&self) -> bool {
        self.up && self.from.is_none_or(|from| from == "0")
    }
}

fn scaled(snapshot: &RolloutSnapshot, time: &str, Scaling { set: name, up, from, to }: Scaling) -> Step {
    let (from_en, from_zh) = match from {
        Some(from) => (format!(" from {from}"), format!("从 {from} ")),
        None => Default::default(),
    };
    let revision = snapshot.revisions().iter().find(|revision| revision.name() == name);
    let Text { en, zh } = revision.map_or_else(|| text!("replica set {name}", "副本集 {name}"), all_numbers);
    let (mark, words) = match up {
        true => (StepKind::Up, text!("Scaled up {en}{from_en} to {to}", "{zh} {from_zh}扩容到 {to}")),
        false => (StepKind::Down, text!("Scaled down {en}{from_en} to {to}", "{zh} {from_zh}缩容到 {to}")),
    };
    let link = revision.map(|_| snapshot.named_link(snapshot.workload.revisions(), name));
    Step { link, ..Step::new(time, mark, words, "") }
}

/// Kubernetes does not record when a ReplicaSet got a new number, so a step names each that it has had.
fn all_numbers(revision: &Revision) -> Text {
    let (number, earlier) = (revision.number, revision.earlier_numbers());
    if earlier.is_empty() {
        return text!("revision {number}", "版本 {number}");
    }
    let earlier: Vec<_> = earlier.iter().map(i64::to_string).collect();
    let (en, zh) = (earlier.join(" or "), earlier.join(" 或 "));
    text!("revision {en} (now {number})", "版本 {zh}（现为 {number}）")
}

/// Only a Deployment records when and how its last rollout came to rest.
fn outcome(snapshot: &RolloutSnapshot) -> Option<Step> {
    let condition = snapshot.object.condition("Progressing");
    let (mark, words) = match condition.reason() {
        _ if snapshot.workload != WorkloadKind::Deployment => return None,
        "NewReplicaSetAvailable" => (StepKind::Done, text!("Rollout completed", "发布完成")),
        "ProgressDeadlineExceeded" => (StepKind::Warning, text!("Progress deadline exceeded", "已超过进度期限")),
        "DeploymentPaused" => (StepKind::Other, text!("Paused", "已暂停")),
        _ => return None,
    };
    Some(Step::new(condition.last_update_time().non_empty()?, mark, words, ""))
}

#[cfg(test)]
mod tests {
    use crate::kube::views::RollingWorkload;

    use super::*;
    use crate::features::rollouts::samples::{controller_revision, event, place, replica_set, time, workload};

    /// Oldest first, with the note on expiry.
    fn told(events: Option<&[EventFacts]>) -> (Vec<String>, Option<String>) {
        let (place, object, revisions) =
            (place(), workload("box:2"), [replica_set(1, "box:1"), replica_set(2, "box:2")]);
        let mut snapshot = RolloutSnapshot::new(WorkloadKind::Deployment, &place, RollingWorkload::of(&object))
            .with_revisions(Some(&revisions));
        snapshot.events = events.map(|events| events.iter().collect());
        (steps(&snapshot).into_iter().rev().map(|step| step.words.en).collect(), expiry(&snapshot).map(|note| note.en))
    }

    fn scaling(rest: &str, second: i64, order: u64) -> EventFacts {
        event("ScalingReplicaSet", &format!("Scaled {rest}"), second, order)
    }

    #[test]
    fn the_steps_of_one_second_keep_their_order_in_every_wording() {
        let events = [
            scaling("up replica set web-2 from 1 to 2", 201, 4),
            scaling("down replica set web-1 to 1 from 2", 201, 3),
            scaling("up replica set web-2 to 1", 200, 2),
            scaling("up replica set web-1 from 0 to 2", 100, 1),
        ];
        let expected = [
            "Revision 1 created",
            "Scaled up revision 1 from 0 to 2",
            "Revision 2 created",
            "Scaled up revision 2 to 1",
            "Scaled down revision 1 from 2 to 1",
            "Scaled up revision 2 from 1 to 2",
        ];
        assert_eq!(told(Some(&events)), (expected.map(String::from).to_vec(), None));
    }

    #[test]
    fn a_step_of_a_restored_revision_names_the_number_that_it_was_made_under() {
        let (place, object, mut restored) = (place(), workload("box:1"), replica_set(1, "box:1"));
        let event = scaling("up replica set web-1 from 0 to 2", 100, 1);
        for (earlier, now, named) in [("1", "3", "1 (now 3)"), ("1,3", "5", "1 or 3 (now 5)")] {
            restored["metadata"]["annotations"] = serde_json::json!({
                "deployment.kubernetes.io/revision": now, "deployment.kubernetes.io/revision-history": earlier,
            });
            let mut snapshot = RolloutSnapshot::new(WorkloadKind::Deployment, &place, RollingWorkload::of(&object))
                .with_revisions(Some([&restored]));
            snapshot.events = Some(vec![&event]);
            assert_eq!(steps(&snapshot)[0].words.en, format!("Scaled up revision {named} from 0 to 2"));
        }
    }

    #[test]
    fn a_controller_revision_is_not_said_to_be_created_under_a_number_that_it_may_have_got_later() {
        let told = |numbers: [i64; 2]| {
            let (place, object) = (place(), workload("box:2"));
            let mut revisions = [controller_revision(1, "box:1"), controller_revision(2, "box:2")];
            revisions.iter_mut().zip(numbers).for_each(|(revision, number)| revision["revision"] = number.into());
            let snapshot = RolloutSnapshot::new(WorkloadKind::DaemonSet, &place, RollingWorkload::of(&object))
                .with_revisions(Some(&revisions));
            steps(&snapshot).into_iter().rev().map(|step| step.words.en).collect::<Vec<_>>()
        };
        assert_eq!(told([1, 2]), ["Revision 1 created", "Revision 2 created"]);
        assert_eq!(told([3, 2])[0], "A revision created, later restored as revision 3");
        assert_eq!(told([3, 4]), ["Created what is now revision 3", "Created what is now revision 4"]);
    }

    #[test]
    fn a_step_that_happened_again_is_shown_at_both_times() {
        let again =
            EventFacts { last: time(300).into(), written: 9, ..event("SuccessfulCreate", "Created pod: a", 200, 1) };
        let (steps, _) =
            told(Some(&[event("SuccessfulDelete", "delete Pod b in StatefulSet web successful", 200, 2), again]));
        assert_eq!(steps[2..], ["Created pod a", "Deleted pod b", "Created pod a"]);
    }

    #[test]
    fn steps_that_kubernetes_merged_are_said_to_be_missing() {
        let combined = EventFacts::of(crate::kube::views::Event::of(&serde_json::json!({
            "reason": "SuccessfulCreate", "message": "(combined from similar events): Created pod: a", "count": 4,
            "firstTimestamp": time(201), "lastTimestamp": time(209),
        })));
        assert_eq!(told(Some(&[combined])).0[2..], ["Created pod a, after 3 more that Kubernetes did not keep"]);
    }

    #[test]
    fn expired_events_leave_the_revisions_and_a_note_but_unreadable_ones_are_not_called_expired() {
        let (steps, note) = told(Some(&[]));
        assert_eq!(steps, ["Revision 1 created", "Revision 2 created"]);
        assert!(note.unwrap().contains("revisions alone"));
        assert!(told(Some(&[scaling("up replica set web-2 to 1", 200, 1)])).1.unwrap().starts_with("Earlier events"));
        assert_eq!(told(None).1, None);
    }
}
