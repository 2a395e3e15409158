//! An object under edit. Every single-valued widget reads with [`Draft::text`] and writes with [`Draft::enter`].

use serde_json::{Map, Value};

use super::document::{Document, join, row_id, shown, split};
use super::remark::Remark;
use super::{Condition, Fault, Field, Form, Format, Node, Widget, line_endings};
use crate::base::text::{Label, Text};

/// The choice of a one-of whose object holds a variant that the form does not know.
pub const OTHER: &str = "*";

#[derive(Clone, Debug)]
pub struct Draft {
    pub form: &'static Form,
    pub(crate) document: Document,
    /// The cluster's object, or the blank one.
    pub(crate) start: Value,
    creating: bool,
    /// What is wrong with the cluster's object as it is. The cluster took it, so that does not stop a save.
    pub(crate) inherited: Vec<Fault>,
    pub(crate) remarks: Vec<Remark>,
    /// Each [`Link`](super::Link) that is on.
    pub(crate) links: [bool; 2],
}

/// Reads JSON of the schema's own, which its tests prove to be valid.
pub(crate) fn literal(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

impl Draft {
    pub fn create(form: &'static Form, namespace: Option<&str>) -> Self {
        let mut blank = Document::new(literal(form.blank));
        blank.set("apiVersion", form.api_version.into());
        blank.set("kind", form.kind.into());
        if let Some(namespace) = namespace {
            blank.set("metadata.namespace", namespace.into());
        }
        Self::new(form, blank.value, true)
    }

    /// A new object's draft with one more value, which does not count as the user's change.
    pub fn starting_with(mut self, path: &str, value: Value) -> Self {
        self.document.set(path, value);
        Self::new(self.form, self.document.value, true)
    }

    pub fn edit(form: &'static Form, object: Value) -> Self {
        let mut draft = Self::new(form, object, false);
        draft.inherited = draft.faults();
        draft
    }

    fn new(form: &'static Form, start: Value, creating: bool) -> Self {
        let document = Document::new(start.clone());
        Self { form, document, start, creating, inherited: Vec::new(), remarks: Vec::new(), links: [creating; 2] }
    }

    pub fn object(&self) -> &Value {
        &self.document.value
    }

    /// The cluster's object that the draft was made from.
    pub fn original(&self) -> Option<&Value> {
        (!self.creating).then_some(&self.start)
    }

    pub fn is_new(&self) -> bool {
        self.creating
    }

    /// Whether leaving would lose something, half-typed text included.
    pub fn is_changed(&self) -> bool {
        self.start != self.document.value || self.faults().iter().any(Fault::is_typed)
    }

    /// Takes over an object that was edited as YAML, and the newer original that it may have been merged with.
    pub fn replace(&mut self, object: Value, original: Option<Value>) {
        if let Some(original) = original.filter(|original| *original != self.start) {
            *self = Self::edit(self.form, original);
        }
        if object != self.document.value {
            self.document = Document::new(object);
            self.remarks.clear();
        }
    }

    /// What a node's control shows: a text, a choice's value, or `true` for a switch that is on.
    pub fn text(&self, node: &Node) -> String {
        let switch = |on: bool| if on { "true" } else { "" }.to_owned();
        match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => self.entry_text(node),
            Widget::Text(format) => self.typed(node).map_or_else(|| format.show(self.value(node)), str::to_owned),
            Widget::OneOf(variants) => self.variant(node, variants).to_owned(),
            Widget::Optional(..) => switch(!self.value(node).is_null()),
            Widget::Link(link) => switch(self.links[link as usize]),
            Widget::Fixed | Widget::Flag | Widget::Choice(_) | Widget::Named(_) => shown(self.value(node)),
            _ => String::new(),
        }
    }

    pub(crate) fn typed(&self, node: &Node) -> Option<&str> {
        self.document.memory(&node.place)?.typed.as_deref()
    }

    /// Takes what the user typed or chose. Text that cannot be read is kept, and is a fault until it is mended.
    pub fn enter(&mut self, node: &Node, input: &str) {
        if node.locked {
            return;
        }
        if let Widget::Link(link) = node.field.widget {
            return self.set_link(link, !input.is_empty());
        }
        self.keeping_labels_in_step(&mut |draft| match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => draft.enter_entry(node, input),
            Widget::Text(Format::Verbatim) => {
                let original = draft.document.was(&node.place).map(shown).unwrap_or_default();
                let input = line_endings::restore(input, &draft.text(node), &original);
                draft.enter_text(node, Format::Verbatim, &input);
            }
            Widget::Text(format) => draft.enter_text(node, format, input),
            Widget::Flag | Widget::Choice(_) | Widget::Named(_) => draft.choose(node, input),
            Widget::OneOf(variants) => draft.choose_variant(node, variants, input),
            Widget::Optional(..) if input.is_empty() => draft.document.shelve(&node.place, node.floor),
            Widget::Optional(..) => draft.switch_on(&node.place, node.field),
            _ => {}
        });
    }

    /// Shows a text as it was understood (trimmed, half-width), once the user has left the field.
    pub fn settle(&mut self, node: &Node) {
        match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => self.settle_entry(node),
            Widget::Text(format) if self.typed(node).is_some_and(|typed| format.parse(typed).is_ok()) => {
                self.document.remember(&node.place).typed = None;
            }
            _ => {}
        }
    }

    fn enter_text(&mut self, node: &Node, format: Format, input: &str) {
        let (place, document) = (&node.place, &mut self.document);
        // Typing a value back restores its very JSON: the number 0.5 does not become a string.
        let restored = document.was(place).filter(|was| !input.is_empty() && format.show(was) == input).cloned();
        document.remember(place).typed = restored.is_none().then(|| input.to_owned());
        match restored.map_or_else(|| format.parse(input), Ok) {
            Ok(Value::Null) if row_id(split(place).1).is_some() => document.set(place, "".into()),
            Ok(Value::Null) => document.clear(place, node.floor),
            Ok(value) => document.set(place, value),
            Err(_) => {}
        }
        crate::features::workloads::forms::pod::mirror_service_account(document, node);
    }

    fn choose(&mut self, node: &Node, input: &str) {
        match (node.field.widget, input) {
            (_, "") => self.document.clear(&node.place, node.floor),
            (Widget::Flag, _) => self.document.set(&node.place, (input == "true").into()),
            _ => self.document.set(&node.place, input.into()),
        }
        let as_at_start = self.document.was(&node.place).map(shown).unwrap_or_default() == input;
        for field in node.siblings {
            if let Condition::Sibling(path, values) = field.condition
                && path == node.field.path
            {
                self.apply_condition(&self.sibling(node, field), values.contains(&input), as_at_start);
            }
        }
    }

    /// Kubernetes refuses fields that do not go with a choice, so they leave with it and come back with it.
    fn apply_condition(&mut self, node: &Node, holds: bool, as_at_start: bool) {
        if node.field.path.is_empty() {
            for child in self.declared(node) {
                self.apply_condition(&child, holds, as_at_start);
            }
        } else if holds || (as_at_start && self.document.was(&node.place).is_some()) {
            self.document.unshelve(&node.place);
        } else {
            self.document.shelve(&node.place, node.floor);
        }
    }

    fn switch_on(&mut self, place: &str, field: &Field) {
        if self.document.get(place).is_null()
            && !self.document.unshelve(place)
            && let Widget::Optional(_, fresh) = field.widget
        {
            self.document.set(place, literal(fresh));
        }
    }

    fn variant(&self, node: &Node, variants: &'static [Field]) -> &'static str {
        let is_object = |variant: &&Field| matches!(variant.widget, Widget::Optional(..));
        let is_there = |variant: &&Field| !self.document.get(&join(&node.place, variant.path)).is_null();
        match variants.iter().filter(is_object).find(is_there) {
            Some(variant) => variant.path,
            None if !self.objects(node).is_empty() => OTHER,
            None => variants.iter().find(|variant| !is_object(variant)).map_or("", |variant| variant.path),
        }
    }

    /// The objects beside a one-of's siblings, which are scalars: the variant, when the form does not know it.
    pub fn objects(&self, node: &Node) -> Map<String, Value> {
        let mut fields = self.value(node).as_object().cloned().unwrap_or_default();
        fields.retain(|_, value| value.is_object());
        fields
    }

    fn choose_variant(&mut self, node: &Node, variants: &'static [Field], input: &str) {
        let at = |path| join(&node.place, path);
        match self.variant(node, variants) {
            chosen if chosen == input => return,
            "" => {}
            OTHER => {
                let other = self.objects(node);
                for key in other.keys() {
                    self.document.reach(&node.place).and_then(Value::as_object_mut).map(|fields| fields.remove(key));
                }
                self.document.remember(&at(OTHER)).shelved = Some(other.into());
            }
            chosen => self.document.shelve(&at(chosen), node.place.len()),
        }
        if let Some(variant) = variants.iter().find(|variant| variant.path == input) {
            self.switch_on(&at(variant.path), variant);
        } else if input == OTHER
            && let Some(Value::Object(other)) = self.document.remember(&at(OTHER)).shelved.take()
            && let Some(Value::Object(fields)) = self.document.reach(&node.place)
        {
            fields.extend(other);
        }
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
        let shelved = self.document.memory(&join(&node.place, OTHER)).is_some_and(|memory| memory.shelved.is_some());
        if matches!(field.widget, Widget::OneOf(_)) && (present == OTHER || shelved) {
            known.push((OTHER, Label("Other", "其他")));
        }
        let absent = match (field.widget, known.iter().find(|(value, _)| *value == field.default)) {
            (Widget::Named(_), _) => None,
            (Widget::OneOf(_), _) => present.is_empty().then(|| Label("Choose…", "请选择…").into()),
            _ if field.required => present.is_empty().then(|| Label("Choose…", "请选择…").into()),
            (_, Some((_, Label(en, zh)))) => Some(crate::text!("Default ({en})", "默认（{zh}）")),
            (_, None) => Some(Label("Not set", "未设置").into()),
        };
        let mut options: Vec<_> = absent.map(|words| (String::new(), words)).into_iter().collect();
        options.extend(known.into_iter().map(|(value, label)| (value.to_owned(), label.into())));
        if options.iter().all(|(value, _)| *value != present) {
            options.push((present.clone(), Text::verbatim(&present)));
        }
        options
    }
}
