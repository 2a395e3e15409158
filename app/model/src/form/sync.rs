//! While an object is being created, its name fills the label `app`, and each [`LabelSync`] that is on copies labels.

use serde_json::Value;

use super::document::{join, step};
use super::entries::{Formats, MapPlace};
use super::format::MAX_LABEL_LENGTH;
use super::{Draft, LabelSync};
use crate::kube::views::Object;

const LABELS: &str = "metadata.labels";
/// A name can be longer than a label's value, so it is cut, and then must still end in a letter or digit.
fn app_label(object: &Value) -> Option<Value> {
    let cut: String = Object::of(object).metadata().name().chars().take(MAX_LABEL_LENGTH).collect();
    let label = cut.trim_end_matches(['-', '.']);
    (!label.is_empty()).then(|| label.into())
}

fn pairs(labels: &Value) -> impl Iterator<Item = (&String, &Value)> {
    labels.as_object().into_iter().flatten()
}

impl Draft {
    /// Runs an edit, and passes on what it did to the name or to labels.
    /// Gives whether there was anything to pass on.
    pub(super) fn with_label_sync(&mut self, edit: &mut dyn FnMut(&mut Self)) -> bool {
        if !self.is_new() {
            edit(self);
            return false;
        }
        let copy = |path| self.document.get(path).clone();
        let (old, labels) = (app_label(self.object()), copy(LABELS));
        let on = self.label_syncs.iter().filter(|(_, on)| *on);
        let before: Vec<_> = on.map(|(sync, _)| (*sync, copy(sync.from), copy(sync.to))).collect();
        edit(self);
        let new = app_label(self.object());
        if self.form.names_app && old != new && labels.get("app") == old.as_ref() {
            self.put_label(LABELS, "app", new.as_ref());
        }
        let has_changed = |path, was: &Value| self.document.get(path) != was;
        let passes = old != new
            || before.iter().any(|(sync, from, to)| has_changed(sync.from, from) || has_changed(sync.to, to));
        for (sync, from, to) in before {
            if sync.both_ways && *self.document.get(sync.to) != to {
                self.copy_changes(&to, sync.to, sync.from);
            } else {
                self.copy_changes(&from, sync.from, sync.to);
            }
        }
        passes
    }

    fn put_label(&mut self, place: &str, key: &str, value: Option<&Value>) {
        let formats = Formats::of(super::metadata::LABEL.fields());
        self.put_entry(MapPlace { place, floor: 0, own: &[], formats }, key, value);
    }

    pub(super) fn switch_label_sync(&mut self, sync: &LabelSync, on: bool) {
        let Some((_, state)) = self.label_syncs.iter_mut().find(|(known, _)| *known == sync) else { return };
        *state = on;
        if on {
            self.copy_changes(&Value::Null, sync.from, sync.to);
            if sync.both_ways {
                self.copy_changes(&Value::Null, sync.to, sync.from);
            }
        }
    }

    /// Does to the labels at `to` what turned `before` into the labels at `from`.
    fn copy_changes(&mut self, before: &Value, from: &str, to: &str) {
        let after = self.document.get(from).clone();
        for (key, _) in pairs(before).filter(|(key, _)| after.get(key).is_none()) {
            let covered = self.document.state_mut(&join(to, &step(key))).stashed.take();
            self.put_label(to, key, covered.as_ref());
        }
        for (key, value) in pairs(&after).filter(|(key, value)| before.get(key) != Some(value)) {
            let present = self.document.get(to).get(key).cloned();
            // On the way to typing `tier2` the key is `tier`. The target's own `tier` comes back when it is no more.
            if before.is_object() && before.get(key).is_none() {
                self.document.state_mut(&join(to, &step(key))).stashed = present.clone();
            }
            if present.as_ref() != Some(value) {
                self.put_label(to, key, Some(value));
            }
        }
    }
}
