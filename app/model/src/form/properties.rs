//! The fields of a generated object, and those that a designed part lacks: which are shown, and which can be added.

use std::collections::BTreeSet;

use serde_json::Value;

use super::document::{join, keys, step, within};
use super::{Condition, Draft, Field, Node, Widget};
use crate::base::text::Text;
use crate::kube::schema::{Schema, Shape};
use crate::text;

/// Of an object's root.
const TYPE_AND_STATUS: [&str; 3] = ["apiVersion", "kind", "status"];

/// A field that can be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub name: String,
    pub summary: String,
    path: String,
}

/// A place that a designed field takes, from the part that holds it.
struct Covered {
    path: String,
    /// Otherwise it is an optional object, whose fields are covered one by one.
    is_whole: bool,
}

/// A key that no designed field takes.
struct Spare {
    path: String,
    schema: Option<Schema>,
    is_required: bool,
    has_value: bool,
}

impl Draft {
    /// The paths of the fields that are shown in a [`Widget::Object`] or a [`Widget::More`]: the required ones, those
    /// that the object came with, and then those that were added. One that is emptied stays until it is removed.
    pub(super) fn shown_properties(&self, node: &Node) -> Vec<(String, Option<Schema>, bool)> {
        let added = self.document.state(&node.place).map_or(&[][..], |state| &state.added);
        let rank = |spare: &Spare| match added.iter().position(|path| *path == spare.path) {
            _ if spare.is_required => Some(0),
            Some(position) => Some(2 + position),
            None => spare.has_value.then_some(1),
        };
        let mut shown: Vec<_> = self.spares(node).into_iter().filter_map(|one| Some((rank(&one)?, one))).collect();
        shown.sort_by_key(|(rank, _)| *rank);
        shown.into_iter().map(|(_, spare)| (spare.path, spare.schema, spare.is_required)).collect()
    }

    pub fn offers(&self, node: &Node) -> Vec<Offer> {
        let shown: BTreeSet<_> = self.shown_properties(node).into_iter().map(|(path, ..)| path).collect();
        let is_open = |spare: &Spare| !shown.contains(&spare.path) && !self.is_locked(&join(&node.place, &spare.path));
        let offer = |spare: Spare| {
            let name = keys(&spare.path).collect::<Vec<_>>().join(".");
            Some(Offer { name, summary: spare.schema?.summary(), path: spare.path })
        };
        self.spares(node).into_iter().filter(is_open).filter_map(offer).collect()
    }

    /// Whether there is anything to show or to add.
    pub fn has_fields(&self, node: &Node) -> bool {
        let is_useful = |spare: &Spare| {
            spare.has_value || (spare.schema.is_some() && !self.is_locked(&join(&node.place, &spare.path)))
        };
        self.takes_any_key(node) || self.spares(node).iter().any(is_useful)
    }

    /// Whether keys of any name can be added.
    pub fn takes_any_key(&self, node: &Node) -> bool {
        let is_open = |schema: &Schema| schema.shape() == Shape::Any || schema.item().is_some();
        !node.locked && node.schema.as_ref().map_or(node.place.is_empty(), is_open)
    }

    /// Shows one more field, by an offer's name or by a new key, and gives it.
    pub fn add_field(&mut self, node: &Node, name: &str) -> Result<Node, Text> {
        let name = name.trim();
        let offered = self.offers(node).into_iter().find(|offer| offer.name == name).map(|offer| offer.path);
        let path = match offered {
            Some(path) => path,
            None if name.is_empty() => return Err(text!("Type the name of a field.", "请填写字段名。")),
            None if self.takes_any_key(node) => step(name),
            None => return Err(text!("There is no field “{name}” to add here.", "此处没有可添加的字段 “{name}”。")),
        };
        let (place, taken) = (join(&node.place, &path), || text!("“{name}” is there already.", "“{name}” 已存在。"));
        if self.children(node).iter().any(|child| child.place == place) {
            return Err(taken());
        }
        self.document.state_mut(&node.place).added.push(path);
        let added = self.children(node).into_iter().find(|child| child.place == place).ok_or_else(taken)?;
        if let Some(schema) = added.schema.as_ref().filter(|_| added.holds_fields()) {
            self.document.set(&place, schema.blank());
        }
        Ok(added)
    }

