//! Rows with the health that a diagnosis gives them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::list::row::Cell;

use super::order::Order;
use super::{CachedRow, RowStore};

/// The row itself, unless its verdict differs from its own health.
pub fn judged(store: &RowStore, verdicts: &Verdicts, row: &Arc<CachedRow>) -> Arc<CachedRow> {
    let Some(verdict) = verdicts.get(&row.uid).filter(|verdict| verdict.health != row.health) else {
        return row.clone();
    };
    let mut row = CachedRow::clone(row);
    row.health = verdict.health;
    if let Some(Cell::Status(health, _) | Cell::Ratio(health, ..)) =
        row.cells.first_mut().filter(|_| !store.keeps_colours())
    {
        *health = verdict.health;
    }
    Arc::new(row)
}

/// In an order by health, `rows` with the overruled ones moved to where their verdict puts them. Those come judged.
pub fn in_order<'a>(
    store: &'a RowStore,
    verdicts: &'a Verdicts,
    order: Order,
    rows: &'a [Arc<CachedRow>],
    is_wanted: impl Fn(&CachedRow) -> bool,
) -> impl Iterator<Item = Cow<'a, Arc<CachedRow>>> {
    let overruled = if order.is_by_health() { verdicts.overruled(&store.collection.resource) } else { &[] };
    let present = overruled.iter().filter_map(|row| store.current(row)).filter(|row| is_wanted(row));
    let mut moved: Vec<_> = present.map(|row| judged(store, verdicts, row)).collect();
    moved.sort_unstable_by(|a, b| order.compare(a, b));
    let gone: HashSet<_> = overruled.iter().map(|row| &*row.uid).collect();
    let rest = rows.iter().filter(move |row| !gone.contains(&*row.uid) && is_wanted(row));
    moved
        .into_iter()
        .map(Cow::<Arc<CachedRow>>::Owned)
        .merge_by(rest.map(Cow::Borrowed), move |a, b| order.compare(a, b).is_le())
}
