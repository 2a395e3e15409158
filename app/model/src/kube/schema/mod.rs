//! What a cluster's OpenAPI says about the fields of one kind: their types, bounds and descriptions.
//!
//! The server cuts a kind out of its group's document. Types refer to each other by index, so a recursive one is finite.

mod describe;
#[cfg(feature = "server")]
mod read;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How deep [`Schema::blank`] follows required fields, which may require their own type.
const BLANK_DEPTH: usize = 8;

/// A kind's schema as the server sends it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SchemaVersion {
    /// Changes whenever the cluster's document does.
    pub hash: String,
    /// Left out for a caller that has this version.
    pub schema: Option<Schema>,
}

/// The type of one value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schema {
    types: Arc<[Type]>,
    index: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// The schema does not say.
    #[default]
    Any,
    Object,
    List,
    Text,
    Integer,
    Decimal,
    Flag,
    IntOrString,
    Quantity,
    /// Bytes in base64.
    Bytes,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Type {
    /// The type that gives all but this one's description and default.
    #[serde(skip_serializing_if = "is_default")]
    reference: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    description: String,
    #[serde(skip_serializing_if = "is_default")]
    default: Value,
    #[serde(skip_serializing_if = "is_default")]
    shape: Shape,
    #[serde(skip_serializing_if = "is_default")]
    properties: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "is_default")]
    required: Vec<String>,
    /// Of a list's items, or of the values under the keys that are no properties.
    #[serde(skip_serializing_if = "is_default")]
    items: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    limits: Option<Box<Limits>>,
}

/// What a schema asks of a value besides its shape.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Limits {
    #[serde(skip_serializing_if = "is_default")]
    choices: Vec<Value>,
    /// Of a number, or of the length of a text or a list.
    #[serde(skip_serializing_if = "is_default")]
    least: Option<Bound>,
    #[serde(skip_serializing_if = "is_default")]
    most: Option<Bound>,
    #[serde(skip_serializing_if = "is_default")]
    pattern: String,
    /// The fields that tell a list's items apart.
    #[serde(skip_serializing_if = "is_default")]
    list_keys: Vec<String>,
    /// Whether no two items of a list may be equal, in their keys if it has any.
    #[serde(skip_serializing_if = "is_default")]
    is_unique: bool,
    /// Sets of fields, of which exactly one must be there.
    #[serde(skip_serializing_if = "is_default")]
    one_of: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Bound {
    value: f64,
    is_exclusive: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Schema {
    fn at(&self, index: usize) -> Self {
        Self { types: self.types.clone(), index }
    }

    fn own(&self) -> &Type {
        &self.types[self.index]
    }

    fn resolved(&self) -> &Type {
        self.own().reference.map_or(self.own(), |index| &self.types[index])
    }

    fn limits(&self) -> Option<&Limits> {
        self.resolved().limits.as_deref()
    }

    pub fn shape(&self) -> Shape {
        self.resolved().shape
    }

    pub fn description(&self) -> &str {
        if self.own().description.is_empty() { &self.resolved().description } else { &self.own().description }
    }

    /// What the cluster takes for an absent field, or null.
    pub fn default_value(&self) -> &Value {
        &self.own().default
    }

    /// Empty if any value will do.
    pub fn choices(&self) -> &[Value] {
        self.limits().map_or(&[], |limits| &limits.choices)
    }

    pub fn list_keys(&self) -> &[String] {
        self.limits().map_or(&[], |limits| &limits.list_keys)
    }

    pub fn is_unique(&self) -> bool {
        self.limits().is_some_and(|limits| limits.is_unique)
    }

    /// The names of an object's own fields, sorted.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.resolved().properties.keys().map(String::as_str)
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.resolved().properties.contains_key(key)
    }

    /// The fields that must be given. One with a default need not.
    pub fn required(&self) -> impl Iterator<Item = &str> {
        let needs_value = |key: &&str| self.field(key).is_some_and(|field| field.default_value().is_null());
        self.resolved().required.iter().map(String::as_str).filter(needs_value)
    }

    /// The type under one of an object's keys, whether it is a property or a map's.
    pub fn field(&self, key: &str) -> Option<Self> {
        let of_map = || self.resolved().items.filter(|_| self.shape() == Shape::Object);
        self.resolved().properties.get(key).copied().or_else(of_map).map(|index| self.at(index))
    }

    /// The type of a list's items or of a map's values.
    pub fn item(&self) -> Option<Self> {
        self.resolved().items.map(|index| self.at(index))
    }

    /// A list's item, whatever the key, or else the field.
    pub fn step(&self, key: &str) -> Option<Self> {
        if self.shape() == Shape::List { self.item() } else { self.field(key) }
    }

    /// The type below a path of keys.
    pub fn find(&self, path: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        path.into_iter().try_fold(self.clone(), |schema, key| schema.step(key.as_ref()))
    }

    /// An object with nothing but the objects that it requires.
    pub fn blank(&self) -> Value {
        self.blank_to(BLANK_DEPTH)
    }

    fn blank_to(&self, depth: usize) -> Value {
        let required = self.required().filter(|_| depth > 0).filter_map(|key| Some((key, self.field(key)?)));
        let objects = required.filter(|(_, field)| field.shape() == Shape::Object);
        objects.map(|(key, field)| (key.to_owned(), field.blank_to(depth - 1))).collect::<Map<_, _>>().into()
    }
}
