//! A map as rows. JSON cannot hold a half-typed, blank or repeated key, nor the order of typing, so the rows are kept
//! beside it, and the map is made from those that are valid. An edit touches only the keys that it concerns.

use std::borrow::Cow;

use serde_json::Value;

use super::document::{MapEntry, is_empty, join, shown, step};
use super::{Draft, Field, Format, Node, Widget, line_endings};
use crate::base::text::Text;
use crate::text;

/// How a map's keys and values are read.
#[derive(Clone, Copy)]
pub(super) struct Formats(Format, Format);

impl Formats {
    /// From the two fields of a row.
    pub fn of(fields: &[Field]) -> Self {
        let format = |half: usize| match fields.get(half).map(|field| field.widget) {
            Some(Widget::Text(format)) => format,
            _ => Format::Verbatim,
        };
        Self(format(0), format(1))
    }
}

impl MapEntry {
    fn of(id: usize, key: &str, value: &Value) -> Self {
        Self { id, key: key.to_owned(), typed: None, source_key: Some(key.to_owned()), source: value.clone() }
    }

    fn is_blank(&self) -> bool {
        !self.has_source_key() && self.key.trim().is_empty() && self.source.is_null() && self.typed.is_none()
    }

    fn has_source_key(&self) -> bool {
        self.source_key.as_ref() == Some(&self.key)
    }

    fn read_key(&self, Formats(format, _): Formats) -> Result<Cow<'_, str>, Text> {
        if self.has_source_key() {
            Ok(Cow::from(&self.key))
        } else {
            format.parse(&self.key).map(|key| shown(&key).into())
        }
    }

    fn is_at(&self, key: &str, formats: Formats) -> bool {
        self.read_key(formats).is_ok_and(|own| own == key && (!key.is_empty() || self.has_source_key()))
    }

    fn read_value(&self, Formats(_, format): Formats) -> Result<Value, Text> {
        let value = match &self.typed {
            Some(typed) => format.parse(typed)?,
            None if self.source_key.is_some() => return Ok(self.source.clone()),
            None => self.source.clone(),
        };
        Ok(if value.is_null() { "".into() } else { value })
    }

    fn text(&self, Formats(_, format): Formats) -> String {
        self.typed.clone().unwrap_or_else(|| format.show(&self.source))
    }
}

/// Rows are never moved, and a new one has a higher id.
fn index_of(entries: &[MapEntry], id: usize) -> Option<usize> {
    entries.binary_search_by_key(&id, |entry| entry.id).ok()
}

fn is_key(node: &Node) -> bool {
    node.field.path == "key"
}

/// A map, as its rows see it.
#[derive(Clone, Copy)]
pub(super) struct MapPlace<'a> {
    pub place: &'a str,
    pub floor: usize,
    /// The keys that have fields of their own.
    pub own: &'a [&'a str],
    pub formats: Formats,
}

impl<'a> MapPlace<'a> {
    /// Of the map itself, of a row or of one half of a row.
    pub fn of(node: &'a Node) -> Self {
        let (own, fields) = match node.field.widget {
            Widget::Map(row, own) => (own, row.fields()),
            Widget::Group(halves) => (node.own_keys, halves),
            _ => (node.own_keys, node.siblings),
        };
        Self { place: &node.place, floor: node.floor, own, formats: Formats::of(fields) }
    }
}

impl Draft {
    fn kept_entries(&self, place: &str) -> Option<&[MapEntry]> {
        self.document.state(place)?.entries.as_deref()
    }

