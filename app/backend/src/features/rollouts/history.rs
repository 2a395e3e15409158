//! Reading revisions to compare or restore them. All of it bypasses the cache.

use kubridge_model::actions::refusal;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::rollouts::history::{find, history};
use kubridge_model::features::rollouts::{WorkloadKind, WorkloadRef};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::views::{Object, ObjectList, RollingWorkload};
use kubridge_model::review::Change;
use kubridge_model::review::redact;
use serde_json::Value;

use crate::{Call, Connection};

/// The pod templates of two revisions, each named by its ReplicaSet or ControllerRevision.
pub async fn revision_templates(
    connection: &Connection,
    place: &ObjectRef,
    names: [String; 2],
) -> Result<[Value; 2], Error> {
    let (workload, object, candidates) = with_revisions(connection, place, &WorkloadKind::ALL).await?;
    let revisions = history(workload, RollingWorkload::of(&object), &candidates);
    let [before, after] = names.map(|name| find(&revisions, &name).map(|revision| revision.template()));
    Ok([before?, after?])
}

/// The change that `kubectl rollout undo` would make. Nothing is written: it takes the path of any other edit.
pub async fn plan_rollback(connection: &Connection, target: &Target, revision: &str) -> Result<Change, Error> {
    let (workload, object, candidates) = with_revisions(connection, &target.object, &WorkloadKind::ALL).await?;
    if Object::of(&object).metadata().uid() != target.uid {
        return Err(refusal::replaced(target));
    }
    let draft = find(&history(workload, RollingWorkload::of(&object), &candidates), revision)?
        .restore(RollingWorkload::of(&object))?;
    // A template merged with a later edit would be no revision at all.
    let pinned = ["spec.template", "spec.paused"].map(String::from).to_vec();
    Ok(Change { object: target.object.clone(), original: Some(object), draft, pinned })
}

/// A workload, and the revisions that its selector finds.
pub(super) async fn with_revisions(
    connection: &Connection,
    place: &ObjectRef,
    allowed: &[WorkloadKind],
) -> Result<(WorkloadKind, Value, Vec<Value>), Error> {
    let workload = WorkloadKind::require(place, allowed)?;
    let mut object = connection.get(place).await?;
    redact::for_display(&place.resource, &mut object);
    let call = Call::new(Verb::List, &place.sibling(workload.revisions(), ""));
    let list = connection
        .send(call.parameter("labelSelector", WorkloadRef::of(place, RollingWorkload::of(&object)).selector))
        .await?
        .body;
    Ok((workload, object, ObjectList::of(&list).items().raw_items().to_vec()))
}
