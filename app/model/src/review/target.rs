//! Makes sure that a draft is about the object that its dialog names.

use serde_json::Value;

use super::{drop_new_nulls, secret};
use crate::base::error::{Error, ErrorKind};
use crate::base::finding::Finding;
use crate::base::resource::{ApiResource, ObjectRef};
use crate::kube::json;
use crate::kube::views::{NonEmpty, Object};
use crate::review::Change;
use crate::text;

/// Fills in the namespace and, for a new object, takes the name from the draft.
pub fn resolve(Change { object, original, draft, .. }: &mut Change, served: &ApiResource) -> Vec<Finding> {
    if !Object::of(draft).metadata().raw().is_object() {
        let message = text!("The object needs metadata with a name.", "对象必须包含带有 name 的 metadata。");
        return vec![Finding::error("metadata", message)];
    }
    if !served.namespaced {
        object.namespace = None;
    }
    if let Some(namespace) = &object.namespace
        && Object::of(draft).metadata().namespace().is_empty()
    {
        draft["metadata"]["namespace"] = namespace.as_str().into();
    }
    let view = Object::of(draft);
    if original.is_none() {
        view.metadata().name().clone_into(&mut object.name);
    }

    let group = |api_version: &str| api_version.rsplit_once('/').map(|(group, _)| group.to_owned());
    let (drafted, preferred) = (view.api_version(), served.api_version());
    let api_version = match original {
        Some(original) => Object::of(original).api_version(),
        None if !drafted.is_empty() && group(drafted) == group(&preferred) => drafted,
        None => &preferred,
    };
    let fixed = [
        ("apiVersion", drafted, api_version),
        ("kind", view.kind(), &served.kind),
        ("metadata.name", view.metadata().name(), &object.name),
        ("metadata.namespace", view.metadata().namespace(), object.namespace.as_deref().unwrap_or_default()),
    ];
    let moved = fixed.into_iter().filter(|(_, found, value)| found != value);
    let mut findings: Vec<_> = moved
        .map(|(field, _, value)| {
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
            "An edit does not write the status, so your change to it is left out.",
            "编辑不会写入 status，您对它的修改不会被保存。"
        );
        findings.push(Finding::warning("status", message));
    }
    findings
}

/// Refuses an edit of `original` if `live` is another object, or has changed in a `pinned` field.
pub fn require_same(object: &ObjectRef, original: &Value, live: &Value, pinned: &[String]) -> Result<(), Error> {
    if Object::of(live).metadata().uid() != Object::of(original).metadata().uid() {
        let name = object.qualified_name();
        let message = text!(
            "{name} was deleted and made again since you opened it, so nothing was saved. Open the new one to edit it.",
            "{name} 在您打开之后已被删除并重新创建，因此未保存任何内容。请打开新的对象再编辑。"
        );
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    if let Some(field) = pinned.iter().find(|field| json::at(live, field) != json::at(original, field)) {
        let name = object.qualified_name();
        let message = text!(
            "{field} of {name} has changed meanwhile, so nothing was saved. Cancel, and start again.",
            "{name} 的 {field} 在此期间已被修改，因此未保存任何内容。请取消后重新开始。"
        );
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    Ok(())
}

/// Rewrites a draft into the fields that the cluster will store, so that the merge and the diff see them. Gives warnings.
pub fn normalize(Change { original, draft, .. }: &mut Change) -> Vec<Finding> {
    let is_secret = secret::is_secret(draft);
    let warnings = is_secret.then(|| secret::turned_binary(original.as_ref().unwrap_or(&Value::Null), draft));
    if let Some(original) = original {
        if is_secret {
            secret::fold_string_data(draft);
        }
        drop_new_nulls(draft, original);
    }
    warnings.unwrap_or_default()
}

/// With the name that the server gave, which for `generateName` only it knows.
pub fn named(object: ObjectRef, written: &Value) -> ObjectRef {
    let name = Object::of(written).metadata().name().non_empty().map(str::to_owned);
    ObjectRef { name: name.unwrap_or(object.name), ..object }
}

/// The version of an object, without its group.
pub fn version(manifest: &Value) -> &str {
    Object::of(manifest).api_version().rsplit('/').next().unwrap_or_default()
}
