//! What makes an item of a list "the same item" in two versions of an object.

use std::collections::BTreeSet;

use serde_json::Value;

/// The lists whose merge key is not `name`. Where a field's name serves several types, each has an entry.
const KEYS: &[(&str, &[&str])] = &[
    ("conditions", &["type"]),
    ("hostAliases", &["ip"]),
    ("ownerReferences", &["uid"]),
    ("ports", &["containerPort", "protocol"]),
    ("ports", &["port", "protocol"]),
    ("taints", &["key", "effect"]),
    ("topologySpreadConstraints", &["topologyKey", "whenUnsatisfiable"]),
    ("volumeDevices", &["devicePath"]),
    ("volumeMounts", &["mountPath"]),
];

/// Each item with its identity, such as `name=web`, in the list's order.
pub type Keyed<'a> = Vec<(String, &'a Value)>;

/// None if an item has no key or shares it, as `args` and `tolerations` do: such a list is one value.
pub fn keyed<'a>(field: &str, list: &'a [Value]) -> Option<Keyed<'a>> {
    let items: Keyed = list.iter().map(|item| Some((identity(field, item)?, item))).collect::<Option<_>>()?;
    let distinct: BTreeSet<_> = items.iter().map(|(identity, _)| identity).collect();
    (distinct.len() == items.len()).then_some(items)
}

fn identity(field: &str, item: &Value) -> Option<String> {
    if field == "finalizers" {
        return item.as_str().map(str::to_owned);
    }
    let listed = KEYS.iter().find(|(name, keys)| *name == field && item.get(keys[0]).is_some());
    let keys = listed.map_or(&["name"][..], |(_, keys)| keys);
    let parts = keys.iter().map(|&key| match &item[key] {
        Value::String(text) => Some(format!("{key}={text}")),
        Value::Number(number) => Some(format!("{key}={number}")),
        // A port that the user just typed is the same port once the server has filled in its default.
        Value::Null if key == "protocol" => Some("protocol=TCP".to_owned()),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join(","))
}

/// Whether a map is a bag of independent entries, so that removing it means only "remove the entries that I saw".
pub fn is_granular_map(field: &str) -> bool {
    matches!(field, "annotations" | "binaryData" | "data" | "labels" | "limits" | "nodeSelector" | "requests")
}
