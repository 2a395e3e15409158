//! Raw JSON that is read and written one place at a time.
//!
//! A place is a dotted path whose list steps are row ids, as in `spec.containers.#2.image`, so it keeps its meaning
//! while rows come, go and move. A row that was there at the start has its first index as its id. Each [`step`] is one
//! key, whatever the key holds.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::base::text::Text;

/// Far above any index, so a new row is never mistaken for one of the base.
const FIRST_NEW_ID: usize = 1 << 24;

#[derive(Clone, Debug)]
pub struct Document {
    pub value: Value,
    /// The value at the start.
    base: Value,
    states: BTreeMap<String, FieldState>,
    next_id: usize,
}

/// What the form knows about a place and the JSON cannot hold.
#[derive(Clone, Debug, Default)]
pub struct FieldState {
    pub ids: Option<Vec<usize>>,
    /// The text as it was typed, valid or not.
    pub typed: Option<String>,
    pub entries: Option<Vec<MapEntry>>,
    /// A value that was switched off, for when it is switched on again.
    pub stashed: Option<Value>,
    /// The paths of the generated fields that the user added here, in order.
    pub added: Vec<String>,
    /// Whether the user has ever emptied this field.
    pub is_emptied: bool,
    /// Why what was last meant for this field could not be written to it.
    pub refusal: Option<Text>,
}

/// One row of a map, as it was typed.
#[derive(Clone, Debug, Default)]
pub struct MapEntry {
    pub id: usize,
    pub key: String,
    /// The value, once it has been typed over.
    pub typed: Option<String>,
    /// What the row was made from. A half that still reads the same is written back as it was, unchecked.
    pub source_key: Option<String>,
    pub source: Value,
}

/// What has a meaning in a place, and how a key's own is written there.
const ESCAPES: [(&str, &str); 3] = [("~", "~0"), (".", "~1"), ("#", "~2")];
const EMPTY_KEY: &str = "~3";

/// A key as one step of a place.
pub fn step(key: &str) -> String {
    let escape = |key: String, (sign, escaped): &(&str, &str)| key.replace(sign, escaped);
    if key.is_empty() { EMPTY_KEY.to_owned() } else { ESCAPES.iter().fold(key.to_owned(), escape) }
}

fn key(step: &str) -> Cow<'_, str> {
    let unescape = |key: String, (sign, escaped): &(&str, &str)| key.replace(escaped, sign);
    if step.contains('~') {
        ESCAPES.iter().rev().fold(step.replace(EMPTY_KEY, ""), unescape).into()
    } else {
        step.into()
    }
}

/// The keys of a path's steps.
pub fn keys(path: &str) -> impl Iterator<Item = Cow<'_, str>> {
    path.split('.').filter(|step| !step.is_empty()).map(key)
}

pub fn join(place: &str, path: &str) -> String {
    if place.is_empty() || path.is_empty() { [place, path].concat() } else { [place, ".", path].concat() }
}

/// The place above, and the last step.
pub fn split(place: &str) -> (&str, &str) {
    place.rsplit_once('.').unwrap_or(("", place))
}

/// Whether `path` is `ancestor` or lies below it.
pub fn within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| ancestor.is_empty() || rest.is_empty() || rest.starts_with('.'))
}

