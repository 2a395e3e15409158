//! The line under an object's name: what its list says of it, and its owners.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kinds::ColumnSpec;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::views::Object;
use kubridge_model::list::columns::IMAGES;
use kubridge_model::list::row::{Cell, Summary};
use leptos::prelude::*;

use super::Subject;
use crate::runtime::language::Localize;
use crate::widgets::{detail_cell, fact};

pub type Fact = fn(&ObjectRef, Object) -> Option<(String, Cell)>;

/// Nothing if there is nothing to say. As in a row, the first cell takes the colour of a `verdict` that overrules the object.
pub fn summary(
    Subject { target, object }: Subject,
    columns: &'static [ColumnSpec],
    row: Memo<Summary>,
    verdict: Signal<Health>,
    manager: Fact,
) -> AnyView {
    let place = target.object.clone();
    let facts = Memo::new(move |_| {
        let (object, mut summary) = (object.get(), row.get());
        if let Some(Cell::Status(health, _) | Cell::Ratio(health, ..)) = summary.cells.first_mut()
            && verdict.get() != summary.health
        {
            *health = verdict.get();
        }
        let cells = columns.iter().map(ColumnSpec::column).zip(summary.cells);
        let cells = cells.filter(|(column, cell)| !column.hidden && column.id != IMAGES && *cell != Cell::Empty);
        let owners = Object::of(&object).metadata().owner_references().iter();
        let owners = owners.map(|owner| (t!("Owner", "所有者"), Cell::reference(*owner)));
        cells
            .map(|(column, cell)| (column.title.localize(), cell))
            .chain(owners)
            .chain(manager(&place, Object::of(&object)))
            .collect::<Vec<_>>()
    });
    let view = move || {
        let one = |(name, cell): (String, Cell)| view! { <div>{fact(name, detail_cell(&cell, &target.object))}</div> };
        let facts: Vec<_> = facts.get().into_iter().map(one).collect();
        (!facts.is_empty()).then(
            || view! { <section class="card summary" aria-label=t!("Summary", "摘要")><dl>{facts}</dl></section> },
        )
    };
    view.into_any()
}
