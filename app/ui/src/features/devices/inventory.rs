//! The inventory page: totals by class, then each node's devices. All that it shows is chosen by its URL.

use std::sync::Arc;

use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::Route;
use kubridge_model::features::devices::report::{ClassTotal, Inventory, InventoryQuery, PAGE_SIZE};
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use super::host::host;
use super::namespaces::namespaces;
use super::request;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{console, live, router, scope};
use crate::widgets::{
    EmptyState, ErrorScreen, FreshnessBadge, Icon, Loading, Notice, SearchBox, StaleNotice, pager_if_long,
};

pub fn page() -> AnyView {
    let clusters = Memo::new(|_| scope::current().clusters);
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Devices.title().localize()}</h1>
                <span class="spacer"></span>
                <SearchBox key="q" shape=Icon::SEARCH label=t!("Search nodes, devices, pods", "搜索节点、设备、容器组") />
            </header>
            {move || clusters.get().into_iter().map(|cluster| untrack(|| of_cluster(cluster))).collect_view()}
        </div>
    }
    .into_any()
}

fn query(cluster: &str) -> InventoryQuery {
    let (url, mut namespaces) = (router::query(), scope::current().namespaces);
    if namespaces.is_empty() {
        namespaces.extend(console::usual_namespace(cluster));
    }
    let given = |key| url.get(key).unwrap_or_default().to_owned();
    let page = router::page_number(&given("page"));
    InventoryQuery { cluster: cluster.to_owned(), namespaces, class: given("class"), search: given("q"), page }
}

fn of_cluster(cluster: String) -> AnyView {
    let id = StoredValue::new(cluster.clone());
    let feed = live::follow(move || Some(query(&id.try_get_value()?)));
    let inventory = Memo::new(move |_| feed.get().ready().unwrap_or_default());
    let state = Memo::new(move |_| match feed.get() {
        Feed::Loading => None,
        other => Some(other.error()),
    });
    let sources = Memo::new(move |_| match state.get() {
        None => Vec::new(),
        Some(Some(error)) => vec![Freshness::Failed(error)],
        Some(None) => vec![inventory.read().stale.clone().unwrap_or(Freshness::Live)],
    });
    let content = move || match state.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Some(error)) => view! { <div class="card"><ErrorScreen error=error /></div> }.into_any(),
        Some(None) => untrack(|| totals_and_hosts(id, inventory)),
    };
    view! {
        <section class="overview" aria-label=cluster.clone()>
            <div class="row"><h2>{cluster.clone()}</h2><FreshnessBadge sources=sources /><span class="spacer"></span>{request::button(id, inventory)}</div>
            {content}
        </section>
    }
    .into_any()
}

fn totals_and_hosts(cluster: StoredValue<String>, inventory: Memo<Arc<Inventory>>) -> AnyView {
    let notices = move || {
        let Inventory { gaps, stale, .. } = &*inventory.get();
        let gaps: Vec<_> = gaps.iter().map(Localize::localize).map(|gap| view! { <Notice>{gap}</Notice> }).collect();
        (stale.clone().map(|freshness| view! { <StaleNotice freshness=freshness /> }), gaps)
    };
    let totals = move || inventory.with(|all| [vec![all.all.clone()], all.classes.clone()].concat());
    let nothing = move || {
        let inventory = inventory.get();
        let (title, words) = match inventory.all.devices {
            _ if inventory.host_count > 0 => return None,
            0 => (
                t!("No devices", "没有设备"),
                t!(
                    "No driver publishes any. They appear here once a DRA driver or a device plugin runs on the nodes.",
                    "没有驱动发布设备。节点上运行 DRA 驱动或设备插件后，设备就会显示在这里。"
                ),
            ),
            _ => (
                t!("Nothing matches", "没有匹配的结果"),
                t!("Pick another class, or change the search.", "请选择其他设备类，或修改搜索条件。"),
            ),
        };
        Some(view! { <div class="card"><EmptyState shape=Icon::CUBE title=title><p>{words}</p></EmptyState></div> })
    };
    let (page, count) =
        (Signal::derive(move || inventory.read().page), Signal::derive(move || inventory.read().host_count));
    let pager = pager_if_long(page, PAGE_SIZE, count, router::page_setter("page"));
    // A node's card is drawn again only when it changes, so the focus and a text selection elsewhere stay.
    view! {
        {notices}
        <nav class="device-totals" aria-label=t!("Device classes and extended resources", "设备类与扩展资源")>
            <For each=totals key=ClassTotal::clone children=total />
        </nav>
        {namespaces(cluster, inventory)}
        <For each=move || inventory.read().hosts.clone() key=Clone::clone children=move |one| host(&cluster.read_value(), &one) />
        {nothing}
        {pager}
    }
    .into_any()
}

fn total(ClassTotal { class, devices, held, free, trouble }: ClassTotal) -> AnyView {
    let name = if class.is_empty() { t!("All devices", "全部设备") } else { class.clone() };
    let (number, words) = match (&trouble, free) {
        (Some(_), _) => ("—".to_owned(), t!("Cannot be counted", "无法统计")),
        (_, Some(free)) => (devices.to_string(), t!("{free} free", "{free} 个空闲")),
        (_, None) => (devices.to_string(), t!("Use not known", "占用情况未知")),
    };
    let parts =
        free.into_iter().flat_map(|free| [("Converging", held), ("Neutral", devices - held - free), ("Healthy", free)]);
    let parts = parts.filter(|(_, count)| *count > 0);
    let bar: Vec<_> =
        parts.map(|(shade, count)| view! { <i data-health=shade style=format!("flex-grow:{count}")></i> }).collect();
    let own = class.clone();
    view! {
        <a
            class="card tally"
            href=move || router::href(&Route::Page(PageId::Devices), router::query().with("class", &class).with("page", ""))
            aria-current=move || (router::query().get("class").unwrap_or_default() == own).then_some("true")
            title=trouble.map(|why| why.localize())
        >
            <span class="muted">{name}</span>
            <strong>{number}</strong>
            <span class="tally-bar">{bar}</span>
            <span class="hint">{words}</span>
        </a>
    }
    .into_any()
}
