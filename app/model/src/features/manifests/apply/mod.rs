//! What `kubectl apply` makes of a file and an object. Tests compare the two on a real API server.

pub mod managed_fields;
mod merge;
mod removed;

use serde_json::{Value, json};

pub use self::removed::removed;
use crate::kube::last_applied::{LAST_APPLIED, record, without_record};
use crate::kube::openapi::Schema;
use crate::kube::views::Object;
use crate::review::{importable, secret};

/// The API server's limit for the keys and values of all of an object's annotations.
const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// The object that `file` creates.
pub fn created(file: &Value) -> Value {
    with_record(merge::without_nulls(&with_annotations(file)), file)
}

/// The object that `live` becomes. `schema` is that of its kind.
pub fn applied(file: &Value, live: &Value, schema: Schema) -> Value {
    // The record of an exported file holds a resourceVersion and a uid, which no file gives or takes away.
    let mut last = importable(record(live).and_then(|text| text.parse().ok()).unwrap_or_default());
    let (mut wanted, mut kept) = (with_annotations(file), live.clone());
    if secret::is_secret(file) {
        secret::fold_string_data(&mut wanted);
        // A file that drops `stringData` drops its own keys, and not those that a controller has added to `data`.
        if last.get("data").is_none() && wanted.get("data").is_none() {
            wanted["data"] = json!({});
        }
        secret::fold_string_data(&mut last);
    }
    managed_fields::prune(&mut kept, &wanted);
    with_record(merge::merge(&last, &wanted, &kept, schema), file)
}

/// Whether anything tells which of an object's fields came from an applied file.
pub fn was_applied(object: &Value) -> bool {
    record(object).is_some() || managed_fields::was_applied(object)
}

/// A file always has annotations, so one that names none does not remove those of others. An exported object's own
/// record is no part of the file, and kubectl reads an annotation without a value as an empty one.
fn with_annotations(file: &Value) -> Value {
    let mut file = without_record(file.clone());
    if file["metadata"].is_object() && file["metadata"]["annotations"].is_null() {
        file["metadata"]["annotations"] = json!({});
    }
    if let Some(Value::Object(annotations)) = file.pointer_mut("/metadata/annotations") {
        annotations.values_mut().filter(|value| value.is_null()).for_each(|value| *value = "".into());
    }
    file
}

/// `object` with `file` as its record, or with none if that does not fit.
fn with_record(object: Value, file: &Value) -> Value {
    // Byte for byte as Go writes it, or kubectl would report a change when it applies the same file.
    let escape = |text: String, letter: char| text.replace(letter, &format!("\\u{:04x}", u32::from(letter)));
    let text =
        ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(format!("{}\n", with_annotations(file)), escape);
    let mut object = with_annotations(&object);
    let others: usize =
        Object::of(&object).metadata().annotations().iter().map(|(key, value)| key.len() + value.len()).sum();
    if others + LAST_APPLIED.len() + text.len() > MAX_ANNOTATION_BYTES {
        return without_record(object);
    }
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
        annotations.insert(LAST_APPLIED.to_owned(), text.into());
    }
    object
}
