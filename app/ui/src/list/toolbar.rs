//! Above the rows: the search, the filters, and what is done with the whole list.

use kubridge_model::base::error::Error;
use kubridge_model::form::suggest::SuggestionQuery;
use kubridge_model::kube::resources::NODES;
use kubridge_model::list::{CsvRequest, HEALTH_FILTERS};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::state::List;
use crate::runtime::language::{self, Localize};
use crate::runtime::router;
use crate::widgets::{Icon, LatestTask, SearchBox, download, icon, toast};

/// A list inside an object's page has no filter by node.
#[component]
pub fn Toolbar(list: List, #[prop(optional)] is_embedded: bool) -> impl IntoView {
    let has_nodes = list.kind.table.is_some_and(|table| table.columns.iter().any(|column| column.id == "node"));
    view! {
        <div class="list-toolbar">
            <SearchBox key="q" shape=Icon::SEARCH label=t!("Search all columns", "搜索所有列") />
            <SearchBox key="labels" shape=Icon::TAG label=t!("Label selector", "标签选择器") />
            {(has_nodes && !is_embedded).then(|| node_filter(list))}
            {health_filter()}
            <div class="list-tools">{csv_button(list)}{list.columns.button()}</div>
        </div>
    }
}

fn health_filter() -> AnyView {
    let chosen = router::parameter("health");
    let choose =
        |event| router::update_query(|query| query.with("health", &event_target_value(&event)).with("page", ""));
    let option = |value: &'static str, words: String| view! { <option value=value prop:selected=move || chosen.get() == value>{words}</option> };
    view! {
        <select aria-label=t!("Health", "健康状态") on:change=choose>
            {option("", t!("Any health", "全部状态"))}
            {HEALTH_FILTERS.iter().map(|(value, words, _)| option(value, words.localize())).collect_view()}
        </select>
    }
    .into_any()
}

/// The nodes are asked for once the box has the focus. Who may not list them types a name.
fn node_filter(list: List) -> AnyView {
    let (names, task) = (RwSignal::new(Vec::new()), LatestTask::default());
    let ask = move |_| {
        task.spawn(async move {
            let mut found = Vec::new();
            for cluster in list.query.get_untracked().clusters {
                let question = SuggestionQuery::Names { resource: NODES.to_owned() };
                found.extend(kubridge_api::form::suggest(cluster, None, question).await.unwrap_or_default());
            }
            names.set(found);
        });
    };
    view! {
        <div class="node-filter" on:focusin=ask>
            <SearchBox key="node" shape=Icon::CLUSTER label=t!("Node", "节点") suggestions="list-nodes" />
            <datalist id="list-nodes">{move || names.get().into_iter().map(|name| view! { <option value=name /> }).collect_view()}</datalist>
        </div>
    }
    .into_any()
}

fn csv_button(list: List) -> AnyView {
    let is_busy = RwSignal::new(false);
    let press = move |_| {
        if is_busy.get_untracked() {
            return;
        }
        is_busy.set(true);
        let columns = list.columns.shown.get_untracked().into_iter().map(|(_, column)| column.id);
        let request =
            CsvRequest { query: list.query.get_untracked(), columns: columns.collect(), language: language::current() };
        let name = format!("{}.csv", list.resource());
        spawn_local(async move {
            match kubridge_api::list::csv(request).await.map_err(Error::from) {
                Ok(text) => download(&name, &text),
                Err(error) => toast::failure(t!("No file was made. ", "未生成文件。") + &error.message.localize()),
            }
            is_busy.try_set(false);
        });
    };
    let label = t!("Download as CSV", "下载为 CSV");
    view! {
        <button type="button" class="icon-button" aria-label=label.clone() title=label aria-busy=move || is_busy.get().then_some("true") on:click=press>
            {move || if is_busy.get() { view! { <span class="spinner"></span> }.into_any() } else { icon(Icon::DOWNLOAD) }}
        </button>
    }
    .into_any()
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
