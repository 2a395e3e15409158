//! The parts of a description: facts with one cell a line.

use crate::base::resource::ObjectRef;
use crate::base::route::{Link, Route};
use crate::base::text::{Label, Text};
use crate::kube::views::StringMap;
use crate::list::row::Cell;

pub fn line(words: impl AsRef<str>) -> Cell {
    Cell::words(Text::verbatim(words.as_ref()))
}

pub fn code(text: impl AsRef<str>) -> Cell {
    Cell::Code(text.as_ref().into())
}

/// A name, and then its lines. No line at all reads as "none".
pub fn fact(en: &'static str, zh: &'static str, lines: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    [Cell::words(Label(en, zh).into())].into_iter().chain(lines).collect()
}

/// To another object in the namespace of `place`.
pub fn link(place: &ObjectRef, label: Text, resource: &str, name: &str) -> Cell {
    Cell::PageLink(Box::new(Link { label, path: Route::detail(&place.sibling(resource, name)).path() }))
}

pub fn pairs(map: StringMap, between: &str) -> Vec<Cell> {
    map.iter().map(|(key, value)| line(format!("{key}{between}{value}"))).collect()
}

/// Leaves out facts that are not set, of those that most objects do without.
pub fn optional(facts: impl IntoIterator<Item = Vec<Cell>>) -> impl Iterator<Item = Vec<Cell>> {
    facts.into_iter().filter(|fact| fact.len() > 1)
}
