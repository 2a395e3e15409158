//! The three-way merge of the file last applied, the new file and the live object. The file always wins.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use crate::kube::openapi::Schema;

/// A null removes its field. But in a new item of a built-in kind's list, and in what is replaced whole, it reaches the
/// API server, which reads it as an empty value.
pub fn merge(last: &Value, file: &Value, live: &Value, schema: Schema) -> Value {
    match (file, live) {
        (Value::Object(wanted), Value::Object(present)) if !schema.has("replace") => {
            let given = || wanted.iter().filter(|(_, value)| !value.is_null());
            // In a union, such as a volume, the members that the file names displace all others.
            let displaces = schema.has("retainKeys") && given().next().is_some();
            let stays = |key: &String| !displaces && !wanted.contains_key(key) && last.get(key).is_none();
            let kept = present.iter().filter(|(key, _)| stays(key)).map(|(key, value)| (key.clone(), value.clone()));
            let merged =
                given().map(|(key, value)| (key.clone(), merge(&last[key], value, &live[key], schema.field(key))));
            Value::Object(kept.chain(merged).collect())
        }
        (Value::Array(wanted), Value::Array(present)) if schema.has("merge") => {
            Value::Array(merge_list([last.as_array().map_or(&[], Vec::as_slice), wanted, present], schema))
        }
        (Value::Object(_), Value::Object(_)) | (Value::Array(_), Value::Array(_)) if schema.is_known() => file.clone(),
        _ if file == live => file.clone(),
        _ => without_nulls(file),
    }
}

/// A null in a file means that the field is not there.
pub fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(entries) => {
            let given = entries.iter().filter(|(_, value)| !value.is_null());
            given.map(|(key, value)| (key.clone(), without_nulls(value))).collect::<Map<_, _>>().into()
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        other => other.clone(),
    }
}

/// An item's keys, and how many earlier items have the same.
type Identity<'a> = (Vec<&'a Value>, usize);

fn identities<'a>(list: &'a [Value], keys: &[&str], schema: Schema<'a>) -> Vec<Identity<'a>> {
    let mut seen = HashMap::new();
    let identity = |item: &'a Value| {
        let part = |key: &&str| item.get(key).unwrap_or_else(|| schema.item().field(key).default_value());
        let parts = if keys.is_empty() { vec![item] } else { keys.iter().map(part).collect() };
        let earlier = *seen.entry(parts.clone()).and_modify(|count| *count += 1).or_insert(0);
        (parts, earlier)
    };
    list.iter().map(identity).collect()
}

fn merge_list<'a>(lists: [&'a [Value]; 3], schema: Schema<'a>) -> Vec<Value> {
    let [last, file, live] = lists;
    let mut named = lists.map(|list| identities(list, schema.merge_key().as_slice(), schema));
    // Port 53 over TCP and over UDP have one merge key. kubectl confuses the two, and can lose either.
    if schema.map_keys().len() > 1 && named.iter().flatten().any(|(_, earlier)| *earlier > 0) {
        let keys: Vec<_> = schema.map_keys().iter().map(String::as_str).collect();
        named = lists.map(|list| identities(list, &keys, schema));
    }
    let [of_last, of_file, of_live] = &named;
    let in_last: HashMap<_, _> = of_last.iter().zip(last).collect();
    let in_file: HashSet<_> = of_file.iter().collect();
    let in_live: HashMap<_, _> = of_live.iter().zip(0..).collect();

    let unnamed = (0..live.len()).filter(|&index| !in_file.contains(&of_live[index]));
    let (dropped, foreign): (Vec<_>, Vec<_>) = unnamed.partition(|&index| in_last.contains_key(&of_live[index]));
    let (mut foreign, mut vacancies) = (foreign.into_iter().peekable(), dropped.len());
    let mut merged = Vec::new();
    for (identity, item) in of_file.iter().zip(file) {
        let index = in_live.get(identity).copied();
        // The file gives the order, and the items of others keep their places among those that stay. As with
        // kubectl, a new item goes before them, but after them if it takes the place of one that was dropped.
        let place = match index {
            None if vacancies > 0 => {
                vacancies -= 1;
                live.len()
            }
            _ => index.unwrap_or(0),
        };
        merged.extend(std::iter::from_fn(|| foreign.next_if(|&other| other < place)).map(|other| live[other].clone()));
        let before = in_last.get(identity).copied().unwrap_or(&Value::Null);
        merged.push(index.map_or_else(|| item.clone(), |index| merge(before, item, &live[index], schema.item())));
    }
    merged.extend(foreign.map(|other| live[other].clone()));
    merged
}
