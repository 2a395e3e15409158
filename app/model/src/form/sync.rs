//! While an object is being created, its name fills the label `app`, and its selector and labels follow each other.

use serde_json::Value;

use super::Draft;
use super::document::join;
use super::format::MAX_LABEL_LENGTH;
use crate::kube::json::Fields;

const LABELS: &str = "metadata.labels";
const SELECTOR: &str = "spec.selector.matchLabels";
const TEMPLATE_LABELS: &str = "spec.template.metadata.labels";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// The selector and the object's labels, both ways.
    Metadata,
    /// From the selector to the pod template's labels.
    Template,
}

/// A name can be longer than a label's value, so it is cut, and then must still end in a letter or digit.
fn app_label(name: &str) -> Option<Value> {
    let cut: String = name.chars().take(MAX_LABEL_LENGTH).collect();
    let label = cut.trim_end_matches(['-', '.']);
    (!label.is_empty()).then(|| label.into())
}

fn pairs(labels: &Value) -> impl Iterator<Item = (&String, &Value)> {
    labels.as_object().into_iter().flatten()
}

impl Draft {
    /// Runs an edit, and passes on what it did to the name, the labels or the selector.
    pub(super) fn keeping_labels_in_step(&mut self, edit: &mut dyn FnMut(&mut Self)) {
        if !self.is_new() {
            return edit(self);
        }
        let [name, labels, selector] = ["metadata.name", LABELS, SELECTOR].map(|path| self.object().at(path).clone());
        edit(self);
        let old = app_label(name.as_str().unwrap_or_default());
        let new = app_label(self.object().string("metadata.name"));
        if self.form.is_namespaced() && old != new && labels.get("app") == old.as_ref() {
            self.put_label(LABELS, "app", new.as_ref());
        }
        if self.is_linked(Link::Metadata) {
            if *self.object().at(LABELS) != labels {
                self.pass_on(&labels, LABELS, SELECTOR);
            } else {
                self.pass_on(&selector, SELECTOR, LABELS);
            }
        }
        if self.is_linked(Link::Template) {
            self.pass_on(&selector, SELECTOR, TEMPLATE_LABELS);
        }
    }

    pub(super) fn set_link(&mut self, link: Link, on: bool) {
        self.links[link as usize] = on;
        match link {
            _ if !on => {}
            Link::Metadata => {
                self.pass_on(&Value::Null, SELECTOR, LABELS);
                self.pass_on(&Value::Null, LABELS, SELECTOR);
            }
            Link::Template => self.pass_on(&Value::Null, SELECTOR, TEMPLATE_LABELS),
        }
    }

    /// A form has a selector of the user's making if its blank object has one.
    fn is_linked(&self, link: Link) -> bool {
        self.links[link as usize] && self.start.at("spec.selector").is_object()
    }

    /// Does to the labels at `to` what turned `before` into the labels at `from`.
    fn pass_on(&mut self, before: &Value, from: &str, to: &str) {
        let after = self.object().at(from).clone();
        for (key, _) in pairs(before).filter(|(key, _)| after.get(key).is_none()) {
            let covered = self.document.remember(&join(to, key)).shelved.take();
            self.put_label(to, key, covered.as_ref());
        }
        for (key, value) in pairs(&after).filter(|(key, value)| before.get(key) != Some(value)) {
            let present = self.object().at(to).get(key).cloned();
            // On the way to typing `tier2` the key is `tier`. The target's own `tier` comes back when it is no more.
            if before.is_object() && before.get(key).is_none() {
                self.document.remember(&join(to, key)).shelved = present.clone();
            }
            if present.as_ref() != Some(value) {
                self.put_label(to, key, Some(value));
            }
        }
    }
}
