//! Adding, removing and moving the rows of lists and maps.

use serde_json::Value;

use super::document::{parse_literal, row_id, split};
use super::{Draft, Format, Node, Widget};
use crate::base::text::Text;

impl Draft {
    /// Appends what the list's `button`-th button adds, and gives the new row.
    pub fn add(&mut self, list: &Node, button: usize) -> Option<Node> {
        if list.locked {
            return None;
        }
        let id = self.document.new_id();
        match list.field.widget {
            Widget::Map(_, own) => self.add_entry(&list.place, own, id),
            Widget::Rows(item, buttons) | Widget::Cards(item, buttons) => {
                let blank = if matches!(item.widget, Widget::Group(_)) { "{}" } else { r#""""# };
                let mut rows = self.rows(&list.place);
                rows.push((id, parse_literal(buttons.get(button).map_or(blank, |(_, json)| json))));
                self.set_rows(list, rows);
            }
            _ => return None,
        }
        self.children(list).pop()
    }

    pub fn remove(&mut self, list: &Node, row: &Node) {
        if list.locked {
            return;
        }
        if row.entry.is_some() {
            return self.with_label_sync(&mut |draft| draft.remove_entry(row));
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
        if items.is_empty() {
            self.document.clear(&list.place, list.floor);
        } else {
            self.document.set(&list.place, items.into());
        }
    }

    /// The few words that tell a folded card from the others, such as a container's name and image.
    pub fn summary(&self, card: &Node) -> Vec<Text> {
        let mut words = Vec::new();
        for child in self.children(card) {
            let text = self.text(&child);
            match child.field.widget {
                Widget::Group(_) => words.extend(self.summary(&child)),
                Widget::Text(Format::Json) => {}
                Widget::Text(_) if !text.is_empty() => words.push(Text::verbatim(&text)),
                Widget::Choice(_) if child.field.required && !text.is_empty() => words.push(Text::verbatim(&text)),
                Widget::OneOf(_) | Widget::Named(_) if !text.is_empty() => {
                    words.extend(
                        self.options(&child).into_iter().find(|(value, _)| *value == text).map(|found| found.1),
                    );
                }
                _ => {}
            }
        }
        words.truncate(3);
        words
    }
}
