//! Scaling, suspending, running, evicting and cordoning. Each fails if the object was replaced meanwhile.

use kubridge_model::actions::operation;
use kubridge_model::actions::operation::{Operation, Survey};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::base::text::Text;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::image;
use kubridge_model::kube::json::Fields;
use kubridge_model::{review, text};
use serde_json::{Value, json};

use crate::actions::writes::replaced;
use crate::{Call, Connection, PatchType};

pub async fn operate(connection: &Connection, target: &Target, operation: Operation) -> Result<(), Error> {
    let Target { object, uid } = target;
    let patch = |spec| Call::patch(object, PatchType::Merge, &json!({"metadata": {"uid": uid}, "spec": spec}));
    let call = match operation {
        Operation::Scale(replicas) => patch(json!({"replicas": replicas})).subresource("scale"),
        Operation::Suspend(suspend) => patch(json!({"suspend": suspend})),
        Operation::Cordon(cordon) => patch(json!({"unschedulable": cordon})),
        Operation::RunNow => {
            let job = operation::manual_job(&get_target(connection, target).await?);
            Call::new(Verb::Create, &object.sibling("jobs.batch", "")).body(&job)
        }
        Operation::Evict => Call::new(Verb::Create, object).subresource("eviction").body(&json!({
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": object.name},
            "deleteOptions": {"preconditions": {"uid": uid}},
        })),
    };
    connection.send(call.audited_as(audit_action(operation))).await.map(drop).map_err(|error| explained(error, target))
}

/// What to show before a workload is scaled, or else before its images are changed.
pub async fn survey(connection: &Connection, target: &Target, scaling: bool) -> Result<Survey, Error> {
    let workload = match get_target(connection, target).await {
        // A role made for scaling may hold the subresource alone.
        Err(error) if scaling && error.kind == ErrorKind::Forbidden => {
            connection.send(Call::new(Verb::Get, &target.object).subresource("scale")).await?.body
        }
        other => other?,
    };
    let mut notices = match scaling {
        true => autoscaler_notices(connection, &target.object).await,
        false => operation::rollout_hold(&workload).into_iter().collect(),
    };
    notices.extend(review::managers(&workload));
    Ok(Survey { replicas: Some(workload.integer("spec.replicas")), containers: image::in_use(&workload), notices })
}

pub(crate) async fn get_target(connection: &Connection, target: &Target) -> Result<Value, Error> {
    let object = connection.get(&target.object).await?;
    if object.string("metadata.uid") == target.uid { Ok(object) } else { Err(replaced(target)) }
}

pub(crate) async fn autoscaler_notices(connection: &Connection, workload: &ObjectRef) -> Vec<Text> {
    let autoscalers = Call::new(Verb::List, &workload.sibling("horizontalpodautoscalers.autoscaling", ""));
    match tokio::try_join!(connection.served(&workload.resource), connection.send(autoscalers)) {
        Ok((served, list)) => {
            let notice = |one| operation::autoscaler_notice(one, &served.kind, &workload.name);
            list.body.items("items").iter().filter_map(notice).collect()
        }
        Err(Error { message: Text { en, zh }, .. }) => vec![text!(
            "Whether an autoscaler owns the count could not be checked. {en}",
            "无法确认副本数是否由自动伸缩控制。{zh}"
        )],
    }
}

fn audit_action(operation: Operation) -> &'static str {
    match operation {
        Operation::Scale(_) => "scale",
        Operation::Suspend(true) => "suspend",
        Operation::Suspend(false) => "resume",
        Operation::RunNow => "run-now",
        Operation::Evict => "evict",
        Operation::Cordon(true) => "cordon",
        Operation::Cordon(false) => "uncordon",
    }
}

pub(crate) fn explained(error: Error, target: &Target) -> Error {
    let said = error.detail.as_deref().unwrap_or_default();
    if error.causes.iter().any(|cause| cause.field == "metadata.uid") || said.contains("UID in ") {
        return Error { detail: error.detail, ..replaced(target) };
    }
    if !said.contains("violate the pod's disruption budget") {
        return error;
    }
    let why = error.causes.first().map(|cause| format!("{}. ", cause.message.trim_end_matches('.')));
    let why = why.unwrap_or_default();
    let message = text!(
        "A disruption budget protects this pod, so it keeps running. {why}Try again when more of its peers are ready, or loosen the budget.",
        "此容器组受中断预算保护，因此仍在运行。{why}请在更多同类容器组就绪后重试，或放宽该预算。"
    );
    Error { kind: ErrorKind::Conflict, message, ..error }
}
