//! The one list page, for every kind. All that it shows is chosen by its URL.

mod card;
mod catalog;
mod columns;
mod embedded;
mod error;
mod fitting;
pub mod placeholder;
mod selection;
mod state;
mod table;
mod toolbar;
mod tree;

use kubridge_model::base::error::Error;
use kubridge_model::kinds::Kind;
use kubridge_model::list::{FILTERS, Freshness, ListQuery};
use leptos::prelude::*;

pub use self::card::rows_card;
pub use self::catalog::CatalogPage;
pub use self::columns::{COLUMNS_DIALOG, Columns};
pub use self::embedded::embedded;
pub use self::error::error_screen;
use self::state::List;
pub use self::state::{USAGE, UsageColumns};
use self::table::Table;
use self::toolbar::{ModeSwitch, Toolbar};
use self::tree::Tree;
use crate::form::{CreateButton, CreatePreset};
use crate::runtime::live::Feed;
use crate::runtime::{console, discovery, router};
use crate::widgets::{EmptyState, FreshnessBadge, Icon, Loading, StaleNotice};

#[derive(Clone, PartialEq)]
enum Screen {
    Loading,
    Failed(Error),
    Empty,
    Rows,
}

#[component]
pub fn ListPage(resource: String) -> impl IntoView {
    let own = resource.clone();
    let title = Memo::new(move |_| discovery::title(&own));
    let default_cluster = console::info().default_cluster.as_deref();
    let query = Memo::new(move |_| ListQuery::from_url(&resource, &router::query(), default_cluster));
    let list = List::follow(query);
    frame(list, title.into(), None, Box::new(move || nothing(title.get())))
}

/// A list page over the rows of `kind` that have something in one column.
pub fn filtered_page(
    kind: &'static Kind,
    column: &'static str,
    title: String,
    preset: CreatePreset,
    empty: fn() -> AnyView,
) -> AnyView {
    let default_cluster = console::info().default_cluster.as_deref();
    let query = Memo::new(move |_| ListQuery {
        having: Some(column.to_owned()),
        ..ListQuery::from_url(kind.resource, &router::query(), default_cluster)
    });
    frame(List { kind, ..List::follow(query) }, Signal::stored(title), Some(preset), Box::new(empty))
}

fn frame(
    list: List,
    title: Signal<String>,
    preset: Option<CreatePreset>,
    empty: Box<dyn Fn() -> AnyView + Send>,
) -> AnyView {
    let feed = list.feed;
    let sources = Memo::new(move |_| match feed.get() {
        Feed::Failed(error) => vec![Freshness::Failed(error)],
        _ => list.page().sources.iter().map(|source| source.freshness.clone()).collect(),
    });
    let screen = Memo::new(move |_| match feed.get() {
        Feed::Loading => Screen::Loading,
        Feed::Failed(error) => Screen::Failed(error),
        Feed::Ready(page) if !page.rows.is_empty() => Screen::Rows,
        Feed::Ready(page) if page.syncing() => Screen::Loading,
        Feed::Ready(page) => page.failure().cloned().map_or(Screen::Empty, Screen::Failed),
    });
    let notices = move || {
        let partial = !matches!(screen.get(), Screen::Failed(_));
        sources.get().into_iter().filter(|_| partial).map(|one| view! { <StaleNotice freshness=one /> }).collect_view()
    };
    let filtered = Memo::new(|_| FILTERS.iter().any(|key| router::query().get(key).is_some()));
    let content = move || match screen.get() {
        Screen::Loading => view! { <Loading /> }.into_any(),
        Screen::Failed(error) => error_screen(error),
        Screen::Empty if filtered.get() => no_match(),
        Screen::Empty => empty(),
        Screen::Rows => view! { <Table list=list title=title /> }.into_any(),
    };
    let layout = router::parameter("view");
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{title}</h1>
                <FreshnessBadge sources=sources />
                <span class="spacer"></span>
                <ModeSwitch />
                <CreateButton list=list.query preset=preset />
            </header>
            {notices}
            <div class="list-layout">
                {move || (layout.get() == "tree").then(|| view! { <Tree /> })}
                <div class="card list"><Toolbar list=list />{selection::bar(list)}{content}</div>
            </div>
        </div>
    }
    .into_any()
}

fn no_match() -> AnyView {
    let clear = |_| router::update_query(|query| query.without(&FILTERS));
    view! {
        <EmptyState shape=Icon::SEARCH title=t!("Nothing matches", "没有匹配的结果")>
            <button type="button" class="button" on:click=clear>{t!("Clear the search", "清除搜索条件")}</button>
        </EmptyState>
    }
    .into_any()
}

fn nothing(kind: String) -> AnyView {
    view! {
        <EmptyState shape=Icon::CUBE title=t!("No {kind} here", "这里没有{kind}")>
            <p>{t!("New ones appear as soon as they are made.", "新建的对象会立即显示在这里。")}</p>
        </EmptyState>
    }
    .into_any()
}
