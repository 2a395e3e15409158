//! `/helm`: the releases of the chosen clusters and namespaces.

use kubridge_model::base::pages::PageId;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{Query, Route};
use kubridge_model::features::helm::{PAGE_SIZE, ReleaseRevision, ReleasesQuery, status_health};
use kubridge_model::list::row::Cell;
use leptos::prelude::*;

use crate::list;
use crate::runtime::language::Localize;
use crate::runtime::{live, router, scope};
use crate::widgets::{EmptyState, Icon, SearchBox, caveats, cell_view, pager_if_long, place_badges};

pub fn page() -> AnyView {
    let [search, page] = ["q", "page"].map(router::parameter);
    let feed = live::follow(move || {
        let scope::Scope { clusters, namespaces } = scope::current();
        Some(ReleasesQuery { clusters, namespaces, search: search.get(), page: router::page_number(&page.get()) })
    });
    let (_, badge, notices) = caveats(feed, |all| &all.unchecked);
    let all = Memo::new(move |_| feed.get().ready().unwrap_or_default());
    let items = Memo::new(move |_| all.read().items.clone());
    let empty = move || {
        match search.read().is_empty() {
        true => view! {
            <EmptyState shape=Icon::DASH title=t!("No Helm releases", "没有 Helm 发布")>
                <p>{t!("Those that Helm keeps in Secrets, as it does by default, are listed here.", "这里列出 Helm 保存在密文中的发布（这是它的默认方式）。")}</p>
            </EmptyState>
        }
        .into_any(),
        false => view! { <EmptyState shape=Icon::SEARCH title=t!("Nothing matches", "没有匹配的结果") /> }.into_any(),
    }
    };
    let (page, total) = (Signal::derive(move || all.read().page), Signal::derive(move || all.read().total));
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Helm.title().localize()}</h1>
                {badge}
                <span class="spacer"></span>
                <SearchBox key="q" shape=Icon::SEARCH label=t!("Search releases", "搜索发布") />
            </header>
            {notices}
            {list::rows_card(feed, |all| (all.unchecked.is_syncing, all.items.is_empty()), empty, move || table(items))}
            {pager_if_long(page, PAGE_SIZE, total, router::page_setter("page"))}
        </div>
    }
    .into_any()
}

pub fn revision_head() -> [String; 5] {
    [
        t!("Revision", "版本"),
        t!("Status", "状态"),
        t!("Chart", "Chart"),
        t!("App version", "应用版本"),
        t!("Updated", "更新时间"),
    ]
}

pub fn revision_cells(ReleaseRevision { number, status, updated, chart, .. }: &ReleaseRevision) -> [Cell; 5] {
    let (chart, app) = chart.as_ref().map(|chart| (chart.to_string(), chart.app_version.as_str())).unwrap_or_default();
    [
        Cell::Number(*number),
        Cell::Status(status_health(status), status.into()),
        Cell::text(&chart),
        Cell::text(app),
        Cell::time(updated),
    ]
}

fn table(items: Memo<Vec<(ObjectRef, ReleaseRevision)>>) -> AnyView {
    let row = |(release, revision): (ObjectRef, ReleaseRevision)| {
        let (href, name) = (router::href(&Route::Release(release.clone()), Query::default()), release.name.clone());
        let cells = revision_cells(&revision).map(|cell| view! { <td>{cell_view(&cell, &release)}</td> });
        view! { <tr><td><div class="row"><a class="object-link" href=href>{name}</a>{place_badges(&release)}</div></td>{cells}</tr> }
    };
    let key = |(release, one): &(ObjectRef, ReleaseRevision)| {
        (release.clone(), one.number, one.status.clone(), one.chart.is_some())
    };
    view! {
        <div class="table-scroll" tabindex="0">
            <table class="table releases" aria-label=PageId::Helm.title().localize()>
                <thead><tr><th>{t!("Name", "名称")}</th>{revision_head().map(|words| view! { <th>{words}</th> })}</tr></thead>
                <tbody><For each=move || items.get() key=key children=row /></tbody>
            </table>
        </div>
    }
    .into_any()
}
