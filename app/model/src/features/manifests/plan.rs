//! What the dry runs of an import's steps mean.

use serde_json::Value;

use super::apply::{self, managed_fields};
use super::{Effect, Step, address};
use crate::base::error::{Error, ErrorKind};
use crate::base::finding::Finding;
use crate::kube::last_applied::{record, without_record};
use crate::kube::views::Object;
use crate::review::{Notice, editable, findings, notices};
use crate::text;
use crate::yaml::Document;

/// `tried` has each document's step, and the cluster's refusal of its dry run if there was one.
pub fn finish(tried: Vec<(Step, Option<Error>)>, documents: &[Document]) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for ((mut step, refusal), document) in tried.into_iter().zip(documents) {
        step.write.redefined = steps.iter().any(|earlier| redefines(earlier, &step));
        let exists = step.write.seen.is_some();
        match refusal {
            Some(refusal) if step.write.redefined || steps.iter().any(|earlier| lacks(&refusal, earlier)) => {
                step.effect = if exists { Effect::ChangeLater } else { Effect::CreateLater };
            }
            Some(refusal) => {
                step.effect = Effect::Refused;
                step.sides.take_if(|_| exists);
                step.removed.clear();
                let whole = |error: Error| vec![Finding::error("", error.message)];
                step.findings.extend(findings::of_refusal(refusal, &step.write.manifest).unwrap_or_else(whole));
            }
            None => {}
        }
        document.locate(&mut step.findings);
        step.findings.iter_mut().for_each(|finding| _ = finding.place.get_or_insert(document.place()));
        steps.push(step);
    }
    steps
}

/// Whether `earlier` writes the definition of `step`'s kind.
fn redefines(earlier: &Step, step: &Step) -> bool {
    earlier.kind == address::DEFINITION
        && earlier.effect.writes()
        && earlier.effect != Effect::Record
        && earlier.write.object.name == step.write.object.resource
}

/// Whether a dry run failed only for want of what `earlier` will create: a Namespace, a ServiceAccount, a
/// PriorityClass.
fn lacks(refusal: &Error, earlier: &Step) -> bool {
    let name = &earlier.write.object.name;
    let said = refusal.detail.as_deref().unwrap_or_default();
    // What comes before is the refused object's own kind and name.
    let reason = said.split_once(" is forbidden: ").map_or(said, |(_, reason)| reason);
    matches!(earlier.effect, Effect::Create | Effect::CreateLater)
        && matches!(refusal.kind, ErrorKind::NotFound | ErrorKind::Forbidden)
        && reason.ends_with(" found")
        && reason.to_lowercase().contains(&earlier.kind.to_lowercase())
        && reason.split([' ', '"']).any(|word| word == name)
}

/// For an object that is to be created.
pub fn owner_warning(manifest: Object) -> Option<Notice> {
    let owner = manifest.metadata().owner_references().first()?;
    let (kind, name) = (owner.kind(), owner.name());
    Some(Notice::Warning(text!(
        "It names {kind} {name} as its owner. Unless that very object is in this cluster, Kubernetes deletes it again.",
        "它以 {kind} {name} 为所有者。如果该对象不在此集群中，Kubernetes 会将它再次删除。"
    )))
}

/// Notes what a step does that turns `live` into `result`. Gives the sides to show, if they differ.
pub fn classify_change(step: &mut Step, live: &Value, result: &Value) -> Option<[Value; 2]> {
    let [before, after] = visible(live, result);
    (step.removed, step.sides) = (apply::removed(&before, &after), None);
    if before != after {
        step.effect = Effect::Change;
        step.write.takeovers = managed_fields::takeovers(live, result);
        step.notices = notices(&step.write.object.resource, live, result);
    } else if record(live) == record(result) {
        step.effect = Effect::Unchanged;
    } else {
        step.effect = Effect::Record;
    }
    if step.effect.writes() && !apply::was_applied(live) {
        step.notices.push(Notice::Info(text!(
            "No file was applied to it before, so whatever this file lacks stays, as with kubectl apply. To remove a field, set it to null.",
            "此前没有文件应用到该对象，因此本文件中没有的内容都会保留，这与 kubectl apply 一致。如需删除某个字段，请将其设为 null。"
        )));
    }
    (before != after).then_some([before, after])
}

/// Both sides as the preview compares them. A file changes the status only of a kind with no status subresource.
pub fn visible(live: &Value, next: &Value) -> [Value; 2] {
    [live, next].map(|object| {
        let mut shown = without_record(editable(object));
        if let Some(status) = object.get("status").filter(|_| live["status"] != next["status"]) {
            shown["status"] = status.clone();
        }
        shown
    })
}
