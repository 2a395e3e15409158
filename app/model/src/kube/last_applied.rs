//! The record that `kubectl apply` keeps on an object.

use serde_json::Value;

use crate::kube::views::Object;

/// The annotation that holds the file last applied. The next apply removes what is in it and not in the new file.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The text of the file that was last applied to an object, unless that was done server-side.
pub fn record(object: &Value) -> Option<&str> {
    Object::of(object).metadata().annotations().get(LAST_APPLIED)
}

pub fn without_record(mut object: Value) -> Value {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata")
        && let Some(Value::Object(annotations)) = metadata.get_mut("annotations")
    {
        annotations.remove(LAST_APPLIED);
        if annotations.is_empty() {
            metadata.remove("annotations");
        }
    }
    object
}