    pub(super) fn remove_field(&mut self, owner: &Node, field: &Node) {
        if field.locked || field.required {
            return;
        }
        self.document.take(&field.place, field.outer_floor);
        self.document.forget(&field.place);
        self.document.state_mut(&owner.place).added.retain(|path| join(&owner.place, path) != field.place);
    }

    fn spares(&self, node: &Node) -> Vec<Spare> {
        let mut spares = Vec::new();
        self.find_spares(node, "", node.schema.as_ref(), &self.covered(node), &mut spares);
        spares
    }

    /// The length of the nearest optional object between a [`Widget::More`] and one of its places, or 0.
    pub(super) fn optional_around(&self, more: &Node, place: &str) -> usize {
        let optionals = self.covered(more).into_iter().filter(|part| !part.is_whole);
        let places = optionals.map(|part| join(&more.place, &part.path));
        places.filter(|optional| within(place, optional)).map(|optional| optional.len()).max().unwrap_or(0)
    }

    fn covered(&self, node: &Node) -> Vec<Covered> {
        let mut covered = Vec::new();
        node.siblings.iter().filter(|_| node.is_more()).for_each(|field| self.cover(field, "", &mut covered));
        covered
    }

    fn cover(&self, field: &Field, scope: &str, covered: &mut Vec<Covered>) {
        if matches!(field.condition, Condition::Kinds(kinds) if !kinds.contains(&self.form.kind)) {
            return;
        }
        let path = join(scope, field.path);
        match field.widget {
            Widget::LabelSync(_) | Widget::Preview(_) => {}
            Widget::Rows(..) | Widget::Cards(..) | Widget::Map(..) => covered.push(Covered { path, is_whole: true }),
            _ if field.fields().is_empty() && !matches!(field.widget, Widget::Optional(..)) => {
                covered.extend(field.alias.map(|alias| Covered { path: join(scope, alias), is_whole: true }));
                covered.extend((!field.path.is_empty()).then_some(Covered { path, is_whole: true }));
            }
            widget => {
                field.fields().iter().for_each(|inner| self.cover(inner, &path, covered));
                covered.extend(matches!(widget, Widget::Optional(..)).then_some(Covered { path, is_whole: false }));
            }
        }
    }

    fn find_spares(
        &self,
        node: &Node,
        scope: &str,
        schema: Option<&Schema>,
        covered: &[Covered],
        found: &mut Vec<Spare>,
    ) {
        let place = join(&node.place, scope);
        let (now, before) = (self.document.get(&place), self.document.initial(&place).unwrap_or(&Value::Null));
        let held = [now, before].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
        let mut all: BTreeSet<_> =
            held.map(String::as_str).chain(schema.into_iter().flat_map(Schema::keys)).map(step).collect();
        if scope.is_empty() {
            let added = self.document.state(&place).into_iter().flat_map(|state| &state.added);
            all.extend(added.filter(|path| !path.contains('.')).cloned());
        }
        // An absent object requires nothing, so one that requires its own type ends.
        let required: Vec<_> = schema.filter(|_| now.is_object()).into_iter().flat_map(Schema::required).collect();
        for own in all {
            let (path, key) = (join(scope, &own), keys(&own).collect::<String>());
            let inner = schema.and_then(|schema| schema.field(&key));
            let mut below = covered.iter().filter(|part| within(&part.path, &path)).peekable();
            if below.peek().is_some() {
                let closes = |part: &Covered| part.path == path && (part.is_whole || now[&key].is_null());
                if !below.any(closes) {
                    self.find_spares(node, &path, inner.as_ref(), covered, found);
                }
            } else if !is_the_servers(&place, &key) {
                let is_emptied = self.document.state(&join(&place, &own)).is_some_and(|state| state.is_emptied);
                let has_value = !now[&key].is_null() || (is_emptied && !self.is_switched_off(&place));
                found.push(Spare { path, schema: inner, is_required: required.contains(&&*key), has_value });
            }
        }
    }

    fn is_switched_off(&self, place: &str) -> bool {
        self.document.state(place).is_some_and(|state| state.stashed.is_some())
    }
}

fn is_the_servers(place: &str, key: &str) -> bool {
    match place.rsplit('.').next() {
        Some("") => TYPE_AND_STATUS.contains(&key),
        Some("metadata") => crate::review::SERVER_METADATA.contains(&key),
        _ => false,
    }
}
