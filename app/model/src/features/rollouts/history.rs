//! A workload's revisions, read from its ReplicaSets or ControllerRevisions, and going back to one.

use serde_json::{Map, Value};

use super::WorkloadKind;
use super::status::observed;
use crate::base::error::{Error, ErrorKind};
use crate::kube::last_applied::LAST_APPLIED;
use crate::kube::pod::containers;
use crate::kube::views::{ControllerRevision, Object, PodTemplateSpec, ReplicaSet, RollingWorkload};
use crate::kube::well_known::DEPLOYMENT_REVISION;
use crate::text;

const EARLIER_NUMBERS: &str = "deployment.kubernetes.io/revision-history";

/// The annotations that an undo keeps from the Deployment, where it takes all others from the ReplicaSet.
const KEPT_BY_UNDO: [&str; 6] = [
    LAST_APPLIED,
    DEPLOYMENT_REVISION,
    EARLIER_NUMBERS,
    "deployment.kubernetes.io/desired-replicas",
    "deployment.kubernetes.io/max-replicas",
    "deprecated.deployment.rollback.to",
];

#[derive(Clone, Copy, Debug)]
pub struct Revision<'a> {
    workload: WorkloadKind,
    /// The ReplicaSet or ControllerRevision.
    pub object: Object<'a>,
    pub number: i64,
    /// It holds the workload's present template.
    pub current: bool,
}

/// The revisions that `object` controls among `candidates`, newest first. Numbers have gaps, since a restored
/// revision gets a new one. None is current until the controller has recorded a changed template.
pub fn history<'a>(
    workload: WorkloadKind,
    object: RollingWorkload,
    candidates: impl IntoIterator<Item = &'a Value>,
) -> Vec<Revision<'a>> {
    let owned = candidates
        .into_iter()
        .map(Object::of)
        .filter(|one| one.metadata().controller().uid() == object.metadata().uid());
    let mut revisions: Vec<_> = owned.map(|one| Revision::new(workload, one)).collect();
    revisions.sort_by_key(|revision| std::cmp::Reverse(revision.number));

    let template = comparable(workload, object.spec().template());
    let same = revisions.iter().position(|revision| revision.template() == template);
    // A ControllerRevision is never defaulted again, so after a cluster's upgrade it can differ and still be current.
    let named = |name| revisions.iter().position(|revision| revision.name() == name);
    let current = match workload {
        WorkloadKind::StatefulSet if observed(object) => {
            named(object.as_stateful_set().status().update_revision()).or(same)
        }
        _ => same,
    };
    if let Some(index) = current {
        revisions[index].current = true;
    }
    revisions
}

/// A template without what controllers and older API servers add to their copies of it.
fn comparable(workload: WorkloadKind, template: PodTemplateSpec) -> Value {
    let mut template = template.raw().clone();
    let hash = (workload == WorkloadKind::Deployment).then_some(("/metadata/labels", workload.revision_label()));
    for (parent, key) in [("", "$patch"), ("/metadata", "creationTimestamp")].into_iter().chain(hash) {
        if let Some(Value::Object(fields)) = template.pointer_mut(parent) {
            fields.remove(key);
        }
    }
    template
}

impl<'a> Revision<'a> {
    fn new(workload: WorkloadKind, object: Object<'a>) -> Self {
        let number = match workload {
            WorkloadKind::Deployment => annotation(object, DEPLOYMENT_REVISION).parse().unwrap_or_default(),
            _ => ControllerRevision::of(object.raw()).revision(),
        };
        Self { workload, object, number, current: false }
    }