pub fn row_id(step: &str) -> Option<usize> {
    step.strip_prefix('#')?.parse().ok()
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// A scalar as it is shown in a field.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Reads JSON of the schema's own, which its tests prove to be valid.
pub fn parse_literal(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

impl Document {
    pub fn new(value: Value) -> Self {
        Self { base: value.clone(), value, states: BTreeMap::new(), next_id: FIRST_NEW_ID }
    }

    pub fn new_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    pub fn is_touched(&self) -> bool {
        !self.states.is_empty()
    }

    pub fn state(&self, place: &str) -> Option<&FieldState> {
        self.states.get(place)
    }

    pub fn state_mut(&mut self, place: &str) -> &mut FieldState {
        self.states.entry(place.to_owned()).or_default()
    }

    /// What was typed at a place, until it is shown as it was understood.
    pub fn typed(&self, place: &str) -> Option<&str> {
        self.state(place)?.typed.as_deref()
    }

    /// The ids of a list's rows, in their order.
    pub fn ids(&self, list: &str) -> Vec<usize> {
        let count = self.get(list).as_array().map_or(0, Vec::len);
        let known = self.state(list).and_then(|state| state.ids.as_ref());
        known.filter(|ids| ids.len() == count).cloned().unwrap_or_else(|| (0..count).collect())
    }

    fn index(&self, list: &str, id: usize) -> Option<usize> {
        match self.state(list).and_then(|state| state.ids.as_ref()) {
            Some(ids) => ids.iter().position(|found| *found == id),
            None => Some(id),
        }
    }

    pub fn find(&self, place: &str) -> Option<&Value> {
        if place.is_empty() {
            return Some(&self.value);
        }
        let (above, step) = split(place);
        match row_id(step) {
            Some(id) => self.find(above)?.get(self.index(above, id)?),
            None => self.find(above)?.get(&*key(step)),
        }
    }

    pub fn get(&self, place: &str) -> &Value {
        self.find(place).unwrap_or(&Value::Null)
    }

    /// What the place held at the start.
    pub fn initial(&self, place: &str) -> Option<&Value> {
        place.split('.').filter(|step| !step.is_empty()).try_fold(&self.base, |value, step| match row_id(step) {
            Some(id) => value.get(id),
            None => value.get(&*key(step)),
        })
    }

    /// Corrects what a place under no row held at the start.
    pub fn set_initial(&mut self, place: &str, value: Value) {
        *keys(place).fold(&mut self.base, |parent, key| &mut parent[&*key]) = value;
    }

    /// Drops all that was typed at a place and below it.
    pub fn forget(&mut self, place: &str) {
        self.states.retain(|known, _| !within(known, place));
    }

    /// The place with indexes for ids: `spec.containers.0.image`.
    pub fn path(&self, place: &str) -> String {
        if place.is_empty() {
            return String::new();
        }
        let (above, step) = split(place);
        let index = row_id(step).and_then(|id| self.index(above, id)).map(|index| index.to_string());
        join(&self.path(above), index.as_deref().unwrap_or(&key(step)))
    }

    /// Makes the objects on the way, but never a row: one that was removed stays removed.
    pub fn get_or_insert(&mut self, place: &str) -> Option<&mut Value> {
        if place.is_empty() {
            return Some(&mut self.value);
        }
        let (above, step) = split(place);
        if let Some(id) = row_id(step) {
            self.find(place)?;
            let index = self.index(above, id)?;
            return self.get_or_insert(above)?.get_mut(index);
        }
        let parent = self.get_or_insert(above)?;
        if !parent.is_object() {
            *parent = Value::Object(Map::new());
        }
        Some(parent.as_object_mut()?.entry(key(step)).or_insert(Value::Null))
    }

    pub fn set(&mut self, place: &str, value: Value) {
        if let Some(slot) = self.get_or_insert(place) {
            *slot = value;
        }
    }

    /// Removes a field, and the objects that it leaves empty, up to a row or a place that is `floor` bytes long.
    pub fn take(&mut self, place: &str, floor: usize) -> Option<Value> {
        self.find(place)?;
        let (above, step) = split(place);
        let taken = self.get_or_insert(above)?.as_object_mut()?.remove(&*key(step));
        if above.len() > floor && row_id(split(above).1).is_none() && is_empty(self.get(above)) {
            self.clear(above, floor);
        }
        taken
    }

    /// Like [`Self::take`], except that a field that was empty at the start is again just as it was.
    pub fn clear(&mut self, place: &str, floor: usize) {
        self.state_mut(place).is_emptied = true;
        match self.initial(place).filter(|was| is_empty(was)).cloned() {
            Some(was) => self.set(place, was),
            None => drop(self.take(place, floor)),
        }
    }

    pub fn stash(&mut self, place: &str, floor: usize) {
        if let Some(value) = self.take(place, floor) {
            let state = self.state_mut(place);
            (state.stashed, state.entries) = (Some(value), None);
        }
    }

    /// Whether there was something to put back.
    pub fn unstash(&mut self, place: &str) -> bool {
        let stashed = self.state_mut(place).stashed.take();
        stashed.map(|value| self.set(place, value)).is_some()
    }
}
