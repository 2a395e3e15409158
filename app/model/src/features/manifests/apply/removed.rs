//! Names what a write takes out of an object.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::review::{field_path, is_granular_map, keyed};

/// The fields and list items that `before` has and `after` lacks, such as `spec.containers[name=web].env[name=A]`.
pub fn removed(before: &Value, after: &Value) -> Vec<String> {
    let mut found = Vec::new();
    walk("", "", before, after, &mut found);
    found
}

fn walk(path: &str, field: &str, before: &Value, after: &Value, found: &mut Vec<String>) {
    match before {
        Value::Null => {}
        // `securityContext.privileged` says more than `securityContext`, while a probe's every default says less.
        Value::Object(entries) if !after.is_null() || entries.len() == 1 || is_granular_map(field) => {
            entries.iter().for_each(|(key, value)| walk(&field_path(path, key), key, value, &after[key], found));
        }
        Value::Array(items) => {
            let remaining = after.as_array().map_or(&[][..], Vec::as_slice);
            if let (Some(old), Some(new)) = (keyed(field, items), keyed(field, remaining)) {
                let new: HashMap<_, _> = new.into_iter().collect();
                for (key, item) in old {
                    match new.get(&key) {
                        Some(kept) => walk(&format!("{path}[{key}]"), "", item, kept, found),
                        None => found.push(format!("{path}[{key}]")),
                    }
                }
            } else if items.len() == remaining.len() {
                let all: HashSet<_> = remaining.iter().collect();
                for (index, item) in items.iter().enumerate().filter(|(_, item)| !all.contains(item)) {
                    walk(&format!("{path}[{index}]"), "", item, &remaining[index], found);
                }
            } else if remaining.is_empty() {
                found.push(path.to_owned());
            } else {
                let all: HashSet<_> = remaining.iter().collect();
                let gone = items.iter().enumerate().filter(|(_, item)| !all.contains(item));
                found.extend(gone.map(|(index, _)| format!("{path}[{index}]")));
            }
        }
        _ if after.is_null() => found.push(path.to_owned()),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_list_without_keys_names_the_items_that_go_by_their_old_places() {
        let rules = |verbs: &[&[&str]]| json!({"rules": Vec::from_iter(verbs.iter().map(|one| json!({"verbs": one})))});
        let before = rules(&[&["get", "delete"], &["list"]]);
        assert_eq!(removed(&before, &rules(&[&["list"]])), ["rules[0]"]);
        assert_eq!(removed(&before, &rules(&[&["get"], &["list"]])), ["rules[0].verbs[1]"]);
        assert_eq!(removed(&before, &rules(&[&["list"], &["get", "delete"]])), [""; 0]);
        assert_eq!(removed(&before, &json!({})), ["rules"]);
    }
}
