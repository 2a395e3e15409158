//! A field at one place of a draft.

use super::Field;
use super::document::{join, within};
use crate::base::text::Label;

#[derive(Clone, Debug)]
pub struct Node {
    pub field: &'static Field,
    /// Stays the same while the draft is edited, and begins with the id of each node that it lies in.
    pub id: String,
    pub locked: bool,
    /// Why, on the outermost node that a lock covers.
    pub lock_reason: Option<Label>,
    pub(super) place: String,
    /// The place that `field.path` starts from; for a row, its list.
    pub(super) scope: String,
    pub(super) siblings: &'static [Field],
    /// The length of the nearest place above that stays even when it is empty.
    pub(super) floor: usize,
    /// On a map's row and its two fields, whose place is the map's.
    pub(super) entry: Option<usize>,
    /// The keys that the map around this node leaves to other fields.
    pub(super) own_keys: &'static [&'static str],
    pub(super) under_lock: bool,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Node {
    /// Whether the node with this id is this one or lies in it.
    pub fn contains(&self, id: &str) -> bool {
        within(id, &self.id)
    }

    /// Another field of the same group, for its value alone: its id is not the one on the page.
    pub(super) fn sibling(&self, field: &'static Field) -> Self {
        let place = if self.entry.is_some() { self.place.clone() } else { join(&self.scope, field.path) };
        Self { field, place, ..self.clone() }
    }
}
