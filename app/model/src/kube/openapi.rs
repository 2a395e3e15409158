//! How each field of a kind is merged, from the cluster's OpenAPI document for its group and version.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

const STRATEGIC: &str = "application/strategic-merge-patch+json";

/// The default has no kinds. Like a custom resource, any kind then has maps that merge and lists that are replaced.
#[derive(Debug, Default)]
pub struct OpenApi {
    /// Those that take a strategic merge patch.
    kinds: HashSet<String>,
    schemas: HashMap<String, Property>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Property {
    #[serde(rename = "$ref")]
    reference: String,
    #[serde(rename = "allOf")]
    all_of: Vec<Property>,
    properties: HashMap<String, Property>,
    items: Option<Box<Property>>,
    default: Value,
    #[serde(rename = "x-kubernetes-patch-strategy")]
    strategy: String,
    #[serde(rename = "x-kubernetes-patch-merge-key")]
    merge_key: Option<String>,
    #[serde(rename = "x-kubernetes-list-map-keys")]
    map_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    kinds: Vec<Kind>,
}

#[derive(Debug, Default, Deserialize)]
struct Kind {
    kind: String,
}

#[derive(Deserialize)]
struct Paths {
    paths: HashMap<String, PathItem>,
}

#[derive(Deserialize)]
struct PathItem {
    patch: Option<Operation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Operation {
    #[serde(rename = "x-kubernetes-group-version-kind")]
    of: Kind,
    #[serde(rename = "requestBody")]
    body: RequestBody,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RequestBody {
    content: HashMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Document {
    components: Components,
}

#[derive(Deserialize)]
struct Components {
    schemas: HashMap<String, Property>,
}

impl OpenApi {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        let patches = serde_json::from_str::<Paths>(json)?.paths.into_values().filter_map(|path| path.patch);
        let kinds: HashSet<_> =
            patches.filter(|patch| patch.body.content.contains_key(STRATEGIC)).map(|patch| patch.of.kind).collect();
        // The schemas of custom resources can be large, and say nothing about this merge.
        if kinds.is_empty() {
            return Ok(Self::default());
        }
        Ok(Self { kinds, schemas: serde_json::from_str::<Document>(json)?.components.schemas })
    }

    pub fn schema(&self, kind: &str) -> Schema<'_> {
        let describes = |schema: &&Property| schema.kinds.iter().any(|one| one.kind == kind);
        let property = self.schemas.values().find(describes).filter(|_| self.kinds.contains(kind));
        Schema { api: self, property, strategy: "" }
    }
}

/// The rules for one value.
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    api: &'a OpenApi,
    property: Option<&'a Property>,
    strategy: &'a str,
}

impl<'a> Schema<'a> {
    /// False throughout a custom resource.
    pub(crate) fn is_known(self) -> bool {
        self.property.is_some()
    }

    /// `strategy` is `merge`, `replace` or `retainKeys`.
    pub(crate) fn has(self, strategy: &str) -> bool {
        self.strategy.split(',').any(|one| one == strategy)
    }

    pub(crate) fn field(self, key: &str) -> Self {
        let property = self.resolved().and_then(|object| object.properties.get(key));
        Self { property, strategy: property.map_or("", |property| &property.strategy), ..self }
    }

    /// A list's `retainKeys` is about its items.
    pub(crate) fn item(self) -> Self {
        let strategy = if self.has("retainKeys") { "retainKeys" } else { "" };
        Self { property: self.property.and_then(|list| list.items.as_deref()), strategy, ..self }
    }

    pub(crate) fn merge_key(self) -> Option<&'a str> {
        self.property?.merge_key.as_deref()
    }

    /// All the fields that tell a list's items apart, of which the merge key is one.
    pub(crate) fn map_keys(self) -> &'a [String] {
        self.property.map_or(&[], |list| &list.map_keys)
    }

    pub(crate) fn default_value(self) -> &'a Value {
        self.property.map_or(&Value::Null, |property| &property.default)
    }

    fn resolved(self) -> Option<&'a Property> {
        let property = self.property?;
        match property.all_of.first().unwrap_or(property).reference.rsplit_once('/') {
            Some((_, name)) => self.api.schemas.get(name),
            None => Some(property),
        }
    }
}
