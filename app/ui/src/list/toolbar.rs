//! Above the rows: the search, and the actions on the selection.

use leptos::prelude::*;

use super::selection::{drop_gone_rows, out_of_sight};
use super::state::List;
use crate::actions::BatchButton;
use crate::runtime::router;
use crate::widgets::{Icon, SearchBox};

#[component]
pub fn Toolbar(list: List) -> impl IntoView {
    let (selection, unseen) = (list.selection, Memo::new(move |_| out_of_sight(list)));
    drop_gone_rows(list, unseen);
    let is_in_sight = Signal::derive(move || unseen.with(Vec::is_empty));
    let actions = list.kind.batch_actions.iter();
    let selected = move || {
        let count = Some(selection.with(Vec::len)).filter(|count| *count > 0)?;
        let words = match unseen.with(Vec::len) {
            0 => t!("{count} selected", "已选 {count} 项"),
            unseen => t!("{count} selected, {unseen} not on this page", "已选 {count} 项，其中 {unseen} 项不在本页"),
        };
        Some(view! { <span class="muted">{words}</span> })
    };
    view! {
        <div class="list-toolbar">
            <SearchBox key="q" shape=Icon::SEARCH label=t!("Search by name", "按名称搜索") />
            <SearchBox key="labels" shape=Icon::TAG label=t!("Label selector", "标签选择器") />
            <span class="spacer"></span>
            {selected}
            {actions.map(|action| view! { <BatchButton action=*action selection=selection is_in_sight=is_in_sight /> }).collect_view()}
            {list.columns.button()}
        </div>
    }
}

#[component]
pub fn ModeSwitch() -> impl IntoView {
    let current = router::parameter("view");
    let mode = move |value: &'static str, words: String| {
        let choose = move |_| router::update_query(|query| query.with("view", value));
        view! { <button type="button" aria-pressed=move || (current.get() == value).to_string() on:click=choose>{words}</button> }
    };
    view! {
        <div class="segmented" role="group" aria-label=t!("List mode", "列表模式")>
            {mode("", t!("Search", "搜索"))}
            {mode("tree", t!("Tree", "树形"))}
        </div>
    }
}
