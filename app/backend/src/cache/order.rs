//! The orders of a store's rows. Each is sorted when it is first asked for, and kept in step with every change after that.

use std::cmp::{Ordering, Reverse};
use std::sync::{Arc, OnceLock};

use kubridge_model::base::natural::Natural;
use kubridge_model::kube::health::Health;
use kubridge_model::list::rank::{CellRank, Scale, is_duration};
use kubridge_model::list::row::{Cell, Column};

use super::CachedRow;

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
    Health(ByHealth),
    Namespace,
    Name,
    Age,
    Cell(usize, Scale),
    Owner,
    Node,
}

/// What a kind adds to the order by health.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByHealth {
    /// Equally healthy rows stand by the cell at this place, from the greatest down.
    pub latest_first: Option<usize>,
    /// Cells have colours of their own, and a row stands no later than the worst of them says.
    pub keeps_colours: bool,
}

impl ByHealth {
    /// The worst health that a row shows, and that of its cells alone.
    pub fn shown(self, row: &CachedRow) -> [Health; 2] {
        let colour = self.keeps_colours.then(|| row.cells.iter().filter_map(Cell::health).min()).flatten();
        let colour = colour.unwrap_or(row.health);
        [row.health.min(colour), colour]
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank<'a> {
    None,
    Health([Health; 2], Reverse<Option<&'a Cell>>),
    Name(Natural<&'a str>),
    /// Is only looked up, so any order will do.
    Id(&'a str),
    Age(Reverse<i64>),
    Cell(CellRank<'a>),
}

impl Order {
    pub const OWNER: Self = Self { key: Key::Owner, descending: false };
    pub const NODE: Self = Self { key: Key::Node, descending: false };

    pub fn is_by_health(self) -> bool {
        matches!(self.key, Key::Health(_))
    }

    pub fn scale(self) -> Scale {
        if let Key::Cell(_, scale) = self.key { scale } else { Scale::default() }
    }

    /// The rows of several stores can only be compared on one scale.
    pub fn on_scale(self, scale: Scale) -> Self {
        if let Key::Cell(cell, _) = self.key { Self { key: Key::Cell(cell, scale), ..self } } else { self }
    }

    pub fn rank(self, entry: &CachedRow) -> Rank<'_> {
        match self.key {
            Key::None => Rank::None,
            Key::Health(by_health) => Rank::Health(
                by_health.shown(entry),
                Reverse(by_health.latest_first.and_then(|cell| entry.cells.get(cell))),
            ),
            Key::Namespace => Rank::Name(Natural(&entry.namespace)),
            Key::Name => Rank::Name(Natural(&entry.name)),
            Key::Age => Rank::Age(Reverse(entry.created)),
            Key::Cell(cell, scale) => entry.cells.get(cell).map_or(Rank::None, |cell| Rank::Cell(scale.rank(cell))),
            Key::Owner => entry.owner.as_deref().map_or(Rank::None, Rank::Id),
            Key::Node => entry.node.as_deref().map_or(Rank::None, Rank::Id),
        }
    }

    pub fn direct(self, ascending: Ordering) -> Ordering {
        if self.descending { ascending.reverse() } else { ascending }
    }

    pub fn compare(self, a: &CachedRow, b: &CachedRow) -> Ordering {
        self.compare_ranks(a, b).then_with(|| a.place().cmp(&b.place()))
    }

    fn compare_ranks(self, a: &CachedRow, b: &CachedRow) -> Ordering {
        self.direct(self.rank(a).cmp(&self.rank(b)))
    }

    /// Keeps the order of rows of the same rank.
    fn sort<'a>(self, rows: impl Iterator<Item = &'a Arc<CachedRow>>) -> Vec<Arc<CachedRow>> {
        let mut rows: Vec<_> = rows.collect();
        match self.key {
            // Reading a cell's text costs more than comparing it, so each is read once.
            Key::Cell(..) if self.descending => rows.sort_by_cached_key(|row| Reverse(self.rank(row))),
            Key::Cell(..) => rows.sort_by_cached_key(|row| self.rank(row)),
            _ => rows.sort_by(|a, b| self.compare_ranks(a, b)),
        }
        rows.into_iter().cloned().collect()
    }
}

/// A kept order costs a pointer for each row.
pub struct Orders {
    kept: Vec<(Order, OnceLock<Vec<Arc<CachedRow>>>)>,
    /// For each column, how many of its cells can only be durations.
    durations: Vec<usize>,
    pub by_health: ByHealth,
}

impl Orders {
    /// Has room for every order that [`Self::parse`] gives for these columns.
    pub fn new<'a>(columns: &[Column], by_health: ByHealth, rows: impl Iterator<Item = &'a Arc<CachedRow>>) -> Self {
        let durations = vec![0; columns.len()];
        let own = [Key::None, Key::Health(by_health), Key::Namespace, Key::Name, Key::Age];
        let cells = (0..columns.len()).flat_map(|cell| Scale::ALL.map(|scale| Key::Cell(cell, scale)));
        let keys = own.into_iter().chain(cells);
        let orders = keys.flat_map(|key| [false, true].map(|descending| Order { key, descending }));
        let kept = orders.chain([Order::OWNER, Order::NODE]).map(|order| (order, OnceLock::new())).collect();
        let mut orders = Self { kept, durations, by_health };
        rows.for_each(|row| orders.count_durations(row, 1));
        orders
    }

    /// What a list's `sort` parameter means for the present rows.
    pub fn parse(&self, sort: &str, columns: &[Column]) -> Order {
        let column = |id: &str| columns.iter().position(|column| column.id == id);
        let key = match sort.trim_start_matches('-') {
            "" => Key::Health(self.by_health),
            "cluster" => Key::None,
            "namespace" => Key::Namespace,
            "name" => Key::Name,
            "age" => Key::Age,
            id => column(id).map_or(Key::None, |at| Key::Cell(at, Scale::of(&columns[at], self.durations[at] > 0))),
        };
        Order { key, descending: sort.starts_with('-') }
    }

    fn count_durations(&mut self, row: &CachedRow, step: isize) {
        for (count, _) in self.durations.iter_mut().zip(&row.cells).filter(|(_, cell)| is_duration(cell)) {
            *count = count.saturating_add_signed(step);
        }
    }

    /// `all` gives the rows by namespace and name.
    pub fn rows<'a>(&self, order: Order, all: impl Iterator<Item = &'a Arc<CachedRow>>) -> &[Arc<CachedRow>] {
        let Some((_, rows)) = self.kept.iter().find(|(kept, _)| *kept == order) else { return &[] };
        rows.get_or_init(|| order.sort(all))
    }

    /// One object's row, before and after a change.
    pub fn replace(&mut self, old: Option<&Arc<CachedRow>>, new: Option<&Arc<CachedRow>>) {
        old.into_iter().for_each(|row| self.count_durations(row, -1));
        new.into_iter().for_each(|row| self.count_durations(row, 1));
        for (order, rows) in &mut self.kept {
            let Some(rows) = rows.get_mut() else { continue };
            let place = |rows: &[Arc<CachedRow>], entry: &CachedRow| {
                rows.partition_point(|row| order.compare(row, entry).is_lt())
            };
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
