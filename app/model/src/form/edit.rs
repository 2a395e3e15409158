//! Typing and choosing. Every single-valued widget writes with [`Draft::enter`].

use serde_json::Value;

use super::document::{join, parse_literal, row_id, shown, split};
use super::{Condition, Draft, Field, Format, Node, OTHER, Widget, line_endings};
use crate::base::text::Text;

/// What an edit may have changed, and so what a page must look at again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The node's own text, and what the nodes around it say of their contents.
    Field,
    Form,
}

impl Draft {
    /// Takes what the user typed or chose. Text that cannot be read is kept, and is a fault until it is mended.
    pub fn enter(&mut self, node: &Node, input: &str) -> Reach {
        if node.locked {
            return Reach::Field;
        }
        if let Widget::LabelSync(sync) = node.field.widget {
            self.switch_label_sync(sync, !input.is_empty());
            return Reach::Form;
        }
        let passed_on = self.with_label_sync(&mut |draft| match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => draft.enter_entry(node, input),
            Widget::Text(format) if format.is_verbatim() => {
                let original = draft.document.initial(&node.place).map(|was| format.show(was)).unwrap_or_default();
                let input = line_endings::restore(input, &draft.text(node), &original);
                draft.enter_text(node, format, &input);
            }
            Widget::Text(format) => draft.enter_text(node, format, input),
            Widget::Flag | Widget::Enum | Widget::Choice(_) | Widget::Named(_) => draft.choose(node, input),
            Widget::OneOf(variants) => draft.choose_variant(node, variants, input),
            Widget::Optional(..) if input.is_empty() => draft.document.stash(&node.place, node.floor),
            Widget::Optional(..) => draft.switch_on(&node.place, node.field),
            _ => {}
        });
        if matches!(node.field.widget, Widget::Text(_)) && !passed_on { Reach::Field } else { Reach::Form }
    }

    /// For a control that writes a text field and holds something that cannot go there. That stops a save until the
    /// field gets another value.
    pub fn refuse(&mut self, node: &Node, why: Text) {
        self.document.state_mut(&node.place).refusal = Some(why);
    }

    /// Shows a text as it was understood (trimmed, half-width), once the user has left the field.
    pub fn normalize(&mut self, node: &Node) {
        match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => self.settle_entry(node),
            Widget::Text(format)
                // YAML keeps its layout and its comments for as long as the page is open.
                if format != Format::Yaml && self.document.typed(&node.place).is_some_and(|typed| node.parse(format, typed).is_ok()) =>
            {
                self.document.state_mut(&node.place).typed = None;
            }
            _ => {}
        }
    }

    fn enter_text(&mut self, node: &Node, format: Format, input: &str) {
        let (place, document) = (&node.place, &mut self.document);
        // Typing a value back restores its very JSON: the number 0.5 does not become a string.
        let restored = document.initial(place).filter(|was| format.show(was) == input).cloned();
        let restored = restored.filter(|was| !was.is_null());
        let state = document.state_mut(place);
        (state.typed, state.refusal) = (restored.is_none().then(|| input.to_owned()), None);
        match restored.map_or_else(|| node.parse(format, input), Ok) {
            Ok(Value::Null) if row_id(split(place).1).is_some() => document.set(place, "".into()),
            Ok(Value::Null) => document.clear(place, node.floor),
            Ok(value) => document.set(place, value),
            Err(_) => {}
        }
        if let Some(alias) = node.field.alias.map(|path| join(&node.scope, path))
            && document.initial(&alias).is_some()
        {
            match document.find(place).cloned() {
                Some(value) => document.set(&alias, value),
                None => document.clear(&alias, node.floor),
            }
        }
    }

    fn choose(&mut self, node: &Node, input: &str) {
        let listed = node.schema.iter().flat_map(|schema| schema.choices()).chain(self.document.initial(&node.place));
        let listed =
            listed.filter(|_| matches!(node.field.widget, Widget::Enum)).find(|one| shown(one) == input).cloned();
        match (node.field.widget, input) {
            (_, "") if row_id(split(&node.place).1).is_some() => self.document.set(&node.place, "".into()),
            (_, "") => self.document.clear(&node.place, node.floor),
            (Widget::Flag, _) => self.document.set(&node.place, (input == "true").into()),
            _ => self.document.set(&node.place, listed.unwrap_or_else(|| input.into())),
        }
        let as_at_start = self.document.initial(&node.place).map(shown).unwrap_or_default() == input;
        for field in node.siblings {
            if let Condition::Sibling(path, values) = field.condition
                && path == node.field.path
            {
                self.apply_condition(&node.sibling(field), values.contains(&input), as_at_start);
            } else if matches!(field.condition, Condition::Object(_)) {
                // The same keys may now be laid out in other fields.
                self.document.forget(&node.sibling(field).place);
            }
        }
    }

    /// Kubernetes refuses fields that do not go with a choice, so they leave with it and come back with it.
    fn apply_condition(&mut self, node: &Node, holds: bool, as_at_start: bool) {
        if node.field.path.is_empty() {
            for child in self.declared(node) {
                self.apply_condition(&child, holds, as_at_start);
            }
        } else if holds || (as_at_start && self.document.initial(&node.place).is_some()) {
            self.document.unstash(&node.place);
        } else {
            self.document.stash(&node.place, node.floor);
        }
    }

    fn switch_on(&mut self, place: &str, field: &Field) {
        if self.document.get(place).is_null()
            && !self.document.unstash(place)
            && let Widget::Optional(_, fresh) = field.widget
        {
            let fresh = parse_literal(fresh);
            // A list that was here before left its ids behind, and what was typed under them.
            if let Some(rows) = fresh.as_array() {
                let ids = rows.iter().map(|_| self.document.new_id()).collect();
                self.document.state_mut(place).ids = Some(ids);
            }
            self.document.set(place, fresh);
        }
    }

    fn choose_variant(&mut self, node: &Node, variants: &'static [Field], input: &str) {
        let at = |path| join(&node.place, path);
        match self.variant(node, variants) {
            chosen if chosen == input => return,
            "" => {}
            OTHER => {
                let other = self.unknown_variant(node);
                for key in other.keys() {
                    self.document
                        .get_or_insert(&node.place)
                        .and_then(Value::as_object_mut)
                        .map(|fields| fields.remove(key));
                }
                self.document.state_mut(&at(OTHER)).stashed = Some(other.into());
            }
            chosen => self.document.stash(&at(chosen), node.place.len()),
        }
        if let Some(variant) = variants.iter().find(|variant| variant.path == input) {
            self.switch_on(&at(variant.path), variant);
        } else if input == OTHER
            && let Some(Value::Object(other)) = self.document.state_mut(&at(OTHER)).stashed.take()
            && let Some(Value::Object(fields)) = self.document.get_or_insert(&node.place)
        {
            fields.extend(other);
        }
    }
}
