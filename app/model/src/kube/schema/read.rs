//! Cuts one kind's types out of an OpenAPI v3 document.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Bound, Limits, Schema, Shape, Type};
use crate::base::resource::split_api_version;

const QUANTITY: &str = "io.k8s.apimachinery.pkg.api.resource.Quantity";

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    components: Components<'a>,
}

#[derive(Deserialize)]
struct Components<'a> {
    #[serde(borrow)]
    schemas: HashMap<String, &'a RawValue>,
}

#[derive(Deserialize)]
struct Kinds {
    #[serde(default, rename = "x-kubernetes-group-version-kind")]
    kinds: Vec<GroupVersionKind>,
}

#[derive(Deserialize)]
struct GroupVersionKind {
    group: String,
    version: String,
    kind: String,
}

impl Schema {
    /// `None` if the document lacks the kind.
    pub fn read(document: &str, api_version: &str, kind: &str) -> serde_json::Result<Option<Self>> {
        let components = serde_json::from_str::<Document>(document)?.components.schemas;
        let (group, version) = split_api_version(api_version);
        let is_wanted = |one: &GroupVersionKind| (&*one.group, &*one.version, &*one.kind) == (group, version, kind);
        let describes =
            |json: &RawValue| serde_json::from_str::<Kinds>(json.get()).is_ok_and(|of| of.kinds.iter().any(is_wanted));
        let Some(name) = components.iter().find(|(_, json)| describes(json)).map(|(name, _)| name.clone()) else {
            return Ok(None);
        };
        let mut reader = Reader { types: Vec::new(), named: HashMap::new(), unread: Vec::new() };
        let index = reader.named(&name);
        while let Some((name, index)) = reader.unread.pop() {
            let json = components.get(&name).map(|json| serde_json::from_str(json.get())).transpose()?;
            reader.types[index] = reader.read(&json.unwrap_or_default(), false);
            if name == QUANTITY {
                reader.types[index].shape = Shape::Quantity;
            }
        }
        Ok(Some(Self { types: reader.types.into(), index }))
    }
}

struct Reader {
    types: Vec<Type>,
    named: HashMap<String, usize>,
    unread: Vec<(String, usize)>,
}

impl Reader {
    fn push(&mut self, new: Type) -> usize {
        self.types.push(new);
        self.types.len() - 1
    }

    fn named(&mut self, name: &str) -> usize {
        if !self.named.contains_key(name) {
            let index = self.push(Type::default());
            self.named.insert(name.to_owned(), index);
            self.unread.push((name.to_owned(), index));
        }
        self.named[name]
    }

    fn add(&mut self, json: &Value, is_required: bool) -> usize {
        let new = self.read(json, is_required);
        self.push(new)
    }

    fn read(&mut self, json: &Value, is_required: bool) -> Type {
        let description = json["description"].as_str().unwrap_or_default().to_owned();
        // Built-in kinds give Go's zero values as defaults of the fields that must be filled in.
        let is_empty = json["default"] == "" || json["default"] == serde_json::json!({});
        let default =
            if is_empty || (is_required && json["default"] == 0) { Value::Null } else { json["default"].clone() };
        if let Some(target) = json["$ref"].as_str().or(json["allOf"][0]["$ref"].as_str()) {
            let reference = Some(self.named(target.rsplit('/').next().unwrap_or_default()));
            return Type { reference, description, default, ..Type::default() };
        }
        let own = json["properties"].as_object().into_iter().flatten();
        let required = words(&json["required"]);
        let properties = own.map(|(key, property)| (key.clone(), self.add(property, required.contains(key)))).collect();
        let is_open = json["x-kubernetes-preserve-unknown-fields"] == true || json["additionalProperties"] == true;
        let items = match [&json["items"], &json["additionalProperties"]].into_iter().find(|one| one.is_object()) {
            Some(items) => Some(self.add(items, false)),
            None => is_open.then(|| self.push(Type::default())),
        };
        let (shape, limits) =
            (shape(json), Some(Box::new(limits(json))).filter(|limits| **limits != Limits::default()));
        Type { reference: None, description, default, shape, properties, required, items, limits }
    }
}

fn words(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn shape(json: &Value) -> Shape {
    let has_fields = json["properties"].is_object() || json["additionalProperties"].is_object();
    match (json["type"].as_str().unwrap_or_default(), json["format"].as_str().unwrap_or_default()) {
        _ if json["x-kubernetes-int-or-string"] == true => Shape::IntOrString,
        (_, "int-or-string") => Shape::IntOrString,
        ("string", "byte") => Shape::Bytes,
        ("string", _) => Shape::Text,
        ("integer", _) => Shape::Integer,
        ("number", _) => Shape::Decimal,
        ("boolean", _) => Shape::Flag,
        ("array", _) if json["items"].is_object() => Shape::List,
        ("object", _) if has_fields => Shape::Object,
        _ => Shape::Any,
    }
}

fn limits(json: &Value) -> Limits {
    let bound = |keys: [&str; 3], exclusive: &str| {
        let value = keys.into_iter().find_map(|key| json[key].as_f64())?;
        Some(Bound { value, is_exclusive: json[exclusive] == true })
    };
    let alternatives = json["oneOf"].as_array().into_iter().flatten().map(|one| words(&one["required"]));
    let one_of: Vec<_> = alternatives.collect();
    Limits {
        choices: json["enum"].as_array().cloned().unwrap_or_default(),
        least: bound(["minimum", "minLength", "minItems"], "exclusiveMinimum"),
        most: bound(["maximum", "maxLength", "maxItems"], "exclusiveMaximum"),
        pattern: json["pattern"].as_str().unwrap_or_default().to_owned(),
        list_keys: words(&json["x-kubernetes-list-map-keys"]),
        is_unique: json["x-kubernetes-list-type"] == "set" || json["x-kubernetes-list-type"] == "map",
        one_of: if one_of.iter().any(Vec::is_empty) { Vec::new() } else { one_of },
    }
}
