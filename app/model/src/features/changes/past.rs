//! The changes to one object that the cluster still knows of.

use std::cmp::Reverse;

use serde_json::Value;

use super::revisions::{self, CONTROLLER_LAG, RevisionChange};
use super::{Author, ChangeKind, ObjectChange};
use crate::base::resource::{self, ObjectRef};
use crate::base::text::{Text, some_of};
use crate::features::helm::{self, ReleaseRevision};
use crate::features::problems::facts::EventFacts;
use crate::features::rollouts::WorkloadKind;
use crate::features::rollouts::timeline::Scaling;
use crate::kube::conditions::second_of;
use crate::kube::managed_fields::{Write, children, writes};
use crate::kube::resources::{CONFIG_MAPS, SECRETS};
use crate::kube::views::{Event, Object, RollingWorkload};
use crate::kube::{pod_template, references};
use crate::list::row::Cell;
use crate::review::field_path;
use crate::text;

/// An autoscaler can make hundreds.
const SHOWN_SCALINGS: usize = 3;

/// What was read about an object. Only a workload that rolls out has the last two.
#[derive(Default)]
pub struct Evidence {
    pub place: ObjectRef,
    pub kind: String,
    /// With its managed fields. Its metadata is enough, unless it rolls out.
    pub object: Value,
    pub revisions: Vec<Value>,
    pub events: Vec<Value>,
}

impl Evidence {
    /// What its pods read.
    pub fn references(&self) -> Vec<ObjectRef> {
        references::of(pod_template::spec(&self.place.resource, &self.object))
            .iter()
            .map(|one| self.place.sibling(one.resource, &one.name))
            .filter(|one| [CONFIG_MAPS, SECRETS].contains(&&*one.resource))
            .collect()
    }
}

/// The newest first.
pub fn of_object(Evidence { place, kind, object: raw, revisions, events }: &Evidence) -> Vec<ObjectChange> {
    let (object, link) = (Object::of(raw), link(place, kind));
    let change = |at, kind, words, tool: Option<&str>| ObjectChange {
        at,
        may_be_older: false,
        object: place.clone(),
        link: link.clone(),
        kind,
        words,
        author: tool.map_or(Author::Unknown, |tool| Author::Tool(tool.to_owned())),
    };
    let events: Vec<_> = events.iter().map(|event| EventFacts::of(Event::of(event))).collect();
    let mut sizes: Vec<_> =
        events.iter().filter_map(|event| Some((second_of(&event.last), event.written, Scaling::of(event)?))).collect();
    sizes.sort_by_key(|(at, written, _)| (*at, *written));
    let starts: Vec<_> = sizes.iter().filter(|(.., one)| one.is_start()).map(|(at, _, one)| (one.set, *at)).collect();
    let told = WorkloadKind::of(&place.resource)
        .map(|kind| revisions::tell(kind, RollingWorkload::of(raw), revisions, &starts));
    let (told, created) = (told.unwrap_or_default(), second_of(object.metadata().creation_timestamp()));
    let mut found = Vec::new();
    if told.first().is_none_or(|first| first.number != 1 || first.at < created) {
        // A controller often adds a finalizer or an annotation in the same second, and the creator may have written since.
        let is_alone = writes(object).count() == 1;
        let holds_content = |write: &Write| children(write.fields).any(|(field, _)| field != "metadata");
        let mut makers = writes(object).filter(|write| write.at <= created && (is_alone || holds_content(write)));
        let maker = makers.next().filter(|_| makers.next().is_none());
        found.push(change(created, ChangeKind::Created, None, maker.map(|write| write.manager)));
    }
    found.extend(told.iter().map(|one| ObjectChange {
        may_be_older: one.may_be_older,
        ..change(one.at, ChangeKind::Revision(one.number), Some(one.words.clone()), one.tool)
    }));
    let made_revision = |write: &Write| {
        let then =
            told.iter().filter(|one| !one.may_be_older && (write.at..=write.at + CONTROLLER_LAG).contains(&one.at));
        then.map(|one| one.tool).any(|tool| tool.is_none_or(|tool| tool == write.manager))
    };
    for write in writes(object).filter(|write| write.at > created && !made_revision(write)) {
        found.push(change(write.at, ChangeKind::Edited, fields(write), Some(write.manager)));
    }
    found.extend(
        scalings(&sizes, &told).into_iter().map(|(at, words)| change(at, ChangeKind::Scaled, Some(words), None)),
    );
    found.reverse();
    found.sort_by_key(|one| Reverse(one.at));
    found
}

pub fn link(place: &ObjectRef, kind: &str) -> Cell {
    Cell::object(resource::split(&place.resource).1, kind, place.namespace.as_deref().unwrap_or_default(), &place.name)
}

fn fields(write: Write) -> Option<Text> {
    let spelt = |path: &Vec<&str>| path.iter().fold(String::new(), |above, key| field_path(&above, key));
    let paths = some_of(&write.outline().iter().map(spelt).collect::<Vec<_>>());
    (!paths.is_empty()).then(|| text!("fields last set by this tool: {paths}", "最后由此工具设置的字段：{paths}"))
}

/// A Deployment's changes of size, from its events. Those that a rollout causes are left out.
fn scalings(all: &[(i64, u64, Scaling)], told: &[RevisionChange]) -> Vec<(i64, Text)> {
    let mut found = Vec::new();
    for (index, (at, _, scaling @ Scaling { set, from, to, .. })) in all.iter().enumerate() {
        let Some(current) = told.iter().rfind(|one| one.at <= *at).filter(|one| one.name == *set) else { continue };
        // Kubernetes drops and merges events, so the old ReplicaSets tell whether the rollout had ended.
        let mut earlier = told.iter().filter(|one| one.number < current.number && one.name != *set);
        let is_rolling = earlier.any(|one| one.emptied.is_none_or(|emptied| *at <= emptied + CONTROLLER_LAG));
        let is_first = *at <= current.at + CONTROLLER_LAG && scaling.is_start();
        let is_recreated = scaling.is_start() && index > 0 && all[index - 1].2.set != *set;
        if !is_rolling && !is_first && !is_recreated {
            let from = from.map(|from| format!("{from} ")).unwrap_or_default();
            found.push((*at, text!("replicas {from}→ {to}", "副本数 {from}→ {to}")));
        }
    }
    found.split_off(found.len().saturating_sub(SHOWN_SCALINGS))
}

pub fn of_release(release: ObjectRef, created: i64, revision: &ReleaseRevision) -> ObjectChange {
    let chart =
        revision.chart.as_ref().map(|chart| chart.to_string()).map(|chart| text!("chart {chart}", "Chart {chart}"));
    let failed = (revision.status == helm::FAILED).then(|| text!("it failed", "已失败"));
    let restored = revision.description.as_ref().and_then(|words| words.strip_prefix("Rollback to "));
    let restored = restored.map(|number| text!("back to revision {number}", "回到版本 {number}"));
    ObjectChange {
        at: created,
        may_be_older: false,
        link: helm::link(&release),
        object: release,
        kind: ChangeKind::Revision(revision.number),
        words: Some(Text::clauses([restored, chart, failed].into_iter().flatten()))
            .filter(|words| !words.en.is_empty()),
        author: revision.tool.clone().map_or(Author::Unknown, Author::Tool),
    }
}
