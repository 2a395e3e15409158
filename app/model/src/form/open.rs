//! What a draft starts from: a blank object, the cluster's, or one that was edited as YAML.

use std::sync::OnceLock;

use serde_json::Value;

use super::document::{Document, parse_literal, step};
use super::{Draft, Embedded, Field, Form, LabelSync, Widget};
use crate::kube::schema::{Schema, Shape};

impl Draft {
    pub fn create(form: &'static Form, namespace: Option<&str>) -> Self {
        let mut blank = Document::new(parse_literal(form.blank));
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
        self.start = self.document.value;
        Self { document: Document::new(self.start.clone()), ..self }
    }

    /// A new object's draft with what the cluster says about its kind. In a generated form it gets the objects that it
    /// will need.
    pub fn with_schema(mut self, schema: Option<Schema>, embedded: &'static [Embedded]) -> Self {
        if let Some(schema) = schema.as_ref().filter(|_| self.form.is_generated()) {
            for key in schema.required().chain(["spec"]).filter(|key| *key != "status") {
                let field = schema.field(key).filter(|field| field.shape() == Shape::Object);
                if let Some(field) = field.filter(|_| self.object()[key].is_null()) {
                    self = self.starting_with(&step(key), field.blank());
                }
            }
        }
        Self { schema, embedded, ..self }
    }

    pub fn edit(form: &'static Form, object: Value) -> Self {
        Self::edit_with_schema(form, object, None, &[])
    }

    pub fn edit_with_schema(
        form: &'static Form,
        object: Value,
        schema: Option<Schema>,
        embedded: &'static [Embedded],
    ) -> Self {
        let mut draft = Self { schema, embedded, ..Self::new(form, object, false) };
        draft.index_long_maps();
        draft
    }

    fn new(form: &'static Form, start: Value, creating: bool) -> Self {
        let document = Document::new(start.clone());
        let label_syncs = if creating { label_syncs(&form.root) } else { Vec::new() };
        Self {
            form,
            schema: None,
            embedded: &[],
            document,
            start,
            creating,
            inherited: OnceLock::new(),
            server_errors: Vec::new(),
            label_syncs,
            dropped: Vec::new(),
        }
    }

    /// Takes over an object that was edited as YAML, and the newer original that it may have been merged with.
    pub fn replace(&mut self, object: Value, original: Option<Value>) {
        if let Some(original) = original.filter(|original| *original != self.start) {
            *self = Self::edit_with_schema(self.form, original, self.schema.take(), self.embedded);
        }
        if object != self.document.value {
            self.document = Document::new(object);
            self.index_long_maps();
            self.server_errors.clear();
        }
    }

    /// The draft as it was opened.
    pub(super) fn pristine(&self) -> Self {
        Self::edit_with_schema(self.form, self.start.clone(), self.schema.clone(), self.embedded)
    }
}

/// The switches in a field, in the order of the page, all on.
fn label_syncs(field: &Field) -> Vec<(&'static LabelSync, bool)> {
    match field.widget {
        Widget::LabelSync(sync) => vec![(sync, true)],
        _ => field.fields().iter().flat_map(label_syncs).collect(),
    }
}
