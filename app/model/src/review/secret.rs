//! A Secret's values: how they are written, and keeping them off the screen until the user asks for them.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use serde_json::{Map, Value};

use super::field_path;
use crate::base::finding::Finding;
use crate::kube::last_applied::{LAST_APPLIED, without_record};
use crate::kube::views::{Object, Secret};
use crate::text;

/// Not base64, so a copy of the hidden form cannot be saved over real values.
pub const HIDDEN: &str = "(hidden)";
const HIDDEN_CHANGED: &str = "(hidden, changed)";

/// Begins a placeholder that a form can send back. The server puts the value in its place.
pub const CONCEALED: &str = "(hidden #";

const MAPS: [&str; 2] = ["data", "stringData"];
/// A value shorter than this is in many a text by chance, and counts as repeated only where it stands as a word.
const DISTINCTIVE_BYTES: usize = 4;
/// If it would take more comparing than this, all of a Secret's annotations are hidden unread.
const MAX_COMPARED_BYTES: usize = 16 << 20;
/// What starting one comparison costs.
const COMPARISON_BYTES: usize = 64;
/// A new value up to this length may be a password that happens to be valid base64.
const PASSWORD_BYTES: usize = 64;

pub fn is_secret(object: &Value) -> bool {
    let object = Object::of(object);
    object.kind() == "Secret" && object.api_version() == "v1"
}

pub fn is_concealed(value: &str) -> bool {
    value.starts_with(CONCEALED)
}

/// The API server passes over line breaks.
pub(crate) fn decode(encoded: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(encoded.replace(['\r', '\n'], "")).ok()
}

/// A value of `data`, unless it is binary.
pub fn as_text(encoded: &str) -> Option<String> {
    let readable = |text: &String| !text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
    String::from_utf8(decode(encoded)?).ok().filter(readable)
}

/// Moves `stringData` into `data`, as the API server will, so that a key is one field to every merge and diff. What
/// is not text stays, for the API server to refuse.
pub fn fold_string_data(secret: &mut Value) {
    if !(secret["data"].is_null() || secret["data"].is_object()) {
        return;
    }
    let Some(typed) = secret.get_mut("stringData").and_then(Value::as_object_mut).map(std::mem::take) else { return };
    secret.as_object_mut().map(|secret| secret.remove("stringData"));
    for (key, value) in typed {
        match value {
            Value::String(text) => secret["data"][key] = BASE64_STANDARD.encode(text).into(),
            Value::Null => _ = &mut secret["data"][key],
            other => secret["stringData"][key] = other,
        }
    }
}

/// A warning for each value that was probably typed under `data` as plain text. `before` is null for a new Secret.
pub fn turned_binary(before: &Value, typed: &Value) -> Vec<Finding> {
    let (before, typed) = (Secret::of(before), Secret::of(typed));
    let suspect = |&(key, value): &(&str, &str)| {
        let was_text = before.data().get(key).map_or(value.len() <= PASSWORD_BYTES, |old| as_text(old).is_some());
        was_text && typed.string_data().raw().get(key).is_none() && decode(value).is_some() && as_text(value).is_none()
    };
    let message = text!(
        "Values under data are base64, and this one decodes to bytes that are not text. If it is plain text, put it under stringData.",
        "data 下的值是 base64 编码，而此值解码后不是文本。如果它是明文，请写在 stringData 下。"
    );
    let suspects = typed.data().iter().filter(suspect);
    suspects.map(|(key, _)| Finding::warning(&field_path("data", key), message.clone())).collect()
}

/// Each value in the spellings that an annotation may have it in: plain, escaped for JSON, and base64.
fn spellings(secret: Secret) -> Vec<String> {
    let stored = secret.data().iter().filter_map(|(_, value)| decode(value));
    let typed = secret.string_data().iter().map(|(_, value)| value.as_bytes().to_vec());
    let spelt = stored.chain(typed).flat_map(|bytes| {
        let plain = String::from_utf8_lossy(&bytes).trim().to_owned();
        let quoted = Value::from(plain.as_str()).to_string();
        [quoted[1..quoted.len() - 1].to_owned(), plain, BASE64_STANDARD_NO_PAD.encode(&bytes)]
    });
    spelt.filter(|spelling| !spelling.is_empty()).collect()
}

/// A copy of the manifest counts whatever it holds: an earlier password may still open something.
fn repeats(text: &str, spellings: &BTreeSet<String>) -> bool {
    let is_manifest = |map: &&str| {
        text.contains(&format!("\"{map}\"")) || text.lines().any(|line| line.starts_with(&format!("{map}:")))
    };
    let holds = |value: &String| match value.len() {
        ..DISTINCTIVE_BYTES => text.match_indices(value).any(|(at, _)| {
            let is_word = char::is_alphanumeric;
            !text[..at].ends_with(is_word) && !text[at + value.len()..].starts_with(is_word)
        }),
        _ => text.contains(value),
    };
    MAPS.iter().any(is_manifest) || spellings.iter().any(holds)
}

