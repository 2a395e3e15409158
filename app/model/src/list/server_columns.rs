//! The columns of the API server's own Table, for kinds that have none of ours.

use jiff::{Span, SpanRelativeTo, Timestamp};
use serde_json::Value;

use crate::base::text::Text;
use crate::kube::views::TableColumnDefinition;
use crate::list::row::{Cell, Column};

/// Where a column's cell stands in the API server's rows.
#[derive(Clone, Copy)]
pub struct ServedCell {
    index: usize,
    is_age: bool,
    /// It tells when something last happened, as in the Table of events.
    pub is_last_seen: bool,
}

/// The ids of the columns that every list has.
const COMMON_IDS: [&str; 4] = ["cluster", "namespace", "name", "age"];

/// The columns that kubectl shows without `-o wide`, less the object's name and age, which every list has anyway.
pub fn columns(definitions: &[Value]) -> (Vec<ServedCell>, Vec<Column>) {
    let (mut cells, mut columns) = (Vec::new(), Vec::new());
    for (index, definition) in definitions.iter().map(TableColumnDefinition::of).enumerate() {
        let title = definition.name();
        let id = title.to_lowercase().replace(char::is_whitespace, "-");
        let repeated = match id.as_str() {
            "name" => index == 0 || definition.format() == "name",
            "age" | "created-at" => tells_creation(definition.description()),
            _ => false,
        };
        if definition.priority() == 0 && !repeated {
            let is_last_seen = id == "last-seen";
            cells.push(ServedCell { index, is_age: definition.type_() == "date" || is_last_seen, is_last_seen });
            columns.push(Column { id: free_id(id, &columns), title: Text::verbatim(title), hidden: false });
        }
    }
    (cells, columns)
}

/// A Table does not say where a column comes from, except in the description that it gives one that has none.
fn tells_creation(description: &str) -> bool {
    match description.split_once("(in JSONPath format): ") {
        Some((_, path)) => path == ".metadata.creationTimestamp",
        None => ["creation", "created"].iter().any(|word| description.to_lowercase().contains(word)),
    }
}

/// A CRD may title its columns anything, and several alike. In `sort`, a leading `-` means descending.
fn free_id(id: String, earlier: &[Column]) -> String {
    let reserved = id.is_empty() || id.starts_with('-') || COMMON_IDS.contains(&id.as_str());
    let id = if reserved { format!("own-{id}") } else { id };
    let mut candidates = std::iter::once(id.clone()).chain((2..).map(|number| format!("{id}-{number}")));
    candidates.find(|id| earlier.iter().all(|column| column.id != *id)).unwrap_or_default()
}

impl ServedCell {
    pub fn of(self, cells: &[Value], now: Timestamp) -> Cell {
        match cells.get(self.index).unwrap_or(&Value::Null) {
            Value::Null => Cell::Empty,
            Value::String(text) if text == "<none>" => Cell::Empty,
            Value::String(text) => match self.is_age.then(|| time_of_age(text, now)).flatten() {
                Some(then) => Cell::time(&format!("{then:.0}")),
                None => Cell::text(text),
            },
            other => other.as_i64().map_or_else(|| Cell::text(&other.to_string()), Cell::Number),
        }
    }
}

/// The API server writes a time as an age, such as `3d4h`, which in a cache would stand still. This is the time
/// again, to within the age's last unit.
fn time_of_age(age: &str, now: Timestamp) -> Option<Timestamp> {
    let (years, rest) = age.split_once('y').unwrap_or(("0", age));
    let rest: Span = if rest.is_empty() { Span::new() } else { rest.parse().ok()? };
    let years = jiff::SignedDuration::from_hours(i64::from(years.parse::<u16>().ok()?) * 365 * 24);
    now.checked_sub(rest.to_duration(SpanRelativeTo::days_are_24_hours()).ok()? + years).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_becomes_a_time_again() {
        let then = |age| time_of_age(age, "2026-03-10T12:00:00Z".parse().unwrap()).map(|then| then.to_string());
        assert_eq!(then("5m30s").unwrap(), "2026-03-10T11:54:30Z");
        assert_eq!(then("3d4h").unwrap(), "2026-03-07T08:00:00Z");
        assert_eq!(then("2y1d").unwrap(), "2024-03-09T12:00:00Z");
        assert_eq!(then("<invalid>"), None);
    }

    #[test]
    fn every_column_gets_an_id_of_its_own_that_can_be_sorted_by() {
        let titles = ["Name", "Name", "Own Name", "Cluster", "-1", "A", "A", "A 2"];
        let (_, columns) = columns(&titles.map(|title| serde_json::json!({"name": title})));
        let ids: Vec<_> = columns.into_iter().map(|column| column.id).collect();
        assert_eq!(ids, ["own-name", "own-name-2", "own-cluster", "own--1", "a", "a-2", "a-2-2"]);
    }
}
