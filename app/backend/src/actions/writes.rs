//! The one-step changes: delete, restart and new images. Each fails if the object was replaced meanwhile.

use jiff::Timestamp;
use kubridge_model::actions::{Presence, Propagation, operation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::base::text::Text;
use kubridge_model::features::pipelines::PipelineAction;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::image;
use kubridge_model::kube::image::ImageChange;
use kubridge_model::kube::json::Fields;
use kubridge_model::{review, text};
use serde_json::{Value, json};

use crate::cache::Cache;
use crate::cluster::failure;
use crate::store::audit::AuditEntry;
use crate::{Call, Connection, PatchType};

const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";
/// All that the API server says when a JSON Patch's `test` operation fails.
const FAILED_TEST: &str = "the server rejected our request due to an error in our request";

pub async fn delete(connection: &Connection, target: &Target, propagation: Propagation) -> Result<(), Error> {
    let options = json!({"propagationPolicy": propagation, "preconditions": {"uid": target.uid}});
    match connection.send(Call::new(Verb::Delete, &target.object).body(&options)).await {
        Err(error) if error.kind == ErrorKind::Conflict => Err(Error { detail: error.detail, ..replaced(target) }),
        other => other.map(drop),
    }
}

/// Asks the cluster itself, by a list of one name: whoever sees the row may list, but perhaps not get.
pub async fn presence(connection: &Connection, target: &Target) -> Result<Presence, Error> {
    let call = Call::new(Verb::List, &target.object)
        .parameter("fieldSelector", crate::cluster::watch::named(&target.object.name));
    let list = connection.send(call).await?.body;
    let found = list.items("items").iter().find(|object| object.string("metadata.uid") == target.uid);
    let warnings =
        |object| kubridge_model::features::devices::held_warning(object).into_iter().chain(review::managers(object));
    Ok(found.map_or(Presence::OnlyInCache, |object| Presence::InCluster(warnings(object).collect())))
}

/// Drops a row from the cache, if the cluster confirms that its object is gone. The cluster is not changed.
pub async fn forget(connection: &Connection, target: &Target) -> Result<(), Error> {
    if presence(connection, target).await? != Presence::OnlyInCache {
        return Err(Error::new(ErrorKind::Conflict, failure::changed_meanwhile(&target.object.qualified_name())));
    }
    connection.shared::<Cache>().forget(target);
    Ok(())
}

/// Says why, if the restart will not replace every pod by itself.
pub async fn restart(connection: &Connection, target: &Target) -> Result<Option<Text>, Error> {
    // A role may hold `patch` without `get`; the uid in the patch guards it all the same.
    let current = match connection.get(&target.object).await {
        Ok(current) if current.string("metadata.uid") != target.uid => return Err(replaced(target)),
        Err(error) if error.kind == ErrorKind::Forbidden => Value::Null,
        other => other?,
    };
    let mut patch = restart_patch(&target.object, &current)?;
    patch["metadata"] = json!({"uid": target.uid});
    let call = Call::patch(&target.object, PatchType::Strategic, &patch);
    Ok(operation::rollout_hold(&connection.send(call.audited_as(PipelineAction::RestartWorkload.name())).await?.body))
}

pub async fn set_images(connection: &Connection, target: &Target, changes: &[ImageChange]) -> Result<(), Error> {
    let allowed = require_pipeline_right(connection, PipelineAction::UpdateImageTag, &target.object).await;
    if allowed.is_err() {
        connection
            .audit(AuditEntry::about(PipelineAction::UpdateImageTag.name(), &target.object).outcome(&allowed))
            .await;
    }
    allowed?;
    let call = Call::patch(&target.object, PatchType::Json, &image::patch(target, changes));
    let sent = connection.send(call.audited_as(PipelineAction::UpdateImageTag.name())).await;
    sent.map(drop).map_err(|error| explain_failed_test(error, &target.object))
}

pub(crate) fn explain_failed_test(error: Error, object: &ObjectRef) -> Error {
    if error.detail.as_deref() != Some(FAILED_TEST) {
        return error;
    }
    Error { kind: ErrorKind::Conflict, message: failure::changed_meanwhile(&object.qualified_name()), ..error }
}

/// `current` is null if the workload could not be read.
pub(crate) fn restart_patch(workload: &ObjectRef, current: &Value) -> Result<Value, Error> {
    if current.flag("spec.paused") {
        let name = workload.qualified_name();
        return Err(Error::invalid(text!(
            "{name} is paused, so a restart would not begin. Resume it first.",
            "{name} 已暂停，重启不会开始。请先恢复它。"
        )));
    }
    let last = current.at("spec.template.metadata.annotations")[RESTARTED_AT].as_str();
    let annotations = json!({RESTARTED_AT: restart_stamp(Timestamp::now(), last)});
    Ok(json!({"spec": {"template": {"metadata": {"annotations": annotations}}}}))
}

pub(crate) fn replaced(target: &Target) -> Error {
    let name = target.object.qualified_name();
    let message = text!(
        "{name} was deleted and made again since you saw it. The new one was left alone.",
        "{name} 在您看到它之后已被删除并重新创建。新的对象未被改动。"
    );
    Error::new(ErrorKind::Conflict, message)
}

/// Whole seconds, as kubectl writes, unless that is the stamp already there and would restart nothing.
fn restart_stamp(now: Timestamp, last: Option<&str>) -> String {
    let stamp = format!("{now:.0}");
    if last.is_some_and(|last| last.starts_with(stamp.trim_end_matches('Z'))) { format!("{now:.6}") } else { stamp }
}

/// In personal mode the kubeconfig's own rights are all that counts.
pub(crate) async fn require_pipeline_right(
    connection: &Connection,
    action: PipelineAction,
    workload: &ObjectRef,
) -> Result<(), Error> {
    if connection.user().is_none() { Ok(()) } else { connection.require(&action.permission(workload)).await }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_restart_within_one_second_still_changes_the_template() {
        let now = "2026-03-01T10:00:00.25Z".parse().unwrap();
        assert_eq!(restart_stamp(now, Some("2026-03-01T09:59:59Z")), "2026-03-01T10:00:00Z");
        assert_eq!(restart_stamp(now, Some("2026-03-01T10:00:00Z")), "2026-03-01T10:00:00.250000Z");
    }
}
