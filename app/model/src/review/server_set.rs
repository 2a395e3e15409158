//! The fields that the API server sets, which are never part of a user's change.

use serde_json::Value;

use crate::kube::views::Job;

pub(crate) const SERVER_METADATA: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// The part of an object that an edit can change.
pub fn editable(object: &Value) -> Value {
    let mut object = object.clone();
    remove(&mut object, "", &["status"]);
    remove(&mut object, "/metadata", &SERVER_METADATA);
    object
}

/// The reverse of [`editable`]: `edited` with the status and the server's metadata of `live`.
pub fn with_server_fields(mut edited: Value, live: &Value) -> Value {
    for (parent, keys) in [("", &["status"][..]), ("/metadata", &SERVER_METADATA)] {
        if let (Some(Value::Object(to)), Some(from)) = (edited.pointer_mut(parent), live.pointer(parent)) {
            to.extend(keys.iter().filter_map(|&key| Some((key.to_owned(), from.get(key)?.clone()))));
        }
    }
    edited
}

/// A manifest, which may be the output of `kubectl get`, without what ties it to the object that it was read from.
/// The status stays, as with kubectl: it is plain data for a custom resource that has no status subresource.
pub fn importable(mut manifest: Value) -> Value {
    const JOB_UID: [&str; 2] = ["batch.kubernetes.io/controller-uid", "controller-uid"];
    let job = Job::of(&manifest);
    let is_job = job.api_version() == "batch/v1" && job.kind() == "Job";
    let selector = job.spec().selector().match_labels();
    // The server made this selector from the old uid, and refuses it on any other Job.
    if is_job && !job.spec().manual_selector() && JOB_UID.iter().any(|&key| selector.get(key).is_some()) {
        remove(&mut manifest, "/spec", &["selector"]);
        remove(&mut manifest, "/metadata/labels", &JOB_UID);
        remove(&mut manifest, "/spec/template/metadata/labels", &JOB_UID);
    }
    remove(&mut manifest, "/metadata", &SERVER_METADATA);
    manifest
}

fn remove(object: &mut Value, parent: &str, keys: &[&str]) {
    if let Some(Value::Object(map)) = object.pointer_mut(parent) {
        for key in keys {
            map.remove(*key);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kube::json::Fields;

    #[test]
    fn what_is_hidden_for_an_edit_comes_back_whole() {
        let metadata = json!({"name": "a", "uid": "u", "resourceVersion": "7", "managedFields": [{"manager": "m"}]});
        let live = json!({"metadata": metadata, "spec": {"status": 1}, "status": {"ready": 2}});
        assert_eq!(editable(&live), json!({"metadata": {"name": "a"}, "spec": {"status": 1}}));
        assert_eq!(with_server_fields(editable(&live), &live), live);
    }

    #[test]
    fn a_job_keeps_only_a_selector_of_its_authors_making() {
        let job = |manual: bool| {
            let spec = json!({"manualSelector": manual, "selector": {"matchLabels": {"controller-uid": "u"}}});
            importable(json!({"apiVersion": "batch/v1", "kind": "Job", "spec": spec}))
        };
        assert!(job(false).at("spec.selector").is_null());
        assert!(job(true).at("spec.selector").is_object());
    }
}
