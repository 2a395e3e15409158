//! An object's `managedFields`: who wrote which field.
//!
//! A set of fields is a tree whose keys are `f:NAME` for a field, `k:{…}` or `v:VALUE` for a list's item, and `.` for
//! the node itself. A node without keys is a member too.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value, json};

use crate::features::manifests::Takeover;
use crate::kube::field_manager::{CLIENT_SIDE, CONSOLE};
use crate::kube::json::plain;
use crate::kube::last_applied::{self, LAST_APPLIED};
use crate::kube::views::{List, ManagedFieldsEntry, Object};
use crate::review::{field_path, is_granular_map, secret};

const SERVER_SIDE: &str = "kubectl";

fn entries(object: &Value) -> List<'_, ManagedFieldsEntry<'_>> {
    Object::of(object).metadata().managed_fields()
}

/// Whether an entry stands for a user's file that was applied server-side.
fn is_applied_file(entry: ManagedFieldsEntry) -> bool {
    entry.operation() == "Apply" && entry.subresource().is_empty() && [SERVER_SIDE, CONSOLE].contains(&entry.manager())
}

/// `kubectl apply` overwrites what people did by hand without asking, and so does an import.
fn is_by_hand(manager: &str) -> bool {
    manager.starts_with("kubectl") || [CONSOLE, "before-first-apply"].contains(&manager)
}

pub(super) fn was_applied(object: &Value) -> bool {
    entries(object).iter().any(is_applied_file)
}

fn is_leaf(set: &Value) -> bool {
    set.as_object().is_some_and(Map::is_empty)
}

fn is_member(set: &Value) -> bool {
    is_leaf(set) || set.get(".").is_some()
}

fn children(set: &Value) -> impl Iterator<Item = (&String, &Value)> {
    set.as_object().into_iter().flatten().filter(|(key, _)| *key != ".")
}

fn add(set: &mut Value, more: &Value) {
    let member = is_member(set) || is_member(more);
    if !set.is_object() {
        *set = json!({});
    }
    children(more).for_each(|(key, child)| add(&mut set[key], child));
    if member && !is_leaf(set) {
        set["."] = json!({});
    }
}

/// Null if there are no entries.
fn union<'a>(entries: impl Iterator<Item = ManagedFieldsEntry<'a>>) -> Value {
    let mut set = Value::Null;
    entries.for_each(|entry| add(&mut set, entry.fields_v1().raw()));
    set
}

/// Removes what a server-side apply of `file` would: the fields that only the earlier file holds.
pub(super) fn prune(object: &mut Value, file: &Value) {
    if !was_applied(object) {
        return;
    }
    let [own, others] = [true, false].map(|own| {
        let mut set = union(entries(object).iter().filter(|entry| is_applied_file(*entry) == own));
        if secret::is_secret(object)
            && let Some(keys) = set.get("f:stringData").cloned()
        {
            add(&mut set["f:data"], &keys);
        }
        set
    });
    prune_below(object, file, &own, &others);
}

fn prune_below(live: &mut Value, file: &Value, own: &Value, others: &Value) {
    match live {
        Value::Object(entries) => entries.retain(|key, value| {
            let step = format!("f:{key}");
            let (own, others, wanted) = (&own[&step], &others[&step], &file[key]);
            if own.is_null() {
                return true;
            }
            if wanted.is_null() && others.is_null() && (is_leaf(own) || !is_granular_map(key)) {
                return false;
            }
            // A map that is owned whole, such as a selector, is replaced whole: the merge puts the file's back.
            if is_leaf(own) && others.is_null() && value.is_object() {
                *value = json!({});
            }
            prune_below(value, wanted, own, others);
            !(wanted.is_null() && others.is_null() && is_leaf(value))
        }),
        Value::Array(items) => {
            let Some(keys) = children(own).next().map(|(step, _)| item_keys(step)) else { return };
            let keys = keys.map(|keys| keys.into_iter().map(|(key, _)| key).collect::<Vec<_>>());
            let wanted = file.as_array().into_iter().flatten().map(|item| (item_step(item, keys.as_deref()), item));
            let wanted: HashMap<_, _> = wanted.collect();
            items.retain_mut(|item| {
                let step = item_step(item, keys.as_deref());
                let (own, others, wanted) = (&own[&step], &others[&step], wanted.get(&step).copied());
                if wanted.is_none() && is_member(own) && !is_member(others) {
                    return false;
                }
                prune_below(item, wanted.unwrap_or(&Value::Null), own, others);
                true
            });
        }
        _ => {}
    }
}

