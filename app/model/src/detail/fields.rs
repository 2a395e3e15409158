//! The fields that Kubridge knows nothing about, each under its path.

use serde_json::Value;

use super::{Section, scalar};
use crate::base::text::Label;
use crate::list::row::Cell;
use crate::text;

const MAX_ROWS: usize = 40;
const MAX_CHARACTERS: usize = 300;
const FRAME: &[&str] = &["apiVersion", "kind", "metadata", "spec", "status"];

/// The kind's `own` sections, and then every field but those that are `shown` there or in a panel.
pub fn with_remaining(own: Option<Section>, object: &Value, shown: &[&str]) -> Vec<Section> {
    let rest = [
        section(Label("Fields", "字段"), object, &[FRAME, shown].concat()),
        section(Label("Spec", "规格"), &object["spec"], shown),
        section(Label("Status", "状态"), &object["status"], &["conditions"]),
    ];
    own.into_iter().chain(rest).collect()
}

fn section(title: Label, part: &Value, skipped: &[&str]) -> Section {
    let mut rows = Vec::new();
    for (key, value) in part.as_object().into_iter().flatten().filter(|(key, _)| !skipped.contains(&key.as_str())) {
        leaves(key.clone(), value, &mut rows);
    }
    let more = rows.len().saturating_sub(MAX_ROWS);
    rows.truncate(MAX_ROWS);
    let note = (more > 0).then(|| text!("The YAML has {more} more.", "YAML 中还有 {more} 项。"));
    Section { note, ..Section::table(title, &[], rows) }
}

fn leaves(path: String, value: &Value, rows: &mut Vec<Vec<Cell>>) {
    let mut add = |words: &str| {
        let cut = words.char_indices().nth(MAX_CHARACTERS).map(|(end, _)| format!("{}…", &words[..end]));
        rows.push(vec![Cell::text(&path), Cell::text(cut.as_deref().unwrap_or(words))]);
    };
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, value)| leaves(format!("{path}.{key}"), value, rows)),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            add(&items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| leaves(format!("{path}[{index}]"), item, rows));
        }
        _ => {
            if let Cell::Text(words) = scalar(value) {
                add(&words);
            }
        }
    }
}
