//! What the log says of a write to a cluster: the fields that it changes, and almost never their values.

use serde_json::Value;

/// With images, the only fields whose values are recorded.
const SWITCHES: [&str; 4] = ["spec.replicas", "spec.paused", "spec.suspend", "spec.unschedulable"];
/// A patch carries these as conditions, and does not change them.
const GUARDS: [&str; 2] = ["metadata.uid", "metadata.resourceVersion"];

/// The fields in which `after` differs from `before`. For a patch of any type, `before` is null.
pub fn changed_fields(before: &Value, after: &Value) -> String {
    let mut fields = Vec::new();
    match after {
        Value::Array(steps) => {
            let changes = steps.iter().filter(|step| step["op"] != "test");
            fields
                .extend(changes.map(|step| field(&dotted(step["path"].as_str().unwrap_or_default()), &step["value"])));
        }
        _ => walk("", before, after, &mut fields),
    }
    fields.join(", ")
}

fn walk(path: &str, before: &Value, after: &Value, fields: &mut Vec<String>) {
    match (before, after) {
        _ if GUARDS.contains(&path) || (before == after && !after.is_null()) => {}
        (Value::Object(_) | Value::Null, Value::Object(entries)) if !entries.is_empty() || before.is_object() => {
            let old = before.as_object().into_iter().flat_map(|old| old.keys());
            for key in entries.keys().chain(old.filter(|key| !entries.contains_key(*key))) {
                // A null that was there before is no change. One that was not is a patch's way to remove a field.
                if before.get(key) != after.get(key) {
                    walk(format!("{path}.{key}").trim_start_matches('.'), &before[key], &after[key], fields);
                }
            }
        }
        (Value::Array(_) | Value::Null, Value::Array(items)) if items.iter().any(Value::is_object) => {
            for index in 0..items.len().max(before.as_array().map_or(0, Vec::len)) {
                walk(&format!("{path}[{index}]"), &before[index], &after[index], fields);
            }
        }
        _ => fields.push(field(path, after)),
    }
}

fn field(path: &str, value: &Value) -> String {
    let in_container = |list: &str| list.starts_with("spec.") && list.to_lowercase().ends_with("containers");
    let list = path.strip_suffix("].image").and_then(|rest| rest.rsplit_once('['));
    match value {
        Value::String(image) if list.is_some_and(|(list, _)| in_container(list)) => format!("{path}={image}"),
        Value::Number(_) | Value::Bool(_) if SWITCHES.contains(&path) => format!("{path}={value}"),
        _ => path.to_owned(),
    }
}

/// A JSON pointer in the API server's spelling.
fn dotted(pointer: &str) -> String {
    let steps = pointer.split('/').skip(1).map(|step| match step.parse::<usize>() {
        Ok(index) => format!("[{index}]"),
        Err(_) => format!(".{}", step.replace("~1", "/").replace("~0", "~")),
    });
    steps.collect::<String>().trim_start_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_edit_names_its_fields_and_keeps_only_images_and_counts() {
        let pod =
            |image, pin| json!({"containers": [{"name": "a", "image": image, "env": [{"value": pin}], "args": [pin]}]});
        let before = json!({"metadata": {"labels": {"old": "x"}, "none": null}, "spec": pod("app:1", "1111")});
        let after = json!({"metadata": {"labels": {}, "none": null}, "spec": pod("app:2", "2222")});
        let mut fields: Vec<_> = changed_fields(&before, &after).split(", ").map(str::to_owned).collect();
        fields.sort();
        let container = ["args", "env[0].value", "image=app:2"].map(|field| format!("spec.containers[0].{field}"));
        assert_eq!((fields[0].as_str(), &fields[1..]), ("metadata.labels.old", &container[..]));
    }

    #[test]
    fn a_patch_of_any_type_is_told_without_its_guards_or_secrets() {
        let image = "/spec/template/spec/initContainers/1/image";
        let cases = [
            (json!({"metadata": {"uid": "u"}, "spec": {"replicas": 0}}), "spec.replicas=0"),
            (json!({"data": {"gone": null, "image": "c2VjcmV0"}}), "data.gone, data.image"),
            (json!({"stringData": {"containers[0].image": "secret"}}), "stringData.containers[0].image"),
            (
                json!([{"op": "test", "path": image, "value": "a:1"}, {"op": "replace", "path": image, "value": "a:2"}]),
                "spec.template.spec.initContainers[1].image=a:2",
            ),
            (json!([{"op": "add", "path": "/data/a~1b", "value": "secret"}]), "data.a/b"),
        ];
        for (patch, told) in cases {
            assert_eq!(changed_fields(&Value::Null, &patch), told);
        }
    }
}
