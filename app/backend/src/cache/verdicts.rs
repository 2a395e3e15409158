//! Rows with the health that a diagnosis gives them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::kube::health::Health;
use kubridge_model::list::row::Cell;

use super::order::Order;
use super::{CachedRow, RowStore};

/// The row itself, unless its verdict differs from its own health.
pub fn apply_verdict(store: &RowStore, verdicts: &Verdicts, row: &Arc<CachedRow>) -> Arc<CachedRow> {
    with_verdict(store, verdicts, row).map_or_else(|| row.clone(), Arc::new)
}

/// The worst health that a row shows once it is judged.
pub fn shown_health(store: &RowStore, verdicts: &Verdicts, row: &CachedRow) -> Health {
    store.by_health().shown(with_verdict(store, verdicts, row).as_ref().unwrap_or(row))[0]
}

fn with_verdict(store: &RowStore, verdicts: &Verdicts, row: &CachedRow) -> Option<CachedRow> {
    let verdict = verdicts.get(&row.uid).filter(|verdict| verdict.health != row.health)?;
    let mut row = row.clone();
    row.health = verdict.health;
    for (at, cell) in row.cells.iter_mut().enumerate() {
        let (Cell::Status(health, _) | Cell::Ratio(health, ..)) = cell else { continue };
        let follows =
            if store.is_served() { *health < Health::Healthy } else { at == 0 && !store.by_health().keeps_colours };
        if follows {
            *health = verdict.health;
        }
    }
    Some(row)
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
    let mut moved: Vec<_> = present.map(|row| apply_verdict(store, verdicts, row)).collect();
    moved.sort_unstable_by(|a, b| order.compare(a, b));
    let gone: HashSet<_> = overruled.iter().map(|row| &*row.uid).collect();
    let rest = rows.iter().filter(move |row| is_wanted(row) && !gone.contains(&*row.uid));
    moved
        .into_iter()
        .map(Cow::<Arc<CachedRow>>::Owned)
        .merge_by(rest.map(Cow::Borrowed), move |a, b| order.compare(a, b).is_le())
}