/// The keys in a step like `k:{"name":"web"}`.
fn item_keys(step: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(step.strip_prefix("k:")?).ok()
}

/// The step that leads to an item, in a list with these keys or in a set.
fn item_step(item: &Value, keys: Option<&[String]>) -> String {
    let Some(keys) = keys else { return format!("v:{item}") };
    let value = |key: &String| item.get(key).cloned().or_else(|| (key == "protocol").then(|| "TCP".into()));
    format!("k:{}", Value::Object(keys.iter().filter_map(|key| Some((key.clone(), value(key)?))).collect()))
}

/// The fields that Helm, controllers and other programs lose when `live` becomes `result`, the answer to a dry run.
pub fn takeovers(live: &Value, result: &Value) -> Vec<Takeover> {
    let sets = |object| {
        let mut sets = BTreeMap::<&str, Value>::new();
        for entry in entries(object).iter().filter(|entry| !is_by_hand(entry.manager())) {
            add(sets.entry(entry.manager()).or_default(), entry.fields_v1().raw());
        }
        sets
    };
    let (after, record) = (sets(result), field_path("metadata.annotations", LAST_APPLIED));
    let mut found = Vec::new();
    for (manager, before) in sets(live) {
        let mut fields = Vec::new();
        lost("", &before, after.get(manager).unwrap_or(&Value::Null), &mut fields);
        if secret::is_secret(live) {
            // Whoever applied `stringData` server-side is not recorded as the owner of its keys in `data`.
            let keys = children(&before["f:stringData"]).filter_map(|(step, _)| step.strip_prefix("f:"));
            let changed = keys.filter(|key| live["data"].get(key).is_some_and(|old| *old != result["data"][key]));
            fields.extend(changed.map(|key| field_path("data", key)));
        }
        fields.retain(|field| *field != record);
        found.extend(fields.into_iter().map(|field| Takeover { field, manager: manager.to_owned() }));
    }
    found
}

fn lost(path: &str, before: &Value, after: &Value, fields: &mut Vec<String>) {
    for (step, child) in children(before) {
        let (path, is_item) = match (step.strip_prefix("f:"), item_keys(step)) {
            (Some(key), _) => (field_path(path, key), false),
            (_, Some(keys)) => {
                let keys: Vec<_> = keys.iter().map(|(key, value)| format!("{key}={}", plain(value))).collect();
                (format!("{path}[{}]", keys.join(",")), true)
            }
            _ => (format!("{path}[{}]", step.trim_start_matches("v:").trim_matches('"')), true),
        };
        if after[step].is_null() && (is_leaf(child) || (is_item && is_member(child))) {
            fields.push(path);
        } else {
            lost(&path, child, &after[step], fields);
        }
    }
}

/// `managedFields` in which `kubectl apply --server-side` holds all that files gave, so that it can change and remove
/// it. None if that is so already. It finds the fields of a client-side apply by itself, provided there is a record.
pub fn handed_to_kubectl(object: &Value) -> Option<Value> {
    let unrecorded = last_applied::record(object).is_none();
    let is_from_file =
        |entry: &ManagedFieldsEntry| is_applied_file(*entry) || (unrecorded && entry.manager() == CLIENT_SIDE);
    let (own, others): (Vec<_>, Vec<_>) = entries(object).iter().partition(is_from_file);
    let mut joined = own.iter().find(|entry| entry.manager() != SERVER_SIDE)?.raw().clone();
    (joined["manager"], joined["operation"]) = (SERVER_SIDE.into(), "Apply".into());
    joined["fieldsV1"] = union(own.into_iter());
    Some(others.iter().map(|entry| entry.raw().clone()).chain([joined]).collect())
}
