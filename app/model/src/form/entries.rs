//! A map as rows. JSON cannot hold a half-typed, blank or repeated key, nor the order of typing, so the rows are kept
//! beside it, and the map is made from those that are valid.

use serde_json::{Map, Value};

use super::document::{MapEntry, shown};
use super::{Draft, Field, Format, Node, Widget, line_endings};
use crate::base::text::Text;
use crate::text;

impl MapEntry {
    fn of(id: usize, key: &str, value: &Value) -> Self {
        Self { id, key: key.to_owned(), value: shown(value), source: Some((key.to_owned(), value.clone())) }
    }

    fn is_blank(&self) -> bool {
        self.source.is_none() && self.key.trim().is_empty() && self.value.is_empty()
    }

    fn read_key(&self, fields: &[Field]) -> Result<String, Text> {
        match &self.source {
            Some((key, _)) if *key == self.key => Ok(key.clone()),
            _ => format(fields, 0).parse(&self.key).map(|key| shown(&key)),
        }
    }

    fn read_value(&self, fields: &[Field]) -> Result<Value, Text> {
        match &self.source {
            Some((_, value)) if shown(value) == self.value => Ok(value.clone()),
            _ => format(fields, 1).parse(&self.value).map(|value| shown(&value).into()),
        }
    }
}

fn format(fields: &[Field], half: usize) -> Format {
    match fields.get(half).map(|field| field.widget) {
        Some(Widget::Text(format)) => format,
        _ => Format::Verbatim,
    }
}

fn is_key(node: &Node) -> bool {
    node.field.path == "key"
}

impl Draft {
    /// `own` are the keys that have fields of their own.
    pub(super) fn entries(&self, place: &str, own: &[&str]) -> Vec<MapEntry> {
        if let Some(entries) = self.document.state(place).and_then(|state| state.entries.as_ref()) {
            return entries.clone();
        }
        let pairs = self.document.get(place).as_object().into_iter().flatten();
        let pairs = pairs.filter(|(key, _)| !own.contains(&key.as_str()));
        pairs.enumerate().map(|(id, (key, value))| MapEntry::of(id, key, value)).collect()
    }

    pub(super) fn entry(&self, node: &Node) -> Option<MapEntry> {
        let id = node.entry?;
        self.entries(&node.place, node.own_keys).into_iter().find(|entry| entry.id == id)
    }

    pub(super) fn entry_text(&self, node: &Node) -> String {
        self.entry(node).map(|entry| if is_key(node) { entry.key } else { entry.value }).unwrap_or_default()
    }

    pub(super) fn add_entry(&mut self, place: &str, own: &[&str], id: usize) {
        let mut entries = self.entries(place, own);
        entries.push(MapEntry { id, ..MapEntry::default() });
        self.document.state_mut(place).entries = Some(entries);
    }

    pub(super) fn enter_entry(&mut self, node: &Node, input: &str) {
        let mut entries = self.entries(&node.place, node.own_keys);
        if let Some(entry) = entries.iter_mut().find(|entry| Some(entry.id) == node.entry) {
            if is_key(node) {
                input.clone_into(&mut entry.key);
            } else {
                let original = entry.source.as_ref().map(|(_, value)| shown(value)).unwrap_or_default();
                entry.value = line_endings::restore(input, &entry.value, &original);
            }
            self.set_entries(&node.place, node.floor, node.own_keys, node.siblings, entries);
        }
    }

    pub(super) fn settle_entry(&mut self, node: &Node) {
        let Some(entry) = self.entry(node) else { return };
        let value = || entry.read_value(node.siblings).map(|value| shown(&value));
        if let Ok(understood) = if is_key(node) { entry.read_key(node.siblings) } else { value() }
            && understood != self.entry_text(node)
        {
            self.enter_entry(node, &understood);
        }
    }

    pub(super) fn remove_entry(&mut self, row: &Node) {
        let mut entries = self.entries(&row.place, row.own_keys);
        entries.retain(|entry| Some(entry.id) != row.entry);
        self.set_entries(&row.place, row.floor, row.own_keys, row.field.fields(), entries);
    }

    /// Sets or removes one label on the user's behalf, and leaves the other rows as they are.
    pub(super) fn put_label(&mut self, place: &str, key: &str, value: Option<&Value>) {
        let mut entries = self.entries(place, &[]);
        let fields = super::metadata::LABEL.fields();
        let found = entries.iter().position(|entry| entry.read_key(fields).is_ok_and(|found| found == key));
        match (found, value) {
            (Some(index), Some(value)) => entries[index] = MapEntry::of(entries[index].id, key, value),
            (Some(index), None) => drop(entries.remove(index)),
            (None, Some(value)) => entries.push(MapEntry::of(self.document.new_id(), key, value)),
            (None, None) => return,
        }
        self.set_entries(place, 0, &[], fields, entries);
    }

    fn set_entries(&mut self, place: &str, floor: usize, own: &[&str], fields: &[Field], entries: Vec<MapEntry>) {
        let mut map = self.document.get(place).as_object().cloned().unwrap_or_else(Map::new);
        map.retain(|key, _| own.contains(&key.as_str()));
        for entry in &entries {
            if let (Ok(key), Ok(value)) = (entry.read_key(fields), entry.read_value(fields))
                && !key.is_empty()
                && !own.contains(&key.as_str())
            {
                map.entry(key).or_insert(value);
            }
        }
        if map.is_empty() {
            self.document.clear(place, floor);
        } else {
            self.document.set(place, map.into());
        }
        self.document.state_mut(place).entries = Some(entries);
    }

    /// What is wrong with one half of a row. `Ok(true)` is a half that must still be filled in.
    pub(super) fn check_entry(&self, node: &Node) -> Result<bool, Text> {
        let entries = self.entries(&node.place, node.own_keys);
        let Some(entry) = entries.iter().find(|entry| Some(entry.id) == node.entry && !entry.is_blank()) else {
            return Ok(false);
        };
        if !is_key(node) {
            return entry.read_value(node.siblings).map(|value| value == "" && node.field.required);
        }
        let key = entry.read_key(node.siblings)?;
        if node.own_keys.contains(&key.as_str()) {
            return Err(text!("“{key}” has a field of its own above.", "“{key}” 在上方有专门的字段。"));
        }
        let mut earlier = entries.iter().take_while(|other| other.id != entry.id);
        if !key.is_empty() && earlier.any(|other| other.read_key(node.siblings).is_ok_and(|other| other == key)) {
            return Err(text!("The key “{key}” is used twice.", "键 “{key}” 重复了。"));
        }
        Ok(key.is_empty())
    }
}
