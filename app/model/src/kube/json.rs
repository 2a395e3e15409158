//! Reading raw JSON by dotted paths. Rules read [`views`](super::views) instead, in which a wrong field does not compile.

use serde_json::Value;

/// The value at a path that is data, such as a form's, or null.
pub fn at<'a>(object: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(object, |value, key| &value[key])
}

/// A string without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// For tests. A missing field reads as Go's zero value, as it does in Kubernetes.
///
/// A path's steps are split at dots, so index keys that hold dots instead: `object.at("metadata.labels")[key]`.
#[cfg(any(test, feature = "testing"))]
pub trait Fields {
    /// The value at `path`, or null.
    fn at(&self, path: &str) -> &Value;

    fn string(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// The string at `path`, unless it is missing or empty.
    fn filled(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|found| !found.is_empty())
    }

    fn integer(&self, path: &str) -> i64 {
        self.at(path).as_i64().unwrap_or_default()
    }

    fn flag(&self, path: &str) -> bool {
        self.at(path).as_bool().unwrap_or_default()
    }

    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map(Vec::as_slice).unwrap_or_default()
    }

    /// The entries of a map of strings, such as labels, by key.
    fn pairs(&self, path: &str) -> Vec<(&str, &str)> {
        let entries = self.at(path).as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default())).collect()
    }

    /// The entry of `status.conditions` that has this type, or null.
    fn condition(&self, name: &str) -> &Value {
        self.items("status.conditions").iter().find(|found| found.string("type") == name).unwrap_or(&Value::Null)
    }

    /// The owner reference of the object's controller, or null.
    fn controller(&self) -> &Value {
        self.items("metadata.ownerReferences").iter().find(|owner| owner.flag("controller")).unwrap_or(&Value::Null)
    }
}

#[cfg(any(test, feature = "testing"))]
impl Fields for Value {
    fn at(&self, path: &str) -> &Value {
        at(self, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_float_keeps_its_last_digit() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let text = json!(random.f64() * 1000.0).to_string();
            assert_eq!(text.parse::<Value>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn missing_and_mistyped_fields_read_as_zero_values() {
        let object = json!({"spec": {"replicas": 2, "name": ""}, "status": "odd"});
        assert_eq!(object.integer("spec.replicas"), 2);
        assert_eq!(object.integer("status.replicas"), 0);
        assert_eq!(object.filled("spec.name"), None);
        assert!(object.items("spec.replicas").is_empty());
        assert!(object.condition("Ready").is_null());
    }
}
