//! Drawing the sections that the server works out.

use std::net::IpAddr;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::list::row::Cell;
use leptos::prelude::*;

use super::{Card, cell_view, copyable};
use crate::runtime::language::Localize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SectionLayout {
    /// The section fills a card.
    Card,
    /// One of several in a card: unpadded, with plain words and a line for each value.
    Compact,
}

impl SectionLayout {
    fn cell(self, cell: &Cell, within: &ObjectRef) -> AnyView {
        match cell {
            Cell::Words(words) if self == Self::Compact => words.localize().into_any(),
            _ => detail_cell(cell, within),
        }
    }
}

/// A card for each section. Links are read as from `within`.
pub fn sections(all: Signal<Vec<Section>>, within: ObjectRef) -> AnyView {
    let titles = Memo::new(move |_| all.with(|all| all.iter().map(|one| one.title.localize()).collect::<Vec<_>>()));
    let card = move |(index, title): (usize, String)| {
        let (section, within) = (Memo::new(move |_| all.with(|all| all.get(index).cloned())), within.clone());
        view! { <Card title=title>{move || section.get().map(|section| section_body(&section, &within, SectionLayout::Card))}</Card> }
    };
    view! { <div class="sections">{move || titles.get().into_iter().enumerate().map(&card).collect_view()}</div> }
        .into_any()
}

/// A cell of a detail page, where an IP address can be copied.
pub fn detail_cell(cell: &Cell, within: &ObjectRef) -> AnyView {
    match cell {
        Cell::Text(words) if words.parse::<IpAddr>().is_ok() => copyable(words),
        _ => cell_view(cell, within),
    }
}

/// The `dt` and `dd` of rows that are each a name and its values.
pub fn fact_lines(rows: &[Vec<Cell>], within: &ObjectRef, layout: SectionLayout) -> AnyView {
    let compact = layout == SectionLayout::Compact;
    let draw = |cell: &Cell| layout.cell(cell, within);
    let value = |cell| if compact { view! { <div>{draw(cell)}</div> }.into_any() } else { draw(cell) };
    let facts = rows.iter().filter_map(|row| row.split_first()).map(|(name, values)| {
        let values = match values {
            [] if compact => vec![draw(&Cell::Empty)],
            _ => values.iter().map(value).collect(),
        };
        view! { <dt>{draw(name)}</dt><dd>{values}</dd> }
    });
    facts.collect_view().into_any()
}

pub fn section_body(
    Section { title, head, rows, note }: &Section,
    within: &ObjectRef,
    layout: SectionLayout,
) -> AnyView {
    let draw = |cell: &Cell| layout.cell(cell, within);
    let body = if rows.is_empty() {
        ().into_any()
    } else if head.is_empty() {
        let class = if layout == SectionLayout::Compact { "facts" } else { "card-body facts" };
        view! { <dl class=class>{fact_lines(rows, within, layout)}</dl> }.into_any()
    } else {
        let line = |row: &Vec<Cell>| view! { <tr>{row.iter().map(|cell| view! { <td>{draw(cell)}</td> }).collect_view()}</tr> };
        view! {
            <div class="table-scroll" tabindex="0">
                <table class="table" aria-label=title.localize()>
                    <thead><tr>{head.iter().map(|words| view! { <th>{words.localize()}</th> }).collect_view()}</tr></thead>
                    <tbody>{rows.iter().map(line).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    };
    (body, note.as_ref().map(|note| view! { <p class="section-note">{note.localize()}</p> })).into_any()
}
