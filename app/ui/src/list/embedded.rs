//! A list inside an object's page. It shares the URL's parameters, so a page has at most one.

use kubridge_model::kinds;
use kubridge_model::list::ListQuery;
use leptos::prelude::*;

use super::state::List;
use super::table::Table;
use super::toolbar::Toolbar;
use super::{placeholder, selection};
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::Card;

/// `fixed` says which rows belong to it, and their order until the user picks another.
pub fn embedded(fixed: ListQuery) -> AnyView {
    let title = kinds::title(&fixed.resource).localize();
    let list = List::follow(Memo::new(move |_| {
        let ListQuery { search, labels, health, sort, page, size, .. } =
            ListQuery::from_url("", &router::query(), None);
        let sort = if sort.is_empty() { fixed.sort.clone() } else { sort };
        ListQuery { search, labels, health, sort, page, size, ..fixed.clone() }
    }));
    let name = Signal::stored(title.clone());
    let filled = Memo::new(move |_| !list.page().rows.is_empty());
    view! {
        <Card title=title class="list">
            <Toolbar list=list is_embedded=true />
            {selection::bar(list)}
            {placeholder::state(list.feed, t!("There are none.", "暂无。"))}
            {move || filled.get().then(|| view! { <Table list=list title=name /> })}
        </Card>
    }
    .into_any()
}