    /// The rows of a map that has not been edited. Their ids count from 0.
    fn pairs<'a>(&'a self, place: &str, own: &'a [&str]) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        self.document.get(place).as_object().into_iter().flatten().filter(|(key, _)| !own.contains(&key.as_str()))
    }

    pub(super) fn entry_ids(&self, place: &str, own: &[&str]) -> Vec<usize> {
        match self.kept_entries(place) {
            Some(entries) => entries.iter().map(|entry| entry.id).collect(),
            None => (0..self.pairs(place, own).count()).collect(),
        }
    }

    fn entry(&self, node: &Node) -> Option<Cow<'_, MapEntry>> {
        let id = node.entry?;
        match self.kept_entries(&node.place) {
            Some(entries) => index_of(entries, id).map(|index| Cow::Borrowed(&entries[index])),
            None => self
                .pairs(&node.place, node.own_keys)
                .nth(id)
                .map(|(key, value)| Cow::Owned(MapEntry::of(id, key, value))),
        }
    }

    /// As it was typed.
    pub(super) fn entry_key(&self, node: &Node) -> Option<String> {
        self.entry(node).map(|entry| entry.key.clone())
    }

    /// The value of a row, unless it has been typed over.
    pub(super) fn entry_source(&self, node: &Node) -> Option<Value> {
        self.entry(node).filter(|entry| entry.typed.is_none() && !is_key(node)).map(|entry| entry.source.clone())
    }

    pub(super) fn entry_text(&self, node: &Node) -> String {
        let text = |entry: Cow<MapEntry>| {
            if is_key(node) { entry.key.clone() } else { entry.text(MapPlace::of(node).formats) }
        };
        self.entry(node).map(text).unwrap_or_default()
    }

    fn entries_mut(&mut self, map: MapPlace) -> &mut Vec<MapEntry> {
        if self.kept_entries(map.place).is_none() {
            let rows =
                self.pairs(map.place, map.own).enumerate().map(|(id, (key, value))| MapEntry::of(id, key, value));
            self.document.state_mut(map.place).entries = Some(rows.collect());
        }
        self.document.state_mut(map.place).entries.get_or_insert_default()
    }

    /// Finding a row by counting keys would be slow in a long map, so those get their rows before they are read.
    pub(super) fn index_long_maps(&mut self) {
        const LONG: usize = 100;
        let mut open = vec![self.root()];
        while let Some(node) = open.pop() {
            match node.field.widget {
                Widget::Map(..) if self.value(&node).as_object().is_some_and(|map| map.len() > LONG) => {
                    _ = self.entries_mut(MapPlace::of(&node))
                }
                Widget::Map(..) | Widget::Rows(..) | Widget::Cards(..) => {}
                _ => open.extend(self.children(&node)),
            }
        }
    }

    pub(super) fn add_entry(&mut self, map: &Node, id: usize) {
        self.entries_mut(MapPlace::of(map)).push(MapEntry { id, ..MapEntry::default() });
    }

    /// Changes a node's row, or removes it if `edit` gives false.
    fn edit_entry(&mut self, node: &Node, edit: impl FnOnce(&mut MapEntry) -> bool) {
        let map = MapPlace::of(node);
        let entries = self.entries_mut(map);
        let Some(index) = node.entry.and_then(|id| index_of(entries, id)) else { return };
        let key_of = |entry: &MapEntry| entry.read_key(map.formats).ok().map(Cow::into_owned);
        let before = key_of(&entries[index]);
        let after = if edit(&mut entries[index]) { key_of(&entries[index]) } else { key_of(&entries.remove(index)) };
        // The new key is written first, so that the map is not emptied on the way.
        for key in after.iter().chain(before.iter().filter(|before| Some(*before) != after.as_ref())) {
            self.write_key(map, key);
        }
    }

    /// Of several rows with one key, that which came with it counts, or else the first.
    fn write_key(&mut self, map: MapPlace, key: &str) {
        let rows = self.kept_entries(map.place).unwrap_or_default().iter();
        let row = rows.filter(|entry| entry.is_at(key, map.formats)).min_by_key(|entry| !entry.has_source_key());
        let place = join(map.place, &step(key));
        match row.and_then(|row| row.read_value(map.formats).ok()) {
            _ if map.own.contains(&key) => {}
            Some(value) => self.document.set(&place, value),
            None => {
                self.document.take(&place, map.place.len());
                if is_empty(self.document.get(map.place)) {
                    self.document.clear(map.place, map.floor);
                }
            }
        }
    }

    pub(super) fn enter_entry(&mut self, node: &Node, input: &str) {
        let formats = MapPlace::of(node).formats;
        self.edit_entry(node, |entry| {
            if is_key(node) {
                input.clone_into(&mut entry.key);
            } else {
                let original = formats.1.show(&entry.source);
                let typed = line_endings::restore(input, entry.typed.as_ref().unwrap_or(&original), &original);
                entry.typed = (typed != original).then_some(typed);
            }
            true
        });
    }

    pub(super) fn settle_entry(&mut self, node: &Node) {
        let (Some(entry), formats) = (self.entry(node), MapPlace::of(node).formats) else { return };
        let understood = match is_key(node) {
            true => entry.read_key(formats).map(Cow::into_owned),
            false if formats.1.is_verbatim() => return,
            false => entry.read_value(formats).map(|value| formats.1.show(&value)),
        };
        if let Some(understood) = understood.ok().filter(|understood| *understood != self.entry_text(node)) {
            self.enter_entry(node, &understood);
        }
    }

    pub(super) fn remove_entry(&mut self, row: &Node) {
        self.edit_entry(row, |_| false);
    }

    /// Gives a row a value that was not typed.
    pub(super) fn set_entry_source(&mut self, node: &Node, value: Value) {
        self.edit_entry(node, |entry| {
            (entry.source, entry.typed) = (value, None);
            true
        });
    }

    /// Sets or removes one key on the user's behalf, and leaves the other rows as they are.
    pub(super) fn put_entry(&mut self, map: MapPlace, key: &str, value: Option<&Value>) {
        let id = self.document.new_id();
        let entries = self.entries_mut(map);
        match (entries.iter().position(|entry| entry.is_at(key, map.formats)), value) {
            (Some(index), Some(value)) => entries[index] = MapEntry::of(entries[index].id, key, value),
            (Some(index), None) => drop(entries.remove(index)),
            (None, Some(value)) => entries.push(MapEntry::of(id, key, value)),
            (None, None) => return,
        }
        self.write_key(map, key);
    }

    /// What is wrong with one half of a row. `Ok(true)` is a half that must still be filled in.
    pub(super) fn check_entry(&self, node: &Node) -> Result<bool, Text> {
        let formats = MapPlace::of(node).formats;
        let Some(entry) = self.entry(node).filter(|entry| !entry.is_blank()) else { return Ok(false) };
        if !is_key(node) {
            return entry.read_value(formats).map(|value| value == "" && node.field.required);
        }
        if entry.has_source_key() {
            return Ok(false);
        }
        let key = entry.read_key(formats)?;
        if node.own_keys.contains(&&*key) {
            return Err(text!("“{key}” has a field of its own above.", "“{key}” 在上方有专门的字段。"));
        }
        let mut others = self.kept_entries(&node.place).unwrap_or_default().iter().filter(|other| other.id != entry.id);
        if others.any(|other| other.is_at(&key, formats)) {
            return Err(text!("The key “{key}” is used twice.", "键 “{key}” 重复了。"));
        }
        Ok(key.is_empty())
    }
}
