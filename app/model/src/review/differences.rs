//! The fields in which two versions of an object differ, and who holds each.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};

use super::{field_path, is_granular_map, keyed};
use crate::kube::json::plain;
use crate::kube::views::Object;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Field(&'a str),
    /// Of a list, by an identity such as `name=web`.
    Item(String),
}

/// A side that lacks the field has null.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference<'a> {
    pub path: Vec<Step<'a>>,
    pub before: &'a Value,
    pub after: &'a Value,
}

/// What only one side has is one difference, unless it is a mere collection, such as labels or variables. The order of
/// a list whose items have names is not compared.
pub fn differences<'a>(before: &'a Value, after: &'a Value) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    walk(&mut Vec::new(), before, after, &mut found);
    found
}

fn walk<'a>(path: &mut Vec<Step<'a>>, before: &'a Value, after: &'a Value, found: &mut Vec<Difference<'a>>) {
    if before == after {
        return;
    }
    let field = if let Some(Step::Field(field)) = path.last() { *field } else { "" };
    let Some(parts) = fields(field, before, after).or_else(|| items(field, before, after)) else {
        return found.push(Difference { path: path.clone(), before, after });
    };
    for (step, before, after) in parts {
        path.push(step);
        walk(path, before, after, found);
        path.pop();
    }
}

type Parts<'a> = Option<Vec<(Step<'a>, &'a Value, &'a Value)>>;

fn fields<'a>(field: &str, before: &'a Value, after: &'a Value) -> Parts<'a> {
    let is_map = |side: &Value| side.is_object() || (side.is_null() && is_collection(field));
    (is_map(before) && is_map(after)).then(|| {
        let keys: BTreeSet<_> = [before, after].into_iter().filter_map(Value::as_object).flat_map(Map::keys).collect();
        keys.into_iter().map(|key| (Step::Field(key), &before[key], &after[key])).collect()
    })
}

fn items<'a>(field: &str, before: &'a Value, after: &'a Value) -> Parts<'a> {
    let list = |side: &'a Value| if side.is_null() { Some(Vec::new()) } else { keyed(field, side.as_array()?) };
    let (old, new) = (list(before)?, list(after)?);
    let (known, kept): (HashMap<_, _>, HashSet<_>) =
        (old.iter().cloned().collect(), new.iter().map(|(id, _)| id).collect());
    let changed = new.iter().map(|(id, item)| (id, known.get(id).copied().unwrap_or(&Value::Null), *item));
    let removed = old.iter().filter(|(id, _)| !kept.contains(id)).map(|(id, item)| (id, *item, &Value::Null));
    Some(changed.chain(removed).map(|(id, before, after)| (Step::Item(id.clone()), before, after)).collect())
}

/// Like `spec.containers[name=web].image`.
pub fn spell(path: &[Step]) -> String {
    path.iter().fold(String::new(), |above, step| match step {
        Step::Field(field) => field_path(&above, field),
        Step::Item(identity) => format!("{above}[{identity}]"),
    })
}

/// Whether one of two paths leads through the other.
pub fn overlap(one: &[Step], other: &[Step]) -> bool {
    one.iter().zip(other).all(|(one, other)| one == other)
}

/// The managers that hold a field of an object, or anything in it.
pub fn owners<'a>(object: Object<'a>, path: &[Step]) -> BTreeSet<&'a str> {
    let entries = object.metadata().managed_fields().iter().filter(|entry| entry.subresource() != "status");
    let reached: Vec<_> =
        entries.filter_map(|entry| Some((reach(entry.fields_v1().raw(), path)?, entry.manager()))).collect();
    let nearest = reached.iter().map(|(reach, _)| *reach).min();
    reached.into_iter().filter(|(reach, _)| Some(*reach) == nearest).map(|(_, manager)| manager).collect()
}

/// Whether a tree of managed fields holds a path, or anything in it.
pub fn holds(set: &Value, path: &[Step]) -> bool {
    reach(set, path).is_some()
}

/// How many steps short of a path the tree ends. A leaf above it is something that is held whole, such as a selector,
/// or else only the presence of a field whose content others hold.
fn reach(set: &Value, path: &[Step]) -> Option<usize> {
    let (children, [step, rest @ ..]) = (set.as_object()?, path) else { return Some(0) };
    let (child, may_be_whole) = match step {
        Step::Field(field) => (children.get(&format!("f:{field}"))?, *field == "nodeSelector" || !is_collection(field)),
        Step::Item(identity) => (children.iter().find(|(key, _)| names(key, identity))?.1, false),
    };
    reach(child, rest).or((may_be_whole && child.as_object()?.is_empty()).then_some(rest.len()))
}

fn is_collection(field: &str) -> bool {
    is_granular_map(field) || matches!(field, "metadata" | "resources")
}

fn names(key: &str, identity: &str) -> bool {
    match serde_json::from_str(key.get(2..).unwrap_or_default()) {
        Ok(Value::Object(keys)) => {
            keys.iter().map(|(key, value)| format!("{key}={}", plain(value))).collect::<Vec<_>>().join(",") == identity
        }
        other => other.is_ok_and(|value| plain(&value) == identity),
    }
}