/// The annotations that repeat a value of any of these versions of one Secret.
pub fn telling_annotations(versions: &[&Value]) -> BTreeSet<String> {
    let versions = versions.iter().copied().map(Secret::of);
    let spellings: BTreeSet<_> = versions.clone().flat_map(spellings).collect();
    let annotations: Vec<_> = versions.flat_map(|secret| secret.metadata().annotations().iter()).collect();
    let compared = annotations.iter().filter(|(key, _)| *key != LAST_APPLIED);
    let bytes: usize = compared.map(|(_, text)| text.len() + COMPARISON_BYTES).sum();
    let too_much = bytes.saturating_mul(spellings.len()) > MAX_COMPARED_BYTES;
    let tells = |(key, text): &(&str, &str)| {
        // Rancher and others keep their copy of the manifest in base64, packed with gzip or zip.
        let decoded = BASE64_STANDARD_NO_PAD.decode(text.trim_end().trim_end_matches('=')).unwrap_or_default();
        too_much
            || *key == LAST_APPLIED
            || repeats(text, &spellings)
            || [&b"\x1f\x8b"[..], b"PK\x03\x04"].iter().any(|magic| decoded.starts_with(magic))
            || str::from_utf8(&decoded).is_ok_and(|decoded| repeats(decoded, &spellings))
    };
    annotations.into_iter().filter(tells).map(|(key, _)| key.to_owned()).collect()
}

pub fn entries<'a>(
    secret: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> + use<'a> {
    secret.pointer_mut(pointer).and_then(Value::as_object_mut).into_iter().flat_map(Map::iter_mut)
}

/// `secret` with placeholders for its values and for these annotations. Those that differ from `before` get another
/// placeholder, so that a diff shows them.
fn masked(secret: &Value, before: Option<&Value>, annotations: &BTreeSet<String>) -> Value {
    let mut masked = secret.clone();
    // A manifest that no API server has checked can hold anything there.
    for map in MAPS.into_iter().filter(|map| !secret[map].is_null() && !secret[map].is_object()) {
        masked[map] = HIDDEN.into();
    }
    for map in ["/data", "/stringData", "/metadata/annotations"] {
        for (key, value) in entries(&mut masked, map) {
            if MAPS.contains(&&map[1..]) || annotations.contains(key) {
                let old = before.map(|before| before.pointer(map).and_then(|entries| entries.get(key)));
                *value = Value::from(if old.is_some_and(|old| old != Some(value)) { HIDDEN_CHANGED } else { HIDDEN });
            }
        }
    }
    masked
}

pub fn hide(secret: &Value) -> Value {
    masked(secret, None, &telling_annotations(&[secret]))
}

/// Both sides of a diff.
pub fn hide_both(before: &Value, after: &Value) -> (Value, Value) {
    let annotations = telling_annotations(&[before, after]);
    (masked(before, None, &annotations), masked(after, Some(before), &annotations))
}

/// For a detail page: the keys with null for each value, and no record of the applied file.
pub fn blank(secret: &mut Value) {
    *secret = without_record(hide(secret));
    entries(secret, "/data").for_each(|(_, value)| *value = Value::Null);
}

/// Whether a contested field of a Secret is, or can hold, its values.
pub fn holds_values(field: &str) -> bool {
    field == "metadata" || MAPS.iter().chain(&["metadata.annotations"]).any(|start| field.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::json::Fields;
    use serde_json::json;

    #[test]
    fn no_value_is_left_and_a_changed_one_still_shows_as_changed() {
        let annotations = json!({LAST_APPLIED: "private", "note": "was private 1"});
        let secret = |b: &str| json!({"metadata": {"annotations": annotations}, "stringData": {"a": "same", "b": b}});
        let (before, after) = hide_both(&secret("private 1"), &secret("private 2"));
        assert_eq!(after["stringData"], json!({"a": HIDDEN, "b": HIDDEN_CHANGED}));
        assert!(!format!("{before} {after}").contains("private"));
    }

    #[test]
    fn an_annotation_is_hidden_however_it_repeats_a_value() {
        let encode = |text: &str| BASE64_STANDARD.encode(text);
        let data = json!({"pin": encode("PIN-4821\n"), "odd": encode("a\"b\nc"), "short": encode("7"), "none": ""});
        let shown = |text: &str| {
            let secret = json!({"metadata": {"annotations": {"a": text}}, "data": data});
            hide(&secret).string("metadata.annotations.a").to_owned()
        };
        let telling = [
            "postgres://me:PIN-4821@db",
            &format!("is {}", encode("PIN-4821\n")),
            r#"{"odd":"a\"b\nc"}"#,
            "short=7",
            r#"{"stringData":{"pin":"an earlier one"}}"#,
            "kind: Secret\ndata:\n  pin: b2xk",
            &encode("xPIN-4821"),
            "H4sIAAAAAAAA/6tWKsjMU7IyrAUAIhNN4gkAAAA",
        ];
        telling.iter().for_each(|text| assert_eq!(shown(text), HIDDEN, "{text}"));
        ["the data team", "2027", ""].iter().for_each(|text| assert_eq!(shown(text), *text));
    }

    #[test]
    fn annotations_too_many_to_compare_are_all_hidden() {
        let many = |word: &str| Map::from_iter((0..1000).map(|key| (key.to_string(), format!("{word}{key}").into())));
        let secret = json!({"metadata": {"annotations": many("note")}, "stringData": many("value")});
        assert!(hide(&secret).pairs("metadata.annotations").iter().all(|(_, text)| *text == HIDDEN));
    }

    #[test]
    fn only_a_value_that_turns_binary_draws_a_warning() {
        let before = json!({"data": {"password": "b2xk", "key": "AP/+gAo="}});
        let data = json!({"password": "Passw0rd", "key": "Passw0rd", "new": "Passw0rd", "text": "b2xk", "big": "/".repeat(80)});
        let warned: Vec<_> = turned_binary(&before, &json!({"data": data})).into_iter().map(|one| one.field).collect();
        assert_eq!(warned, ["data.new", "data.password"]);
    }
}
