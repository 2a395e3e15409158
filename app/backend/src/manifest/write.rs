//! Writes YAML in the layout of `kubectl get -o yaml`: sorted keys, compact lists, blocks for text of several lines.

use std::hash::{BuildHasher, RandomState};

use kubridge_model::problem::Problem;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::{DoubleQuoted, SerializerOptions};

use super::{scalar, syntax};

pub fn write(value: &Value) -> Result<String, Problem> {
    let mut options = SerializerOptions::default();
    // A folded line would turn one changed word into a changed paragraph of the diff.
    options.folded_wrap_chars = usize::MAX;
    // The serializer cannot be told to quote a key, but does quote one that seems to hold a comment.
    let lever = format!(" #{:016x}", RandomState::new().hash_one(()));
    let text = serde_saphyr::to_string_with_options(&Exact { value, lever: &lever }, options);
    Ok(text.map_err(Problem::internal)?.replace(&lever, ""))
}

struct Exact<'a> {
    value: &'a Value,
    lever: &'a str,
}

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let lever = self.lever;
        let key = |key: &String| if needs_quotes(key) { format!("{key}{lever}") } else { key.clone() };
        match self.value {
            Value::String(text) if needs_quotes(text) => DoubleQuoted(text).serialize(out),
            Value::Array(items) => out.collect_seq(items.iter().map(|value| Exact { value, lever })),
            Value::Object(entries) => {
                out.collect_map(entries.iter().map(|(name, value)| (key(name), Exact { value, lever })))
            }
            other => other.serialize(out),
        }
    }
}

/// Beyond what YAML asks for: whatever kubectl or our own reader would not take for the same string.
fn needs_quotes(text: &str) -> bool {
    let misread = || !scalar::resolve(text).is_some_and(|value| value.is_string());
    !text.contains('\n') && (misread() || text.contains(syntax::is_odd_space))
}
