//! Deleting a pod if its disruption budget allows it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, Rights, Write, WriteAction, kubectl, refusal};
use crate::base::error::{Error, ErrorKind};
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target, path_segment};
use crate::base::text::{Label, Text};
use crate::kube::access::{Permission, Verb};
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evict;

impl ActionSpec for Evict {
    const LABEL: Label = Label("Evict", "驱逐");
    const ICON: Icon = Icon("M7 2.5H2.5v11H7M6 8h8M11 5l3 3-3 3");

    fn rights(pod: &ObjectRef) -> Rights {
        Permission::new(Verb::Create, pod.clone()).on_subresource("eviction").into()
    }
}

impl WriteAction for Evict {
    const AUDIT_CODE: &str = "evict";
    const DONE: Label = Label("Evicted", "已驱逐");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        let mut eviction = eviction(&target.object);
        eviction["deleteOptions"] = json!({"preconditions": {"uid": target.uid}});
        Ok(Write::new(Method::Create, &target.object, eviction).on_subresource("eviction"))
    }

    /// kubectl evicts only as a part of draining a node.
    fn kubectl(&self, target: &Target) -> String {
        let pod = &target.object;
        let (namespace, name) = (path_segment(pod.namespace.as_deref().unwrap_or_default()), path_segment(&pod.name));
        let path = kubectl::word(&format!("/api/v1/namespaces/{namespace}/pods/{name}/eviction"));
        let eviction = kubectl::word(&eviction(pod).to_string());
        format!("echo {eviction} | {} create --raw {path} -f -", kubectl::program(target))
    }

    fn explain(error: Error, target: &Target) -> Error {
        let Some(why) = budget_words(&error) else { return refusal::explain_other_uid(error, target) };
        let message = text!(
            "A disruption budget protects this pod, so it keeps running. {why} Try again when more of its peers are ready, or loosen the budget.",
            "此容器组受中断预算保护，因此仍在运行。{why}请在更多同类容器组就绪后重试，或放宽该预算。"
        );
        Error { kind: ErrorKind::Conflict, message, ..error }
    }
}

pub fn unmanaged() -> Text {
    text!("It has no controller, so nothing will recreate it.", "它没有控制器，因此不会被重建。")
}

/// The cluster's sentence about the disruption budget that has refused an eviction, if one has.
pub fn budget_words(error: &Error) -> Option<String> {
    let said = error.detail.as_deref().filter(|said| said.contains("violate the pod's disruption budget"))?;
    Some(format!("{}.", error.causes.first().map_or(said, |cause| &cause.message).trim_end_matches('.')))
}

fn eviction(pod: &ObjectRef) -> Value {
    json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod.name}})
}
