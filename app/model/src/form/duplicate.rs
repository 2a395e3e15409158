//! What a copy of an object starts from.

use serde_json::{Value, json};

use crate::kube::views::Object;

/// A new object with the same spec. Labels by which tools find their own objects are left out, or they would prune it.
pub fn duplicate(object: &Value) -> Value {
    let (raw, object) = (object, Object::of(object));
    let name = format!("{}-copy", object.metadata().name());
    let mut metadata = json!({"name": name, "namespace": raw["metadata"]["namespace"]});
    for (key, value) in object.metadata().labels().iter() {
        if !["kubernetes.io/", "helm.sh/", "fluxcd.io/", "argoproj.io/"].iter().any(|tool| key.contains(tool)) {
            metadata["labels"][key] = value.into();
        }
    }
    json!({"apiVersion": raw["apiVersion"], "kind": raw["kind"], "metadata": metadata, "spec": raw["spec"]})
}
