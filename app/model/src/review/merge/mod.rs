//! Replays the user's changes on an object that has moved since the user opened it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::editable;
use super::merge_keys::{Keyed, is_granular_map, keyed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    /// Without the fields that the server sets.
    pub object: Value,
    pub clashes: Vec<MergeConflict>,
}

/// A field that both sides changed, differently. None stands for "removed".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MergeConflict {
    /// With list items by key: `spec.containers[name=web].image`.
    pub field: String,
    pub mine: Option<Value>,
    pub theirs: Option<Value>,
}

/// Applies to `theirs` what `mine` changed in `base`. A clash takes my value, unless its field is in `yielded`.
pub fn merge(base: &Value, mine: &Value, theirs: &Value, yielded: &[String]) -> Merged {
    let [base, mine, theirs] = [base, mine, theirs].map(editable);
    let mut merger = Merger { yielded, clashes: Vec::new() };
    let object = merger.value("", "", [Some(&base), Some(&mine), Some(&theirs)]).unwrap_or_default();
    Merged { object, clashes: merger.clashes }
}

/// The JSON merge patch (RFC 7386) that turns `from` into `to`.
pub fn merge_patch(from: &Value, to: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (from, to) else { return to.clone() };
    let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
    Value::Object(removed.chain(changed.map(|(key, value)| (key.clone(), merge_patch(&from[key], value)))).collect())
}

/// Setting a field to null removes it, as in `kubectl edit`. The API server would store an empty value instead.
pub fn drop_new_nulls(draft: &mut Value, original: &Value) {
    if let Value::Object(entries) = draft {
        entries.retain(|key, value| {
            drop_new_nulls(value, &original[key]);
            !value.is_null() || original.get(key).is_some_and(Value::is_null)
        });
    }
}

/// The path of a map's entry, in the API server's spelling.
pub fn field_path(map: &str, key: &str) -> String {
    match map {
        "" => key.to_owned(),
        _ if key.contains(['.', '[']) => format!("{map}[{key}]"),
        _ => format!("{map}.{key}"),
    }
}

/// One field in the base, in mine and in theirs.
type Versions<'a> = [Option<&'a Value>; 3];

struct Merger<'a> {
    yielded: &'a [String],
    clashes: Vec<MergeConflict>,
}

impl Merger<'_> {
    fn value(&mut self, path: &str, field: &str, versions: Versions) -> Option<Value> {
        let [base, mine, theirs] = versions;
        if mine == base || mine == theirs {
            return theirs.cloned();
        }
        if theirs == base {
            return mine.cloned();
        }
        let removed = mine.is_none() || theirs.is_none();
        let all = |test: fn(&Value) -> bool| versions.into_iter().flatten().all(test);
        if all(Value::is_object) && (!removed || is_granular_map(field)) {
            let map = self.map(path, versions);
            return (!removed || !map.is_empty()).then_some(Value::Object(map));
        }
        if all(Value::is_array)
            && let Some(list) = self.list(path, field, versions)
        {
            return (!removed || !list.is_empty()).then_some(Value::Array(list));
        }
        self.clashes.push(MergeConflict { field: path.to_owned(), mine: mine.cloned(), theirs: theirs.cloned() });
        if self.yielded.iter().any(|yielded| yielded == path) { theirs.cloned() } else { mine.cloned() }
    }

    fn map(&mut self, path: &str, versions: Versions) -> Map<String, Value> {
        let keys: BTreeSet<_> =
            versions.into_iter().flatten().filter_map(Value::as_object).flat_map(Map::keys).collect();
        let entries = keys.into_iter().filter_map(|key| {
            let path = field_path(path, key);
            Some((key.clone(), self.value(&path, key, versions.map(|version| version?.get(key)))?))
        });
        entries.collect()
    }

    /// None if the list can only be taken whole: it has no keys, or the two sides want different orders.
    fn list(&mut self, path: &str, field: &str, versions: Versions) -> Option<Vec<Value>> {
        let [base, mine, theirs] =
            versions.map(|version| keyed(field, version.and_then(Value::as_array).map_or(&[], Vec::as_slice)));
        let lists = [base?, mine?, theirs?];
        let by_key =
            lists.each_ref().map(|list| list.iter().map(|(key, item)| (&**key, *item)).collect::<BTreeMap<_, _>>());
        let [base, mine, theirs] = lists.each_ref().map(|list| {
            identities(list).filter(|key| by_key.iter().all(|items| items.contains_key(key))).collect::<Vec<_>>()
        });
        let order = if mine == base || mine == theirs {
            interleave(&lists[2], &lists[1])
        } else if theirs == base {
            interleave(&lists[1], &lists[2])
        } else {
            return None;
        };
        let item =
            |key| self.value(&format!("{path}[{key}]"), "", by_key.each_ref().map(|items| items.get(key).copied()));
        Some(order.into_iter().filter_map(item).collect())
    }
}

fn identities<'a>(list: &'a Keyed) -> impl Iterator<Item = &'a str> {
    list.iter().map(|(key, _)| key.as_str())
}

/// The order of `leading`, with each item that only `other` has placed after the item that it follows there.
/// Order matters: init containers run in it, and a variable can cite only earlier ones.
fn interleave<'a>(leading: &'a Keyed, other: &'a Keyed) -> Vec<&'a str> {
    let known: BTreeSet<_> = identities(leading).collect();
    let (mut followers, mut previous) = (BTreeMap::<_, Vec<_>>::new(), None);
    for key in identities(other) {
        if known.contains(key) {
            previous = Some(key);
        } else {
            followers.entry(previous).or_default().push(key);
        }
    }
    let places = std::iter::once(None).chain(identities(leading).map(Some));
    places.flat_map(|key| key.into_iter().chain(followers.remove(&key).unwrap_or_default())).collect()
}

#[cfg(test)]
mod tests;
