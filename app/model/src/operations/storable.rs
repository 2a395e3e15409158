//! The cluster's words about a manifest, without the manifest's values, so that they can be stored.

use serde_json::Value;

use crate::base::error::Error;
use crate::base::text::{Text, some_of};
use crate::review::secret;
use crate::text;

/// A shorter value would be found inside other words.
const LEAST_HIDDEN: usize = 4;
const MAX_CHARACTERS: usize = 1000;

/// A Secret's values can be quoted in many encodings, so of its refusal only the fields are kept.
pub fn refusal(error: &Error, manifest: &Value) -> Text {
    let quotes = error.detail.as_ref().is_some_and(|said| error.message.en.contains(said));
    match quotes {
        true if secret::is_secret(manifest) => {
            let fields: Vec<_> =
                error.causes.iter().map(|cause| &cause.field).filter(|field| !field.is_empty()).collect();
            let (some, sentence) = (some_of(&fields), withheld());
            let named = (!fields.is_empty()).then(|| text!("They are about {some}.", "涉及的字段：{some}。"));
            text!("The cluster did not accept it.", "集群没有接受它。").then(sentence).then(named)
        }
        true => without_values(&error.message, manifest),
        false => error.message.clone(),
    }
}

pub fn warnings(warnings: impl Iterator<Item = Text>, manifest: &Value) -> Option<Text> {
    let all = warnings.reduce(Text::then)?;
    Some(match secret::is_secret(manifest) {
        true => text!("The cluster gave a warning.", "集群给出了警告。").then(withheld()),
        false => without_values(&all, manifest),
    })
}

fn withheld() -> Text {
    text!(
        "Its words about a Secret are not stored; preview the file again to read them.",
        "关于密文的原文不会被保存，可重新预览该文件查看。"
    )
}

/// A value is looked for in pieces, cut at each character that some quoting would escape.
fn without_values(text: &Text, manifest: &Value) -> Text {
    let mut values = Vec::new();
    collect("", manifest, &mut values);
    let parts = values.iter().flat_map(|value| value.split(['\n', '\r', '\t', '"', '\\', '&', '<', '>', '{']));
    let mut parts: Vec<_> = parts.map(str::trim).filter(|part| part.len() >= LEAST_HIDDEN).collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let hide = |words: &str| {
        // A dump or a diff can hold the values of the live object too.
        let end = ["{", "\n@@", "\n---"].iter().filter_map(|start| words.find(start)).min();
        let said = words[..end.unwrap_or(words.len())].to_owned();
        let hidden = parts.iter().fold(said, |said, part| said.replace(part, "…"));
        let line = hidden.split_whitespace().collect::<Vec<_>>().join(" ");
        line.chars().take(MAX_CHARACTERS).chain(end.map(|_| '…')).collect()
    };
    Text { en: hide(&text.en), zh: hide(&text.zh) }
}

/// Names stay, since a cause is little without them.
fn collect<'a>(key: &str, value: &'a Value, found: &mut Vec<&'a str>) {
    let is_name = ["name", "namespace", "kind", "apiVersion", "image"].contains(&key) || key.ends_with("Name");
    match value {
        Value::String(text) if !is_name => found.push(text),
        Value::Array(items) => items.iter().for_each(|item| collect(key, item, found)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| collect(key, value, found)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn stored(said: &str, manifest: Value) -> String {
        refusal(&Error::invalid(Text::verbatim(said)).with_detail(said), &manifest).en
    }

    #[test]
    fn a_value_is_hidden_however_it_is_quoted_and_a_name_is_not() {
        let pod = json!({"kind": "Pod", "spec": {"priorityClassName": "urgent", "args": ["pass\"word", "user&secret\nline"]}});
        assert_eq!(
            stored(r#"urgent: "pass\"word" user\u0026secret line"#, pod.clone()),
            r#"urgent: "…\"…" …\u0026… …"#
        );
        assert_eq!(stored("denied: \n\npolicy a\n@@ -1 +1 @@\n- old", pod.clone()), "denied: policy a…");
        assert_eq!(stored("bad: a:hunter2@db/${NAME}", json!({"url": "a:hunter2@db/${NAME}"})), "bad: ……");
        assert_eq!(stored("may not change: core.PodSpec{Value: old}", pod), "may not change: core.PodSpec…");
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "data": {"k": "aHVudGVyMg=="}});
        assert!(!stored("hunter2 is too weak", secret).contains("hunter2"));
    }
}
