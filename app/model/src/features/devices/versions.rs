//! Moving a manifest from one version of the API to another. A field that the other version lacks is kept, so that
//! the cluster refuses it by name and nothing is dropped unseen.

use serde_json::{Map, Value, json};

use crate::kube::dra::GROUP;
use crate::kube::views::Object;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// Flat requests, devices under `basic`, and bare quantities for capacity.
    V1Alpha3,
    /// The same, with each capacity under `value`.
    V1Beta1,
    /// Requests under `exactly`, and flat devices.
    V1Beta2,
    V1,
}

impl Version {
    pub fn of(api_version: &str) -> Option<Self> {
        match api_version.strip_prefix(GROUP)? {
            "/v1alpha3" => Some(Self::V1Alpha3),
            "/v1beta1" => Some(Self::V1Beta1),
            "/v1beta2" => Some(Self::V1Beta2),
            "/v1" => Some(Self::V1),
            _ => None,
        }
    }

    pub fn is_old(self) -> bool {
        self < Self::V1Beta2
    }
}

/// Takes one item of a list from the first version to the second.
type Change = fn(&mut Map<String, Value>, Version, Version);

/// `None` unless it is one of the four kinds, and both versions are known.
pub fn convert(manifest: &Value, api_version: &str) -> Option<Value> {
    let object = Object::of(manifest);
    let (from, to) = (Version::of(object.api_version())?, Version::of(api_version)?);
    let (list, change): (_, Change) = match object.kind() {
        "ResourceClaim" => ("/spec/devices/requests", request),
        "ResourceClaimTemplate" => ("/spec/spec/devices/requests", request),
        "ResourceSlice" => ("/spec/devices", device),
        "DeviceClass" => ("", |_, _, _| {}),
        _ => return None,
    };
    let mut converted = manifest.clone();
    converted["apiVersion"] = api_version.into();
    let items = converted.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    items.filter_map(Value::as_object_mut).for_each(|item| change(item, from, to));
    Some(converted)
}

fn request(request: &mut Map<String, Value>, from: Version, to: Version) {
    match (from.is_old(), to.is_old()) {
        // The old versions print an empty class beside alternatives.
        (true, false) if request.contains_key("firstAvailable") => request.retain(|_, value| value != ""),
        (true, false) => nest(request, "exactly"),
        (false, true) => lift(request, "exactly"),
        _ => {}
    }
}

fn device(device: &mut Map<String, Value>, from: Version, to: Version) {
    if from.is_old() {
        lift(device, "basic");
    }
    for amount in device.get_mut("capacity").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut) {
        match amount.as_object() {
            None if to != Version::V1Alpha3 => *amount = json!({"value": amount.take()}),
            Some(only) if to == Version::V1Alpha3 && only.keys().eq(["value"]) => *amount = amount["value"].take(),
            _ => {}
        }
    }
    if to.is_old() {
        nest(device, "basic");
    }
}

/// Moves all but the name under `key`.
fn nest(item: &mut Map<String, Value>, key: &str) {
    if !item.contains_key(key) {
        let mut body = std::mem::take(item);
        item.extend(body.remove_entry("name"));
        item.insert(key.to_owned(), body.into());
    }
}

fn lift(item: &mut Map<String, Value>, key: &str) {
    if let Some(Value::Object(body)) = item.get(key).cloned() {
        item.remove(key);
        item.extend(body);
    }
}
