//! Adding, removing and moving the rows of lists and maps.

use serde_json::Value;

use super::document::{parse_literal, row_id, split};
use super::{Draft, Node, Widget, generated};
use crate::kube::schema::Schema;

impl Draft {
    /// Appends what the list's `button`-th button adds, and gives the new row.
    pub fn add(&mut self, list: &Node, button: usize) -> Option<Node> {
        if list.locked {
            return None;
        }
        let id = self.document.new_id();
        match list.field.widget {
            Widget::Map(..) => self.add_entry(list, id),
            Widget::Rows(item, buttons) | Widget::Cards(item, buttons) => {
                let blank = if matches!(item.widget, Widget::Group(_)) { "{}" } else { r#""""# };
                let blank = match list.is_generated() {
                    true => generated::blank_item(list.schema.as_ref().and_then(Schema::item).as_ref()),
                    false => parse_literal(buttons.get(button).map_or(blank, |(_, json)| json)),
                };
                let mut rows = self.rows(&list.place);
                rows.push((id, blank));
                self.set_rows(list, rows);
            }
            _ => return None,
        }
        self.children(list).pop()
    }

    /// Takes a row out of a list or a map, or a generated field out of its object.
    pub fn remove(&mut self, list: &Node, row: &Node) {
        if row.is_property() {
            return self.remove_field(list, row);
        }
        if list.locked {
            return;
        }
        if row.entry.is_some() {
            self.with_label_sync(&mut |draft| draft.remove_entry(row));
            return;
        }
        let mut rows = self.rows(&list.place);
        rows.retain(|(id, _)| Some(*id) != row_id(split(&row.place).1));
        self.set_rows(list, rows);
    }

    /// Swaps a list's row with the one above or below it.
    pub fn move_row(&mut self, list: &Node, row: &Node, up: bool) {
        let mut rows = self.rows(&list.place);
        let from = rows.iter().position(|(id, _)| Some(*id) == row_id(split(&row.place).1));
        if let Some(from) = from.filter(|_| !list.locked)
            && let Some(to) = from.checked_add_signed(if up { -1 } else { 1 }).filter(|to| *to < rows.len())
        {
            rows.swap(from, to);
            self.set_rows(list, rows);
        }
    }

    fn rows(&self, list: &str) -> Vec<(usize, Value)> {
        let items = self.document.get(list).as_array().cloned().unwrap_or_default();
        self.document.ids(list).into_iter().zip(items).collect()
    }

    fn set_rows(&mut self, list: &Node, rows: Vec<(usize, Value)>) {
        let (ids, items): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        self.document.state_mut(&list.place).ids = Some(ids);
        if items.is_empty() && row_id(split(&list.place).1).is_none() {
            self.document.clear(&list.place, list.floor);
        } else {
            self.document.set(&list.place, items.into());
        }
    }
}
