//! Keeps a Secret's values off the screen until the user asks for them.

use serde_json::{Map, Value};

/// Not base64, so a copy of the hidden form cannot be saved over real values.
pub const HIDDEN: &str = "(hidden)";
pub const HIDDEN_CHANGED: &str = "(hidden, changed)";

const MAPS: [&str; 2] = ["data", "stringData"];
/// The annotation that repeats the values.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Calls `visit` with each place that holds a value, and the keys that lead to it.
fn each_value(secret: &mut Value, mut visit: impl FnMut(&[&str], &mut Value)) {
    for map in MAPS {
        for (key, value) in secret.get_mut(map).and_then(Value::as_object_mut).into_iter().flatten() {
            visit(&[map, key], value);
        }
    }
    if let Some(value) = annotations(secret).and_then(|annotations| annotations.get_mut(LAST_APPLIED)) {
        visit(&["metadata", "annotations", LAST_APPLIED], value);
    }
}

fn annotations(secret: &mut Value) -> Option<&mut Map<String, Value>> {
    secret.pointer_mut("/metadata/annotations")?.as_object_mut()
}

/// Leaves the keys, with null for each value, and drops the annotation that repeats the values.
pub fn blank(secret: &mut Value) {
    annotations(secret).map(|annotations| annotations.remove(LAST_APPLIED));
    each_value(secret, |_, value| *value = Value::Null);
}

/// `secret` with placeholders for its values. Those that differ from `before` get another one, so a diff shows them.
pub fn hide(secret: &Value, before: Option<&Value>) -> Value {
    let mut hidden = secret.clone();
    each_value(&mut hidden, |keys, value| {
        let changed = before.is_some_and(|before| keys.iter().fold(before, |old, key| &old[*key]) != &*value);
        *value = Value::from(if changed { HIDDEN_CHANGED } else { HIDDEN });
    });
    hidden
}

/// Whether a contested field of a Secret is, or can hold, its values.
pub fn holds_values(field: &str) -> bool {
    MAPS.iter().chain(&["metadata.annotations[kubectl."]).any(|start| field.starts_with(start))
        || matches!(field, "metadata" | "metadata.annotations")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn no_value_is_left_and_a_changed_one_still_shows_as_changed() {
        let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": "private"});
        let secret = |b: &str| json!({"metadata": {"annotations": annotations}, "data": {"a": "private", "b": b}});
        let hidden = hide(&secret("private 2"), Some(&secret("private 1")));
        assert_eq!(hidden["data"], json!({"a": HIDDEN, "b": HIDDEN_CHANGED}));
        assert!(!hidden.to_string().contains("private"));
    }
}
