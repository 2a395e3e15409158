//! A part of a list, whose objects are decoded a few at a time.

use std::collections::VecDeque;
use std::fmt;

use kubridge_model::base::error::Error;
use kubridge_model::kube::views::{ListMeta, NonEmpty};
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use tokio::sync::mpsc;

/// As trees, objects take several times their bytes, so only so many are decoded at a time.
pub(super) const BATCH_SIZE: usize = 8;

/// Half of a typical object's bytes, and most of its cost as a tree.
const MANAGED_FIELDS: [&str; 3] = ["object", "metadata", "managedFields"];

/// Of a Table, `object` is the metadata alone unless more was asked for.
pub(crate) struct Item {
    pub object: Value,
    pub cells: Vec<Value>,
}

/// A page of a list or of a Table.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Part {
    pub(super) api_version: String,
    pub(super) kind: String,
    pub metadata: Value,
    pub column_definitions: Option<Vec<Value>>,
    pub(super) items: Option<VecDeque<Box<RawValue>>>,
    pub(super) rows: Option<VecDeque<Box<RawValue>>>,
    /// Whether more of the same reply follows.
    #[serde(skip)]
    pub(super) cut: bool,
}

pub(super) type Sender = mpsc::Sender<Result<Part, Error>>;

impl Part {
    pub fn is_last(&self) -> bool {
        !self.cut && self.next().is_none()
    }

    pub(super) fn next(&self) -> Option<&str> {
        ListMeta::of(&self.metadata).continue_().non_empty()
    }

    pub fn is_spent(&self) -> bool {
        self.rows.iter().chain(&self.items).all(VecDeque::is_empty)
    }

    /// The next rows of a Table, or items of a list, which get back the type that a list leaves out of them.
    pub fn take_batch(&mut self, with_managed_fields: bool) -> serde_json::Result<Vec<Item>> {
        let skipped = |from: usize| Without(if with_managed_fields { &[] } else { &MANAGED_FIELDS[from..] });
        let rows = std::iter::from_fn(|| self.rows.as_mut()?.pop_front()).map(|row| {
            let mut row = skipped(0).deserialize(&*row)?;
            let cells = row.get_mut("cells").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
            Ok(Item { cells, object: row.get_mut("object").map(Value::take).unwrap_or_default() })
        });
        let kind = self.kind.strip_suffix("List").unwrap_or_default();
        let objects = std::iter::from_fn(|| self.items.as_mut()?.pop_front()).map(|object| {
            let mut object = skipped(1).deserialize(&*object)?;
            if let Some(fields) = object.as_object_mut() {
                fields.entry("apiVersion").or_insert_with(|| self.api_version.as_str().into());
                fields.entry("kind").or_insert_with(|| kind.into());
            }
            Ok(Item { object, cells: Vec::new() })
        });
        rows.chain(objects).take(BATCH_SIZE).collect()
    }
}

/// Decodes an object, or null, and skips what lies at a path in it.
struct Without<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Without<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Without<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            let value = match self.0 {
                [last] if key == *last => {
                    fields.next_value::<IgnoredAny>()?;
                    continue;
                }
                [first, below @ ..] if key == *first => fields.next_value_seed(Without(below))?,
                _ => fields.next_value()?,
            };
            kept.insert(key, value);
        }
        Ok(kept.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn items(list: &Value) -> Vec<Item> {
        serde_json::from_str::<Part>(&list.to_string()).unwrap().take_batch(false).unwrap()
    }

    #[test]
    fn an_item_loses_its_managed_fields_and_nothing_else() {
        let spec = json!({"managedFields": 1, "metadata": {"managedFields": 2}});
        let object = json!({"metadata": {"name": "a", "managedFields": [{}]}, "spec": spec});
        let listed = items(&json!({"apiVersion": "v1", "kind": "PodList", "items": [object]}));
        assert_eq!(
            listed[0].object,
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec})
        );

        let rows = items(&json!({"kind": "Table", "rows": [{"cells": [1], "object": object}, {"object": null}]}));
        assert_eq!((&rows[0].cells, &rows[0].object["metadata"]), (&vec![json!(1)], &json!({"name": "a"})));
        assert!(rows[1].object.is_null() && items(&json!({"items": null})).is_empty());
    }
}
