//! What a field's check or suggestions may read: the object, as seen from the field's place.

use serde_json::Value;

use super::document::{Document, join, row_id, shown, split};

pub struct Context<'a> {
    pub(super) document: &'a Document,
    pub(super) place: &'a str,
    /// The place that `path` starts from; for a row, its list.
    pub(super) scope: &'a str,
    pub(super) path: &'a str,
    /// In a map's row, its key as it was typed.
    pub(super) map_key: Option<String>,
}

impl<'a> Context<'a> {
    /// The whole object under edit.
    pub(crate) fn object(&self) -> &'a Value {
        &self.document.value
    }

    /// The field's own value, or null.
    pub(crate) fn value(&self) -> &'a Value {
        self.document.get(self.place)
    }

    /// The trimmed text of another field of the same group, valid or not.
    pub(crate) fn sibling_text(&self, path: &str) -> String {
        let place = join(self.scope, path);
        let typed = self.map_key.as_deref().filter(|_| path == "key").or_else(|| self.document.typed(&place));
        typed.unwrap_or(&shown(self.document.get(&place))).trim().to_owned()
    }

    /// The object that the field's path starts from.
    pub(crate) fn group(&self) -> &'a Value {
        self.document.get(self.scope)
    }

    /// In a map's row, its key as it was typed.
    pub(crate) fn map_key(&self) -> &str {
        self.map_key.as_deref().unwrap_or_default().trim()
    }

    /// The nearest row of a list around the field.
    pub(crate) fn row(&self) -> &'a Value {
        let mut place = self.scope;
        while !place.is_empty() && row_id(split(place).1).is_none() {
            place = split(place).0;
        }
        self.document.get(place)
    }

    /// The object that holds the outermost list around the field, and that list's key.
    pub(crate) fn outermost_list(&self) -> (&'a Value, &'a str) {
        let (owner, key) = split(self.place.split(".#").next().unwrap_or_default());
        (self.document.get(owner), key)
    }

    /// For a field of a row: whether a row above has the same value in it.
    pub(super) fn repeats_earlier_row(&self) -> bool {
        let (list, step) = split(self.scope);
        let mut earlier = self.document.ids(list).into_iter().take_while(|id| Some(*id) != row_id(step));
        earlier.any(|id| self.document.get(&join(&format!("{list}.#{id}"), self.path)) == self.value())
    }
}