    pub fn name(&self) -> &'a str {
        self.object.metadata().name()
    }

    pub fn created(&self) -> &'a str {
        self.object.metadata().creation_timestamp()
    }

    pub fn change_cause(&self) -> &'a str {
        annotation(self.object, "kubernetes.io/change-cause")
    }

    /// The numbers that a restored ReplicaSet had before, oldest first. A ControllerRevision keeps no such record.
    pub fn earlier_numbers(&self) -> Vec<i64> {
        annotation(self.object, EARLIER_NUMBERS).split(',').filter_map(|number| number.parse().ok()).collect()
    }

    /// The value that its pods have for [`WorkloadKind::revision_label`].
    pub fn hash(&self) -> &'a str {
        match self.workload {
            WorkloadKind::StatefulSet => self.name(),
            _ => self.object.metadata().labels().get(self.workload.revision_label()).unwrap_or_default(),
        }
    }

    pub(super) fn stored_template(&self) -> PodTemplateSpec<'a> {
        match self.workload {
            WorkloadKind::Deployment => ReplicaSet::of(self.object.raw()).spec().template(),
            _ => ControllerRevision::of(self.object.raw()).template(),
        }
    }

    /// The pod template, as it stood in the workload.
    pub fn template(&self) -> Value {
        comparable(self.workload, self.stored_template())
    }

    pub fn images(&self) -> Vec<String> {
        images(self.stored_template())
    }

    /// The workload as `kubectl rollout undo` leaves it. Replicas and strategy are no part of a revision.
    pub fn restore(&self, object: RollingWorkload) -> Result<Value, Error> {
        let number = self.number;
        if object.is_paused() {
            return Err(Error::invalid(text!(
                "A paused Deployment cannot be rolled back. Resume it first.",
                "已暂停的部署不能回滚。请先恢复它。"
            )));
        }
        if self.current {
            return Err(Error::invalid(text!(
                "The pod template already matches revision {number}.",
                "容器组模板已与版本 {number} 一致。"
            )));
        }
        if !self.stored_template().raw().is_object() || !object.spec().raw().is_object() {
            return Err(Error::invalid(text!(
                "Revision {number} holds no pod template.",
                "版本 {number} 中没有容器组模板。"
            )));
        }
        let mut restored = object.raw().clone();
        restored["spec"]["template"] = self.template();
        if self.workload == WorkloadKind::Deployment {
            let annotations = |from: Object, kept: bool| {
                let pairs = from.metadata().annotations().iter();
                let pairs = pairs.filter(|(key, _)| KEPT_BY_UNDO.contains(key) == kept);
                pairs.map(|(key, value)| (key.to_owned(), Value::from(value))).collect::<Map<_, _>>()
            };
            restored["metadata"]["annotations"] =
                annotations(**object, true).into_iter().chain(annotations(self.object, false)).collect();
        }
        Ok(restored)
    }
}

/// Finds a revision by its object's name, which unlike its number never changes.
pub fn find<'a>(revisions: &[Revision<'a>], name: &str) -> Result<Revision<'a>, Error> {
    revisions.iter().find(|revision| revision.name() == name).copied().ok_or_else(|| {
        let message = text!(
            "Revision {name} is no longer in the history. Choose another one.",
            "版本 {name} 已不在历史记录中。请选择其他版本。"
        );
        Error::new(ErrorKind::NotFound, message)
    })
}

/// The distinct images of a pod template, in the order in which its containers start.
pub fn images(template: PodTemplateSpec) -> Vec<String> {
    let mut images = Vec::new();
    for image in containers(template.spec()).iter().map(|container| container.image().to_owned()) {
        if !images.contains(&image) {
            images.push(image);
        }
    }
    images
}

fn annotation<'a>(object: Object<'a>, key: &str) -> &'a str {
    object.metadata().annotations().get(key).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::rollouts::samples::{controller_revision, replica_set, template, workload};
    use serde_json::json;

    #[test]
    fn history_is_by_owner_and_number_and_the_matching_template_is_current() {
        let mut foreign = replica_set(11, "box:2");
        foreign["metadata"]["ownerReferences"][0]["uid"] = json!("another");
        let candidates = [replica_set(9, "box:1"), foreign, replica_set(10, "box:2")];
        let listed = |image| {
            let revisions = history(WorkloadKind::Deployment, RollingWorkload::of(&workload(image)), &candidates);
            revisions.iter().map(|revision| (revision.number, revision.current)).collect::<Vec<_>>()
        };
        assert_eq!(listed("box:2"), [(10, true), (9, false)]);
        assert_eq!(listed("box:3"), [(10, false), (9, false)]);
    }

    #[test]
    fn a_restored_template_has_no_trace_of_its_revision() {
        let object = workload("box:2");
        for (kind, revision) in [
            (WorkloadKind::Deployment, replica_set(1, "box:1")),
            (WorkloadKind::DaemonSet, controller_revision(1, "box:1")),
        ] {
            let restored = history(kind, RollingWorkload::of(&object), [&revision])[0]
                .restore(RollingWorkload::of(&object))
                .unwrap();
            assert_eq!(restored["spec"]["template"], template("box:1"));
            assert_eq!(restored["spec"]["replicas"], 2);
        }
    }

    #[test]
    fn a_paused_deployment_and_the_current_revision_are_refused() {
        let (mut object, revisions) = (workload("box:2"), [replica_set(2, "box:2"), replica_set(1, "box:1")]);
        let history = history(WorkloadKind::Deployment, RollingWorkload::of(&object), &revisions);
        assert!(
            history[0]
                .restore(RollingWorkload::of(&object))
                .unwrap_err()
                .message
                .en
                .contains("already matches revision 2")
        );
        object["spec"]["paused"] = json!(true);
        assert!(history[1].restore(RollingWorkload::of(&object)).unwrap_err().message.en.contains("Resume it first"));
        assert_eq!(find(&history, "pruned").unwrap_err().kind, ErrorKind::NotFound);
    }
}
