//! The columns of the API server's own Table, for kinds that have none of ours.

use jiff::{Span, SpanRelativeTo, Timestamp};
use serde_json::Value;

use super::columns::STATES;
use super::headings;
use crate::kube::health::Health;
use crate::kube::resources::NETWORK_POLICIES;
use crate::kube::views::TableColumnDefinition;
use crate::list::row::{Cell, Column};

/// Where a column's cell stands in the API server's rows.
#[derive(Clone, Copy)]
pub struct ServedCell {
    index: usize,
    is_age: bool,
    is_state: bool,
    /// It holds a pod selector, which selects all when it is empty.
    is_selector: bool,
    /// It tells when something last happened, as in the Table of events.
    pub is_last_seen: bool,
}

/// The ids of the columns that every list has.
const COMMON_IDS: [&str; 4] = ["cluster", "namespace", "name", "age"];

/// What the API server's printers write for a field that has no value.
const PLACEHOLDERS: [&str; 3] = ["<none>", "<unset>", "N/A"];

/// The usual words of a state column, in lower case. Any other gets no colour.
const STATE_WORDS: [(Health, &[&str]); 4] = [
    (Health::Failing, &["failed", "failing", "error", "lost", "denied", "degraded", "unhealthy"]),
    (Health::Warning, &["false", "notready", "unknown", "outofsync", "missing"]),
    (
        Health::Converging,
        &["pending", "progressing", "provisioning", "creating", "updating", "terminating", "released"],
    ),
    (
        Health::Healthy,
        &["true", "ready", "available", "bound", "active", "running", "healthy", "synced", "succeeded", "approved"],
    ),
];

/// The columns that kubectl shows without `-o wide`, less the object's name and age, which every list has anyway.
pub fn columns(resource: &str, definitions: &[Value]) -> (Vec<ServedCell>, Vec<Column>) {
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
            let (is_age, is_state) = (definition.type_() == "date" || is_last_seen, STATES.contains(&id.as_str()));
            cells.push(ServedCell {
                index,
                is_age,
                is_state,
                is_selector: resource == NETWORK_POLICIES && id == "pod-selector",
                is_last_seen,
            });
            columns.push(Column { id: free_id(id, &columns), title: headings::of(resource, title), hidden: false });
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
            Value::String(text) => self.of_text(text, now),
            other => other.as_i64().map_or_else(|| self.of_text(&other.to_string(), now), Cell::Number),
        }
    }

    fn of_text(self, text: &str, now: Timestamp) -> Cell {
        if let Some(then) = self.is_age.then(|| time_of_age(text, now)).flatten() {
            return Cell::time(&format!("{then:.0}"));
        }
        if let Some(health) = self.is_state.then(|| health_of(text)).flatten() {
            return Cell::Status(health, text.into());
        }
        match text {
            "<none>" if self.is_selector => Cell::words(crate::text!("All pods", "全部容器组")),
            _ if PLACEHOLDERS.contains(&text) => Cell::Empty,
            // A load balancer's address.
            "<pending>" => Cell::Status(Health::Converging, "Pending".into()),
            _ if text.trim_start().starts_with('[') => match serde_json::from_str::<Vec<&str>>(text) {
                Ok(items) => Cell::list(items.into_iter()),
                Err(_) => Cell::text(text),
            },
            _ => Cell::text(text),
        }
    }
}

/// A reason may follow the word, as in `False (MissingEndpoints)`, or more words, as in `Approved,Failed`.
fn health_of(state: &str) -> Option<Health> {
    let words = state.split(" (").next()?.to_lowercase();
    let is_said = |known: &&str| words.split(',').any(|word| word == *known);
    STATE_WORDS.iter().find(|(_, known)| known.iter().any(is_said)).map(|(health, _)| *health)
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
    fn states_are_coloured_and_placeholders_are_empty() {
        let cell = |title: &str, value: &str| {
            let (cells, _) = columns("widgets.example.test", &[serde_json::json!({"name": title})]);
            cells[0].of(&[value.into()], Timestamp::UNIX_EPOCH)
        };
        let states = [
            ("Status", "Bound", Health::Healthy),
            ("Available", "False (MissingEndpoints)", Health::Warning),
            ("Condition", "Approved,Failed", Health::Failing),
        ];
        for (title, word, health) in states {
            assert_eq!(cell(title, word), Cell::Status(health, word.into()));
        }
        assert_eq!([cell("Suspended", "False"), cell("Status", "Polished")], ["False", "Polished"].map(Cell::text));
        assert_eq!(cell("Class", "<unset>"), Cell::Empty);
        assert_eq!(cell("Hostnames", r#"["a.test","b.test"]"#), Cell::text("a.test, b.test"));
    }

    #[test]
    fn every_column_gets_an_id_of_its_own_that_can_be_sorted_by() {
        let titles = ["Name", "Name", "Own Name", "Cluster", "-1", "A", "A", "A 2"];
        let (_, columns) = columns("widgets.example.test", &titles.map(|title| serde_json::json!({"name": title})));
        let ids: Vec<_> = columns.into_iter().map(|column| column.id).collect();
        assert_eq!(ids, ["own-name", "own-name-2", "own-cluster", "own--1", "a", "a-2", "a-2-2"]);
    }
}
