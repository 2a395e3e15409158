//! Makes sure that a draft is about the object that its dialog names.

use kubridge_model::base::resource::Served;
use kubridge_model::kube::json::Fields;
use kubridge_model::review::{Change, Finding};
use kubridge_model::text;

/// Fills in the namespace and, for a new object, takes the name from the draft.
pub fn settle(Change { object, original, draft, .. }: &mut Change, served: &Served) -> Vec<Finding> {
    if !draft["metadata"].is_object() {
        let message = text!("The object needs metadata with a name.", "对象必须包含带有 name 的 metadata。");
        return vec![Finding::error("metadata", message)];
    }
    if !served.namespaced {
        object.namespace = None;
    }
    if let Some(namespace) = &object.namespace
        && draft.filled("metadata.namespace").is_none()
    {
        draft["metadata"]["namespace"] = namespace.as_str().into();
    }
    if original.is_none() {
        draft.string("metadata.name").clone_into(&mut object.name);
    }

    let group = |api_version: &str| api_version.rsplit_once('/').map(|(group, _)| group.to_owned());
    let (drafted, preferred) = (draft.string("apiVersion"), served.api_version());
    let api_version = match original {
        Some(original) => original.string("apiVersion"),
        None if !drafted.is_empty() && group(drafted) == group(&preferred) => drafted,
        None => &preferred,
    };
    let fixed = [
        ("apiVersion", api_version),
        ("kind", &served.kind),
        ("metadata.name", &object.name),
        ("metadata.namespace", object.namespace.as_deref().unwrap_or_default()),
    ];
    let moved = fixed.into_iter().filter(|(field, value)| draft.string(field) != *value);
    let mut findings: Vec<_> = moved
        .map(|(field, value)| {
            let message = text!(
                "This must stay “{value}”. To make another object, create one from YAML.",
                "此值必须保持为 “{value}”。如需另建对象，请从 YAML 创建。"
            );
            Finding::error(field, message)
        })
        .collect();
    if original.as_ref().is_some_and(|original| draft.get("status").is_some_and(|status| *status != original["status"]))
    {
        let message = text!(
            "The cluster writes the status, so your change to it is left out.",
            "status 由集群写入，您对它的修改不会被保存。"
        );
        findings.push(Finding::warning("status", message));
    }
    findings
}
