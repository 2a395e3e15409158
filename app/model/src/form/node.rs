//! A field at one place of a draft.

use serde_json::Value;

use super::document::{join, keys, shown, within};
use super::{Field, Format, Widget};
use crate::base::text::{Label, Text};
use crate::kube::schema::{Schema, Shape};
use crate::text;

#[derive(Clone, Debug)]
pub struct Node {
    pub field: &'static Field,
    /// Stays the same while the draft is edited, and begins with the id of each node that it lies in.
    pub id: String,
    pub locked: bool,
    /// Why, on the outermost node that a lock covers.
    pub lock_reason: Option<Label>,
    pub required: bool,
    /// What the cluster says about this place.
    pub(super) schema: Option<Schema>,
    pub(super) origin: Origin,
    pub(super) place: String,
    /// The place that `field.path` starts from; for a row, its list.
    pub(super) scope: String,
    /// For [`Widget::More`], the fields that it adds to.
    pub(super) siblings: &'static [Field],
    /// The length of the nearest place above that stays even when it is empty. An object that is itself such a place
    /// has its own length.
    pub(super) floor: usize,
    /// The floor for removing the node itself.
    pub(super) outer_floor: usize,
    /// On a map's row and its two fields, whose place is the map's.
    pub(super) entry: Option<usize>,
    /// The keys that the map around this node leaves to other fields.
    pub(super) own_keys: &'static [&'static str],
    pub(super) under_lock: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Designed,
    /// Designed, inside a generated part. Its owner decides what is valid there, so only the schema's rules hold.
    Embedded,
    /// Generated, under a key.
    Property,
    /// Generated, in a list.
    Item,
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

    /// Whether it is named by its key, and can be taken out of its object unless it is required.
    pub fn is_property(&self) -> bool {
        self.origin == Origin::Property
    }

    pub fn is_more(&self) -> bool {
        matches!(self.field.widget, Widget::More)
    }

    pub(super) fn is_generated(&self) -> bool {
        matches!(self.origin, Origin::Property | Origin::Item)
    }

    /// Whether it is a generated object with fields, whose presence may matter even when it is empty.
    pub(super) fn holds_fields(&self) -> bool {
        self.is_generated() && matches!(self.field.widget, Widget::Object | Widget::Tabs(_))
    }

    /// A custom resource may take any text where a pod would not, such as `$(params.image)`.
    pub(super) fn parse(&self, format: Format, typed: &str) -> Result<Value, Text> {
        let is_free =
            self.origin == Origin::Embedded && self.schema.as_ref().is_some_and(|schema| schema.shape() == Shape::Text);
        format.parse(typed).or_else(|why| if is_free { Format::Plain.parse(typed) } else { Err(why) })
    }

    pub fn label(&self) -> Text {
        match self.origin {
            Origin::Property => {
                let path = self.place[self.scope.len()..].trim_start_matches('.');
                Text::verbatim(&keys(path).collect::<Vec<_>>().join("."))
            }
            Origin::Item => super::generated::ITEM.label.into(),
            _ => self.field.label.into(),
        }
    }

    /// The schema, for the one node that speaks for a place.
    fn described(&self) -> Option<&Schema> {
        let is_own = self.is_property() || (!self.field.path.is_empty() && self.entry.is_none());
        self.schema.as_ref().filter(|_| is_own)
    }

    /// What stands below the field. A designed field without words of its own has its description on request only.
    pub fn help(&self) -> Text {
        match self.described().filter(|_| self.is_generated()) {
            Some(schema) => Text::verbatim(&schema.summary()).then(schema.rules()).trimmed(),
            None => self.field.help.into(),
        }
    }

    /// The cluster's whole description, if [`Self::help`] is not all of it.
    pub fn description(&self) -> Option<&str> {
        // A template's containers have the description of a pod's, which says that they cannot be changed.
        let schema = self.described().filter(|_| !["containers", "initContainers"].contains(&self.field.path))?;
        let is_shown = self.is_generated() && schema.description().split_whitespace().eq(schema.summary().split(' '));
        Some(schema.description()).filter(|words| !words.is_empty() && !is_shown)
    }

    /// What Kubernetes takes when the field is absent. It is shown, and never written.
    pub fn default(&self) -> String {
        let of_schema = self.described().filter(|_| self.is_generated()).map(|schema| shown(schema.default_value()));
        of_schema.unwrap_or_else(|| self.field.default.to_owned())
    }

    /// The labels of a list's or a map's "add" buttons.
    pub fn buttons(&self) -> Vec<Text> {
        let add = |Label(en, zh)| {
            // "Host alias" begins with a word of ours, and "DNS option" with a name.
            let ours = !en.split(' ').next().unwrap_or_default().chars().skip(1).any(char::is_uppercase);
            let (first, rest) = en.split_at(usize::from(ours));
            let first = first.to_ascii_lowercase();
            text!("Add {first}{rest}", "添加{zh}")
        };
        match self.field.widget {
            Widget::Rows(_, buttons @ [_, ..]) | Widget::Cards(_, buttons @ [_, ..]) => {
                buttons.iter().map(|(label, _)| add(*label)).collect()
            }
            Widget::Rows(item, _) | Widget::Cards(item, _) | Widget::Map(item, _) => vec![add(item.label)],
            _ => Vec::new(),
        }
    }

    /// Another field of the same group, for its value alone: its id is not the one on the page.
    pub(super) fn sibling(&self, field: &'static Field) -> Self {
        let place = if self.entry.is_some() { self.place.clone() } else { join(&self.scope, field.path) };
        Self { field, place, ..self.clone() }
    }
}
