//! Finds the field behind a decoding error. The API server stops at the first, and names no index or no field at all.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::base::finding::Finding;
use crate::kube::quantity;
use crate::kube::views::Object;
use crate::text;

/// The maps whose values are quantities.
const QUANTITIES: [&str; 9] =
    ["limits", "requests", "hard", "capacity", "overhead", "max", "min", "default", "defaultRequest"];

pub fn find(said: &str, manifest: &Value) -> Option<Finding> {
    if let Some((_, rest)) = said.split_once("cannot unmarshal ") {
        return mistyped(rest, manifest);
    }
    if said.contains("quantities must match") || said.contains("unable to parse quantity") {
        let field = search(manifest, &|keys, value| {
            let is_quantity = match keys {
                [.., "sizeLimit" | "divisor"] => true,
                [.., parent, _] => QUANTITIES.contains(parent),
                _ => false,
            };
            is_quantity && value.as_str().is_some_and(|text| quantity::read(text).is_none())
        })?;
        let message = text!(
            "This is not a quantity. Write it like 500m, 0.5, 128Mi or 2G.",
            "这不是有效的数量。请写成 500m、0.5、128Mi 或 2G 这样的形式。"
        );
        return Some(Finding::error(&field, message));
    }
    said.find("illegal base64 data")?;
    let field = search(manifest, &|keys, value| {
        let encoded = if Object::of(manifest).kind() == "Secret" { "data" } else { "binaryData" };
        let broken = |text: &str| BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).is_err();
        matches!(keys, [parent, _] if *parent == encoded) && value.as_str().is_some_and(broken)
    })?;
    let message = text!(
        "This value must be base64. In a Secret, plain text goes under stringData.",
        "此值必须是 base64 编码。Secret 中的明文请写在 stringData 下。"
    );
    Some(Finding::error(&field, message))
}

/// From `bool into Go struct field EnvVar.spec.containers.env.value of type string`.
fn mistyped(said: &str, manifest: &Value) -> Option<Finding> {
    let (found, rest) = said.split_once(" into Go struct field ")?;
    let (path, wanted) = rest.split_once(" of type ")?;
    // The capitalised steps are Go's own types.
    let steps: Vec<_> = path.split('.').skip(1).filter(|step| !step.starts_with(char::is_uppercase)).collect();
    let is_found = |value: &Value| match (found.split_once(' '), value) {
        (Some((_, literal)), _) => literal.parse::<Value>().is_ok_and(|literal| literal == *value),
        (_, Value::Bool(_)) => found == "bool",
        (_, Value::Number(_)) => found == "number",
        (_, Value::String(_)) => found == "string",
        (_, Value::Array(_)) => found == "array",
        (_, other) => found == "object" && other.is_object(),
    };
    // The path stops at a map, such as the labels, and leaves out the key.
    let at = |extra| {
        search(manifest, &|keys, value| {
            keys.len() == steps.len() + extra && keys.starts_with(&steps) && is_found(value)
        })
    };
    let field = at(0).or_else(|| at(1))?;
    let (en, zh) = match wanted {
        "string" if !matches!(found, "array" | "object") => return Some(not_a_string(&field)),
        "string" => ("text", "文本"),
        "bool" => ("true or false, without quotes", "不带引号的 true 或 false"),
        "int32" | "int64" => ("a whole number within its range, without quotes", "不带引号且在范围内的整数"),
        _ if wanted.starts_with("[]") => ("a list, with “- ” before each item", "列表，每一项以 “- ” 开头"),
        _ if wanted.contains(['.', '[']) => ("a map of “key: value” lines", "由 “键: 值” 组成的映射"),
        _ => (wanted, wanted),
    };
    Some(Finding::error(&field, text!("This must be {en}.", "此处必须是{zh}。")))
}

pub fn not_a_string(field: &str) -> Finding {
    let message = text!(
        "This must be text. Put it in quotes: without them, numbers and words such as yes, no, on and off are not text.",
        "此处必须是文本。请加上引号：不加引号时，数字以及 yes、no、on、off 等词都不是文本。"
    );
    Finding::error(field, message)
}

/// Takes the keys on the way to a value, without list indexes, and the value.
type Predicate<'a> = &'a dyn Fn(&[&str], &Value) -> bool;

/// The path of the first value that passes.
fn search(manifest: &Value, test: Predicate) -> Option<String> {
    fn descend<'a>(value: &'a Value, keys: &mut Vec<&'a str>, test: Predicate) -> Option<String> {
        match value {
            _ if test(keys, value) => Some(String::new()),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .find_map(|(index, item)| Some(format!("[{index}]{}", descend(item, keys, test)?))),
            Value::Object(entries) => entries.iter().find_map(|(key, entry)| {
                keys.push(key);
                let below = descend(entry, keys, test);
                keys.pop();
                Some(if key.contains('.') { format!("[{key}]{}", below?) } else { format!(".{key}{}", below?) })
            }),
            _ => None,
        }
    }
    descend(manifest, &mut Vec::new(), test).map(|path| path.trim_start_matches('.').to_owned())
}
