//! What a detail page tells about an object, as sections of cells. The server works them out; one view draws them all.

pub(crate) mod conditions;
pub mod container;
pub(crate) mod fields;
pub(crate) mod lines;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::live::LiveQuery;
use crate::base::resource::ObjectRef;
use crate::base::text::{Label, Text};
use crate::list::row::Cell;

/// Asks for the sections of an object's page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SectionsQuery(pub ObjectRef);

impl LiveQuery for SectionsQuery {
    type Answer = Vec<Section>;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub title: Text,
    /// A table's headings. Without any, each row is a name and then its values.
    pub head: Vec<Text>,
    pub rows: Vec<Vec<Cell>>,
    /// Stands below the rows: why there are none, or what was left out.
    pub note: Option<Text>,
}

impl Section {
    pub fn table(title: Label, head: &[Label], rows: Vec<Vec<Cell>>) -> Self {
        Self { title: title.into(), head: head.iter().map(|label| (*label).into()).collect(), rows, note: None }
    }

    /// Facts without a value are left out.
    pub fn facts(title: Label, facts: Vec<(Label, Vec<Cell>)>) -> Self {
        let filled = facts.into_iter().filter(|(_, values)| values.iter().any(|value| *value != Cell::Empty));
        let rows = filled.map(|(name, values)| [vec![Cell::words(name.into())], values].concat());
        Self::table(title, &[], rows.collect())
    }
}

/// A string, a number or a flag; anything else is empty.
pub(crate) fn scalar(value: &Value) -> Cell {
    match value {
        Value::String(text) => Cell::text(text),
        Value::Number(_) | Value::Bool(_) => Cell::text(&value.to_string()),
        _ => Cell::Empty,
    }
}
