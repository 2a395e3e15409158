//! What a node's control shows. Every single-valued widget reads with [`Draft::text`].

use serde_json::{Map, Value};

use super::document::{join, shown};
use super::suggest::Suggestions;
use super::{Context, Draft, Field, Node, Widget};
use crate::base::text::{Label, Text};

/// The choice of a one-of whose object holds a variant that the form does not know.
pub const OTHER: &str = "*";

impl Draft {
    /// What a node's control shows: a text, a choice's value, or `true` for a switch that is on.
    pub fn text(&self, node: &Node) -> String {
        let switch = |on: bool| if on { "true" } else { "" }.to_owned();
        match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => self.entry_text(node),
            Widget::Text(format) => {
                self.document.typed(&node.place).map_or_else(|| format.show(self.value(node)), str::to_owned)
            }
            Widget::OneOf(variants) => self.variant(node, variants).to_owned(),
            Widget::Optional(..) => switch(!self.value(node).is_null()),
            Widget::LabelSync(sync) => switch(self.label_syncs.contains(&(sync, true))),
            Widget::Fixed | Widget::Flag | Widget::Enum | Widget::Choice(_) | Widget::Named(_) => {
                shown(self.value(node))
            }
            _ => String::new(),
        }
    }

    pub(super) fn variant(&self, node: &Node, variants: &'static [Field]) -> &'static str {
        let is_object = |variant: &&Field| matches!(variant.widget, Widget::Optional(..));
        let is_there = |variant: &&Field| !self.document.get(&join(&node.place, variant.path)).is_null();
        match variants.iter().filter(is_object).find(is_there) {
            Some(variant) => variant.path,
            None if !self.unknown_variant(node).is_empty() => OTHER,
            None => variants.iter().find(|variant| !is_object(variant)).map_or("", |variant| variant.path),
        }
    }

    /// Whether a [`Widget::More`] holds the variant of a one-of beside it.
    pub fn holds_variant(&self, more: &Node) -> bool {
        let mut choices = more.siblings.iter().filter(|field| matches!(field.widget, Widget::OneOf(_)));
        choices.any(|field| self.text(&more.sibling(field)) == OTHER)
    }

    /// The objects beside a one-of's siblings, which are scalars: the variant, when the form does not know it.
    pub(super) fn unknown_variant(&self, node: &Node) -> Map<String, Value> {
        let mut fields = self.value(node).as_object().cloned().unwrap_or_default();
        fields.retain(|_, value| value.is_object());
        fields
    }

    /// A choice's values and their words. The present value is always among them, even one that the form does not know.
    pub fn options(&self, node: &Node) -> Vec<(String, Text)> {
        let (field, present) = (node.field, self.text(node));
        let yes_no = |value| if value == "true" { Label("Yes", "是") } else { Label("No", "否") };
        let mut known: Vec<(&str, Label)> = match field.widget {
            Widget::Flag => ["true", "false"].map(|value| (value, yes_no(value))).into(),
            Widget::Choice(values) => values.iter().map(|value| (*value, Label(value, value))).collect(),
            Widget::Named(named) => named.into(),
            Widget::OneOf(variants) => variants.iter().map(|variant| (variant.path, variant.label)).collect(),
            _ => Vec::new(),
        };
        let stashed = self.document.state(&join(&node.place, OTHER)).is_some_and(|state| state.stashed.is_some());
        if matches!(field.widget, Widget::OneOf(_)) && (present == OTHER || stashed) {
            known.push((OTHER, Label("Other", "其他")));
        }
        let mut known: Vec<(String, Text)> =
            known.into_iter().map(|(value, words)| (value.into(), words.into())).collect();
        if let (Widget::Enum, Some(schema)) = (field.widget, &node.schema) {
            let values = schema.choices().iter().map(shown).filter(|value| !value.is_empty());
            known.extend(values.map(|value| (value.clone(), Text::verbatim(&value))));
        }
        let absent = match (field.widget, known.iter().find(|(value, _)| *value == node.default())) {
            (Widget::Named(_), _) => None,
            (Widget::OneOf(_), _) => present.is_empty().then(|| Label("Choose…", "请选择…").into()),
            _ if node.required => present.is_empty().then(|| Label("Choose…", "请选择…").into()),
            (_, Some((_, Text { en, zh }))) => Some(crate::text!("Default ({en})", "默认（{zh}）")),
            (_, None) => Some(Label("Not set", "未设置").into()),
        };
        let mut options: Vec<_> = absent.map(|words| (String::new(), words)).into_iter().collect();
        options.extend(known);
        if options.iter().all(|(value, _)| *value != present) {
            options.push((present.clone(), Text::verbatim(&present)));
        }
        options
    }

    pub fn suggestions(&self, node: &Node) -> Suggestions {
        node.field.suggest.at(&self.context(node))
    }

    /// A fact about the field's value, such as how much of a quota is used.
    pub fn remark(&self, node: &Node) -> Option<Text> {
        node.field.remark?(&self.context(node))
    }

    pub(super) fn context<'a>(&'a self, node: &'a Node) -> Context<'a> {
        let map_key = self.entry_key(node);
        Context { document: &self.document, place: &node.place, scope: &node.scope, path: node.field.path, map_key }
    }
}
