//! The orders of a store's rows. Each is sorted when it is first asked for, and kept in step with every change after that.

use std::cmp::{Ordering, Reverse};
use std::sync::{Arc, OnceLock};

use kubridge_model::row::{Cell, Column, Health};

use super::Entry;

/// Rows of the same rank stand by namespace and name, whatever the direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    key: Key,
    descending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    /// Gives all rows the same rank.
    None,
    /// Equally healthy rows stand by the cell at this place, from the greatest down.
    Health(Option<usize>),
    Namespace,
    Name,
    Age,
    Cell(usize),
    Owner,
    Node,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank<'a> {
    None,
    Health(Health, Reverse<Option<&'a Cell>>),
    Word(&'a str),
    Age(Reverse<&'a str>),
    Cell(&'a Cell),
}

impl Order {
    pub const OWNER: Self = Self { key: Key::Owner, descending: false };
    pub const NODE: Self = Self { key: Key::Node, descending: false };

    /// From a list's `sort` parameter.
    pub fn parse(sort: &str, columns: &[Column]) -> Self {
        let column = |id: &str| columns.iter().position(|column| column.id == id);
        let key = match sort.trim_start_matches('-') {
            // Among equally healthy events, the latest come first.
            "" => Key::Health(column("last-seen")),
            "cluster" => Key::None,
            "namespace" => Key::Namespace,
            "name" => Key::Name,
            "age" => Key::Age,
            id => column(id).map_or(Key::None, Key::Cell),
        };
        Self { key, descending: sort.starts_with('-') }
    }

    pub fn rank(self, entry: &Entry) -> Rank<'_> {
        match self.key {
            Key::None => Rank::None,
            Key::Health(cell) => Rank::Health(entry.health, Reverse(cell.and_then(|cell| entry.cells.get(cell)))),
            Key::Namespace => Rank::Word(&entry.namespace),
            Key::Name => Rank::Word(&entry.name),
            Key::Age => Rank::Age(Reverse(&entry.created)),
            Key::Cell(cell) => entry.cells.get(cell).map_or(Rank::None, Rank::Cell),
            Key::Owner => entry.owner.as_deref().map_or(Rank::None, Rank::Word),
            Key::Node => entry.node.as_deref().map_or(Rank::None, Rank::Word),
        }
    }

    pub fn direct(self, ascending: Ordering) -> Ordering {
        if self.descending { ascending.reverse() } else { ascending }
    }

    pub fn compare(self, a: &Entry, b: &Entry) -> Ordering {
        self.compare_ranks(a, b).then_with(|| a.place().cmp(&b.place()))
    }

    fn compare_ranks(self, a: &Entry, b: &Entry) -> Ordering {
        self.direct(self.rank(a).cmp(&self.rank(b)))
    }
}

/// A kept order costs a pointer for each row.
pub struct Orders(Vec<(Order, OnceLock<Vec<Arc<Entry>>>)>);

impl Orders {
    /// Has room for every order that [`Order::parse`] gives for these columns.
    pub fn new(columns: &[Column]) -> Self {
        let own = [Key::None, Order::parse("", columns).key, Key::Namespace, Key::Name, Key::Age];
        let keys = own.into_iter().chain((0..columns.len()).map(Key::Cell));
        let orders = keys.flat_map(|key| [false, true].map(|descending| Order { key, descending }));
        Self(orders.chain([Order::OWNER, Order::NODE]).map(|order| (order, OnceLock::new())).collect())
    }

    /// `all` gives the rows by namespace and name.
    pub fn rows<'a>(&self, order: Order, all: impl Iterator<Item = &'a Arc<Entry>>) -> &[Arc<Entry>] {
        let Some((_, rows)) = self.0.iter().find(|(kept, _)| *kept == order) else { return &[] };
        rows.get_or_init(|| {
            let mut rows: Vec<_> = all.cloned().collect();
            rows.sort_by(|a, b| order.compare_ranks(a, b));
            rows
        })
    }

    /// One object's row, before and after a change.
    pub fn replace(&mut self, old: Option<&Arc<Entry>>, new: Option<&Arc<Entry>>) {
        for (order, rows) in &mut self.0 {
            let Some(rows) = rows.get_mut() else { continue };
            let place =
                |rows: &[Arc<Entry>], entry: &Entry| rows.partition_point(|row| order.compare(row, entry).is_lt());
            if let Some(old) = old {
                let at = place(rows, old);
                if let Some(new) = new.filter(|new| order.compare_ranks(old, new).is_eq()) {
                    rows[at] = new.clone();
                    continue;
                }
                rows.remove(at);
            }
            if let Some(new) = new {
                rows.insert(place(rows, new), new.clone());
            }
        }
    }
}
