//! The columns of the API server's own Table, for kinds that have none of ours.

use jiff::{Span, SpanRelativeTo, Timestamp};
use kubridge_model::json::Fields;
use kubridge_model::row::{Cell, Column};
use kubridge_model::text::Text;
use serde_json::Value;

/// Where a column's cell stands in the API server's rows.
#[derive(Clone, Copy)]
pub struct ServedCell {
    index: usize,
    is_age: bool,
}

/// The columns that kubectl shows without `-o wide`, less those that every list has anyway.
pub fn columns(definitions: &[Value]) -> (Vec<ServedCell>, Vec<Column>) {
    let shown = definitions.iter().enumerate().filter_map(|(index, definition)| {
        let name = definition.string("name");
        let id = match name.to_lowercase().replace(' ', "-") {
            // These ids sort by the row's own place.
            taken if taken == "cluster" || taken == "namespace" => format!("own-{taken}"),
            id => id,
        };
        let wanted = definition.integer("priority") == 0 && !matches!(id.as_str(), "name" | "age" | "created-at");
        let is_age = definition.string("type") == "date" || id == "last-seen";
        wanted.then(|| (ServedCell { index, is_age }, Column { id, title: Text::verbatim(name), hidden: false }))
    });
    shown.unzip()
}

impl ServedCell {
    pub fn of(self, cells: &[Value]) -> Cell {
        match cells.get(self.index).unwrap_or(&Value::Null) {
            Value::Null => Cell::Empty,
            Value::String(text) if text == "<none>" => Cell::Empty,
            Value::String(text) => match self.is_age.then(|| moment(text, Timestamp::now())).flatten() {
                Some(then) => Cell::time(&format!("{then:.0}")),
                None => Cell::text(text),
            },
            other => other.as_i64().map_or_else(|| Cell::text(&other.to_string()), Cell::Number),
        }
    }
}

/// The API server writes a time as an age, such as `3d4h`, which in a cache would stand still. This is the time
/// again, to within the age's last unit.
fn moment(age: &str, now: Timestamp) -> Option<Timestamp> {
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
        let then = |age| moment(age, "2026-03-10T12:00:00Z".parse().unwrap()).map(|then| then.to_string());
        assert_eq!(then("5m30s").unwrap(), "2026-03-10T11:54:30Z");
        assert_eq!(then("3d4h").unwrap(), "2026-03-07T08:00:00Z");
        assert_eq!(then("2y1d").unwrap(), "2024-03-09T12:00:00Z");
        assert_eq!(then("<invalid>"), None);
    }
}
