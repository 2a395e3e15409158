//! The tree of the nodes that a draft shows.

use super::document::{is_empty, join, row_id, shown, within};
use super::{Condition, Draft, Field, Node, Widget};

impl Draft {
    pub fn root(&self) -> Node {
        Node {
            field: &self.form.root,
            id: "field".to_owned(),
            locked: false,
            lock_reason: None,
            place: String::new(),
            scope: String::new(),
            siblings: &[],
            floor: 0,
            entry: None,
            own_keys: &[],
            under_lock: false,
        }
    }

    /// The nodes that are shown right below one. A one-of's child is its chosen variant.
    pub fn children(&self, node: &Node) -> Vec<Node> {
        let mut children = Vec::new();
        match node.field.widget {
            Widget::Rows(item, _) | Widget::Cards(item, _) => {
                for id in self.document.ids(&node.place) {
                    children.push(self.child(node, item, id, &format!("#{id}")));
                }
            }
            Widget::Map(item, own) => {
                for entry in self.entries(&node.place, own) {
                    children.push(Node {
                        entry: Some(entry.id),
                        own_keys: own,
                        ..self.child(node, item, entry.id, "")
                    });
                }
            }
            Widget::Optional(..) if self.value(node).is_null() => {}
            Widget::OneOf(_) => {
                let chosen = self.text(node);
                children = self.declared(node);
                children.retain(|variant| variant.field.path == chosen);
            }
            _ => {
                children = self.declared(node);
                children.retain(|child| self.is_shown(child));
            }
        }
        children
    }

    /// Calls `visit` with a node and all that is shown below it, in the order of the page.
    pub fn walk(&self, node: &Node, visit: &mut dyn FnMut(&Node)) {
        visit(node);
        for child in self.children(node) {
            self.walk(&child, visit);
        }
    }

    /// A node for each of a group's fields, shown or not.
    pub(super) fn declared(&self, node: &Node) -> Vec<Node> {
        let fields = node.field.fields().iter().enumerate();
        fields.map(|(index, field)| self.child(node, field, index, field.path)).collect()
    }

    fn sibling_text(&self, node: &Node, path: &str) -> String {
        let field = node.siblings.iter().find(|field| field.path == path);
        field.map(|field| self.text(&node.sibling(field))).unwrap_or_default()
    }

    fn child(&self, parent: &Node, field: &'static Field, number: usize, step: &str) -> Node {
        let place = if parent.entry.is_some() { parent.place.clone() } else { join(&parent.place, step) };
        let (mut lock, mut locked) = (None, false);
        if !self.is_new() {
            let path = place.split('.').filter(|step| row_id(step).is_none()).fold(String::new(), |a, b| join(&a, b));
            lock = self.form.locks.iter().find(|lock| within(&path, lock.path) && (lock.applies)(&self.start));
            locked = lock.is_some_and(|lock| !lock.except.iter().any(|open| within(&path, open)));
        }
        Node {
            field,
            id: format!("{}.{number}", parent.id),
            locked,
            lock_reason: lock.filter(|_| locked && !parent.under_lock).map(|lock| lock.reason),
            under_lock: parent.under_lock || locked,
            place,
            scope: parent.place.clone(),
            siblings: parent.field.fields(),
            floor: if matches!(parent.field.widget, Widget::Optional(..)) { parent.place.len() } else { parent.floor },
            entry: parent.entry,
            own_keys: parent.own_keys,
        }
    }

    fn is_shown(&self, node: &Node) -> bool {
        match node.field.condition {
            Condition::Always => true,
            Condition::Creating => self.is_new(),
            Condition::Kinds(kinds) => kinds.contains(&self.form.kind),
            Condition::Kept(_) => {
                let is_dropped = node.field.path.split('.').any(|key| self.dropped.iter().any(|other| other == key));
                (self.is_new() && !is_dropped) || self.is_filled(node)
            }
            Condition::Sibling(path, values) => {
                values.contains(&self.sibling_text(node, path).as_str()) || self.is_filled(node)
            }
        }
    }

    /// Whether there is something in a node besides the defaults that Kubernetes fills in.
    pub fn is_filled(&self, node: &Node) -> bool {
        let value = self.value(node);
        match node.field.widget {
            Widget::Group(_) | Widget::Section(_) | Widget::Tabs(_) | Widget::OneOf(_) => {
                self.children(node).iter().any(|child| self.is_filled(child))
            }
            Widget::Map(..) => !self.children(node).is_empty(),
            Widget::Rows(..) | Widget::Cards(..) => !is_empty(value),
            Widget::Optional(..) => !value.is_null(),
            Widget::LabelSync(_) | Widget::Preview(_) => false,
            _ => !is_empty(value) && shown(value) != node.field.default,
        }
    }

    /// Where a node's value is now, as in `spec.containers.0.image` or `metadata.labels.app`.
    pub fn path(&self, node: &Node) -> String {
        let key = self.entry(node).map(|entry| entry.key.trim().to_owned());
        join(&self.document.path(&node.place), &key.unwrap_or_default())
    }
}
