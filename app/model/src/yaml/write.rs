//! Writes YAML in the layout of `kubectl get -o yaml`: sorted keys, compact lists, blocks for text of several lines.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::{DoubleQuoted, SerializerOptions};

use super::budget::{IsCancelled, MAX_EXPANDED_BYTES};
use super::{scalar, syntax};
use crate::base::error::Error;
use crate::text;

pub fn write(value: &Value, is_cancelled: IsCancelled) -> Result<String, Error> {
    let mut options = SerializerOptions::default();
    // A folded line would turn one changed word into a changed paragraph of the diff.
    options.folded_wrap_chars = usize::MAX;
    // The serializer cannot be told to quote a key, but does quote one that seems to hold a comment.
    let quote_marker = format!(" #{:016x}", RandomState::new().hash_one(()));
    let mut output = Output { text: String::new(), is_full: false, is_cancelled };
    match serde_saphyr::to_fmt_writer_with_options(&mut output, &Exact { value, quote_marker: &quote_marker }, options)
    {
        Ok(()) => Ok(output.text.replace(&quote_marker, "")),
        Err(_) if output.is_full => {
            let mebibytes = MAX_EXPANDED_BYTES >> 20;
            Err(Error::invalid(text!(
                "As YAML, this is larger than the limit of {mebibytes} MiB.",
                "写成 YAML 后，其大小超过了 {mebibytes} MiB 的上限。"
            )))
        }
        Err(error) => Err(Error::internal(error)),
    }
}

/// Indentation can make YAML a hundred times as long as the same value in JSON.
struct Output {
    text: String,
    is_full: bool,
    is_cancelled: IsCancelled,
}

impl fmt::Write for Output {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.is_full = self.text.len() + part.len() > MAX_EXPANDED_BYTES;
        if self.is_full || (part.contains('\n') && (self.is_cancelled)()) {
            return Err(fmt::Error);
        }
        self.text.write_str(part)
    }
}

struct Exact<'a> {
    value: &'a Value,
    quote_marker: &'a str,
}

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let quote_marker = self.quote_marker;
        let key = |key: &String| if needs_quotes(key) { format!("{key}{quote_marker}") } else { key.clone() };
        match self.value {
            Value::String(text) if needs_quotes(text) => DoubleQuoted(text).serialize(out),
            Value::Array(items) => out.collect_seq(items.iter().map(|value| Exact { value, quote_marker })),
            Value::Object(entries) => {
                out.collect_map(entries.iter().map(|(name, value)| (key(name), Exact { value, quote_marker })))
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
