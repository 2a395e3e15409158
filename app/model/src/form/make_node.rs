//! Making a node from its parent: its place, its schema, and whether it is required or locked.

use super::document::{join, keys, row_id, within};
use super::node::Origin;
use super::{Draft, Field, Lock, Node, Widget, generated};
use crate::kube::schema::Schema;

impl Draft {
    pub fn root(&self) -> Node {
        Node {
            field: &self.form.root,
            id: "field".to_owned(),
            locked: false,
            lock_reason: None,
            required: false,
            schema: self.schema.clone(),
            origin: Origin::Designed,
            place: String::new(),
            scope: String::new(),
            siblings: &[],
            floor: 0,
            outer_floor: 0,
            entry: None,
            own_keys: &[],
            under_lock: false,
        }
    }

    pub(super) fn row(&self, list: &Node, item: &'static Field, id: usize) -> Node {
        let step = format!("#{id}");
        match list.is_generated() {
            true => {
                self.generated(list, &id.to_string(), &step, list.schema.as_ref().and_then(Schema::item), Origin::Item)
            }
            false => self.child(list, item, id, &step),
        }
    }

    pub(super) fn generated(
        &self,
        parent: &Node,
        number: &str,
        step: &str,
        schema: Option<Schema>,
        origin: Origin,
    ) -> Node {
        let place = join(&parent.place, step);
        let field = generated::pick(schema.as_ref(), self.document.initial(&place), self.embedded);
        let field = if origin == Origin::Property { generated::as_property(field) } else { field };
        let node = Node { origin, ..self.placed(parent, field, number, place, schema) };
        // A row cannot be absent, and a choice must be made in it.
        let required = origin == Origin::Item && matches!(field.widget, Widget::Flag | Widget::Enum);
        Node { floor: if node.holds_fields() { node.place.len() } else { node.floor }, required, ..node }
    }

    pub(super) fn child(&self, parent: &Node, field: &'static Field, number: usize, path: &str) -> Node {
        let path = if parent.entry.is_some() { "" } else { path };
        let (mut schema, mut is_required) = (parent.schema.clone(), false);
        for key in keys(path) {
            is_required = schema.as_ref().is_some_and(|owner| owner.required().any(|required| required == key));
            schema = schema.and_then(|owner| owner.step(&key));
        }
        let node = self.placed(parent, field, &number.to_string(), join(&parent.place, path), schema);
        match parent.origin {
            Origin::Designed => Node { required: field.required, ..node },
            _ => {
                Node { required: field.required && (is_required || path.is_empty()), origin: Origin::Embedded, ..node }
            }
        }
    }

    fn placed(
        &self,
        parent: &Node,
        field: &'static Field,
        number: &str,
        place: String,
        schema: Option<Schema>,
    ) -> Node {
        let lock = self.lock(&place);
        let floor = match parent.field.widget {
            Widget::Optional(..) => parent.place.len(),
            Widget::More => parent.floor.max(self.optional_around(parent, &place)),
            _ => parent.floor,
        };
        Node {
            field,
            id: format!("{}.{number}", parent.id),
            locked: lock.is_some(),
            lock_reason: lock.filter(|_| !parent.under_lock).map(|lock| lock.reason),
            required: false,
            schema,
            origin: Origin::Designed,
            under_lock: parent.under_lock || lock.is_some(),
            floor,
            outer_floor: floor,
            place,
            scope: parent.place.clone(),
            siblings: parent.field.fields(),
            entry: parent.entry,
            own_keys: parent.own_keys,
        }
    }

    pub(super) fn is_locked(&self, place: &str) -> bool {
        self.lock(place).is_some()
    }

    fn lock(&self, place: &str) -> Option<&'static Lock> {
        let original = self.original()?;
        let path = place.split('.').filter(|step| row_id(step).is_none()).collect::<Vec<_>>().join(".");
        let lock = self.form.locks.iter().find(|lock| within(&path, lock.path) && (lock.applies)(original))?;
        (!lock.except.iter().any(|open| within(&path, open))).then_some(lock)
    }
}
