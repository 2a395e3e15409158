//! The tree of the nodes that a draft shows.

use super::document::{is_empty, join, row_id, shown, within};
use super::node::Origin;
use super::{Condition, Draft, Node, Widget, generated};

impl Draft {
    /// The nodes that are shown right below one. A one-of's child is its chosen variant.
    pub fn children(&self, node: &Node) -> Vec<Node> {
        match node.field.widget {
            Widget::Rows(item, _) | Widget::Cards(item, _) => {
                self.document.ids(&node.place).into_iter().map(|id| self.row(node, item, id)).collect()
            }
            Widget::Map(item, own) => {
                let row = |id: usize| Node { entry: Some(id), own_keys: own, ..self.child(node, item, id, "") };
                self.entry_ids(&node.place, own).into_iter().map(row).collect()
            }
            Widget::Object | Widget::More => {
                let property = |(path, schema, required): (String, _, _)| {
                    // An id is also that of an element, and is made of steps.
                    let number = path.bytes().map(|byte| format!("{byte:02x}")).collect::<String>();
                    Node { required, ..self.generated(node, &number, &path, schema, Origin::Property) }
                };
                self.shown_properties(node).into_iter().map(property).collect()
            }
            Widget::Optional(..) if self.value(node).is_null() => Vec::new(),
            Widget::OneOf(_) => {
                let chosen = self.text(node);
                self.declared(node).into_iter().filter(|variant| variant.field.path == chosen).collect()
            }
            _ => self.declared(node).into_iter().filter(|child| self.is_shown(child)).chain(self.more(node)).collect(),
        }
    }

    /// Calls `visit` with a node and all that is shown below it, in the order of the page.
    pub fn walk(&self, node: &Node, visit: &mut dyn FnMut(&Node)) {
        visit(node);
        for child in self.children(node) {
            self.walk(&child, visit);
        }
    }

    /// Like [`Self::walk`] from the root, but only through the nodes that lie at or above one place.
    pub(super) fn walk_to(&self, place: &str, visit: &mut dyn FnMut(&Node)) {
        let mut open = vec![self.root()];
        while let Some(node) = open.pop() {
            visit(&node);
            if !matches!(node.field.widget, Widget::Map(..)) {
                open.extend(self.children(&node).into_iter().filter(|child| within(place, &child.place)));
            }
        }
    }

    /// The node with this id, if it is still shown.
    pub fn node(&self, id: &str) -> Option<Node> {
        let mut node = self.root();
        while node.id != id {
            node = self.children(&node).into_iter().find(|child| child.contains(id))?;
        }
        Some(node)
    }

    /// A node for each of a group's fields, shown or not.
    pub(super) fn declared(&self, node: &Node) -> Vec<Node> {
        let fields = node.field.fields().iter().enumerate();
        fields.map(|(index, field)| self.child(node, field, index, field.path)).collect()
    }

    /// The last child of a whole form, of an embedded one and of each designed row: the fields that these lack.
    fn more(&self, node: &Node) -> Option<Node> {
        let is_row = node.place != node.scope && node.place.rsplit('.').next().and_then(row_id).is_some();
        let is_whole = !node.id.contains('.') || node.is_generated() || (is_row && node.field.path.is_empty());
        let is_designed = matches!(node.field.widget, Widget::Group(_) | Widget::Tabs(_)) && node.entry.is_none();
        let is_generated_form = node.field.fields().iter().any(|field| matches!(field.widget, Widget::More));
        (is_whole && is_designed && !is_generated_form)
            .then(|| self.child(node, &generated::MORE, node.field.fields().len(), ""))
    }

    fn sibling_text(&self, node: &Node, path: &str) -> String {
        let field = node.siblings.iter().find(|field| field.path == path);
        field.map(|field| self.text(&node.sibling(field))).unwrap_or_default()
    }

    fn is_shown(&self, node: &Node) -> bool {
        match node.field.condition {
            Condition::Always => true,
            Condition::Creating => self.is_new(),
            Condition::Kinds(kinds) => kinds.contains(&self.form.kind),
            Condition::Object(holds) => holds(self.object()),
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
            _ if node.is_generated() => !value.is_null(),
            Widget::Group(_) | Widget::Section(_) | Widget::Tabs(_) | Widget::OneOf(_) | Widget::More => {
                self.children(node).iter().any(|child| self.is_filled(child))
            }
            Widget::Map(_, own) => !self.entry_ids(&node.place, own).is_empty(),
            Widget::Rows(..) | Widget::Cards(..) => !is_empty(value),
            Widget::Optional(..) => !value.is_null(),
            Widget::LabelSync(_) | Widget::Preview(_) => false,
            _ => !is_empty(value) && shown(value) != node.field.default,
        }
    }

    /// Where a node's value is now, as in `spec.containers.0.image` or `metadata.labels.app`.
    pub fn path(&self, node: &Node) -> String {
        join(&self.document.path(&node.place), self.entry_key(node).unwrap_or_default().trim())
    }
}
