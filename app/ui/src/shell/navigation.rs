//! The navigation tree, drawn from the tables of kinds and pages, and the Menu items setting.

use std::sync::Arc;

use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::base::pages::{PageId, Placement};
use kubridge_model::base::resource::ApiResource;
use kubridge_model::base::route::Route;
use kubridge_model::shell::menu;
use leptos::html;
use leptos::prelude::*;

use super::folds::Fold;
use crate::runtime::hook::Hook;
use crate::runtime::language::Localize;
use crate::runtime::{console, discovery, router, scope};
use crate::widgets::{Icon, icon};

/// What stands after a page's title.
pub static COUNT: Hook<fn(PageId) -> AnyView> = Hook::empty();
/// Fits a group's entries to what the clusters serve.
pub static ADAPT_ENTRIES: Hook<AdaptEntries> = Hook::empty();

type AdaptEntries = fn(NavigationGroup, Vec<Entry>, Served) -> Vec<Entry>;
/// A page and its title.
pub type Entry = (Route, String);
/// What each of the chosen clusters serves, once it has told.
pub type Served = Memo<Vec<Arc<Vec<ApiResource>>>>;

#[component]
pub fn Navigation() -> impl IntoView {
    let tree = NodeRef::<html::Div>::new();
    Effect::new(move || {
        router::route();
        request_animation_frame(move || _ = reveal_current(tree));
    });
    // A settings page contacts no cluster.
    let served: Served = Memo::new(|_| {
        let is_scoped = router::route().is_scoped();
        let answer = |cluster: &String| {
            if is_scoped { Some(discovery::resources(cluster).get()) } else { discovery::known(cluster) }
        };
        scope::current().clusters.iter().filter_map(|cluster| answer(cluster)?.ready()).collect()
    });
    view! {
        <nav class="navigation" aria-label=t!("Main", "主导航")>
            <a class="skip-link" href="#content">{t!("Skip to the content", "跳到主要内容")}</a>
            <div class="brand">
                <a href=|| scope::current().href(&Route::Home)>{icon(Icon::BRIDGE)}"Kubridge"</a>
                <span class="hint">{format!("v{}", console::info().version)}</span>
            </div>
            <div class="navigation-tree" node_ref=tree>
                <ul class="navigation-pages">{entry(Route::Home, t!("Overview", "概览"))}{pages(Placement::Top)}</ul>
                {NavigationGroup::ALL.iter().map(|group| branch(*group, served)).collect_view()}
                {settings()}
            </div>
        </nav>
    }
}

fn branch(group: NavigationGroup, served: Served) -> AnyView {
    if group == NavigationGroup::Custom {
        return custom_resources(served);
    }
    let shown = Memo::new(move |_| entries(group, served));
    let within = Memo::new(move |_| {
        shown
            .get()
            .into_iter()
            .chain(group.children().iter().flat_map(|child| entries(*child, served)))
            .collect::<Vec<_>>()
    });
    let present = Memo::new(move |_| !within.with(Vec::is_empty));
    let whole = move || {
        let children = group.children().iter().map(|child| branch(*child, served)).collect_view();
        let content = view! { {move || list(shown.get())}{children} };
        fold(group, Signal::derive(move || holds_current(&within.read()))).view(content.into_any())
    };
    (move || present.get().then(|| untrack(whole))).into_any()
}

fn fold(group: NavigationGroup, is_current: Signal<bool>) -> Fold {
    Fold {
        id: group.title().0.to_owned(),
        title: group.title().localize(),
        starts_open: group.starts_open(),
        is_current,
    }
}

/// A group's own entries, as far as the menu shows them and the clusters serve them.
fn entries(group: NavigationGroup, served: Served) -> Vec<Entry> {
    let menu = super::menu::current();
    let is_offered = |route: &Route| match route {
        Route::Page(page) => console::info().offers(*page),
        Route::List(resource) if group == NavigationGroup::Gateway => {
            served.read().iter().any(|all| all.iter().any(|one| one.resource == *resource))
        }
        _ => true,
    };
    let entries = menu::entries(group).into_iter().filter(|entry| menu.shows(entry) && is_offered(&entry.route));
    ADAPT_ENTRIES.get()(group, entries.map(|entry| (entry.route, entry.title.localize())).collect(), served)
}

fn custom_resources(served: Served) -> AnyView {
    let groups = Memo::new(move |_| match super::menu::current().shows_any(NavigationGroup::Custom) {
        true => menu::custom_resources(served.read().iter().flat_map(|all| all.iter())),
        false => Vec::new(),
    });
    let group = |(name, entries): (String, Vec<Entry>)| {
        let content = list(entries.clone());
        let is_current = Signal::derive(move || holds_current(&entries));
        Fold { id: name.clone(), title: name, starts_open: false, is_current }.view(content)
    };
    let present = Memo::new(move |_| !groups.with(Vec::is_empty));
    let whole = move || {
        let is_current = Signal::derive(move || groups.read().iter().any(|(_, entries)| holds_current(entries)));
        let content = move || groups.get().into_iter().map(|one| untrack(|| group(one))).collect_view();
        fold(NavigationGroup::Custom, is_current).view(content.into_any())
    };
    (move || present.get().then(|| untrack(whole))).into_any()
}

fn list(entries: Vec<Entry>) -> AnyView {
    view! { <ul>{entries.into_iter().map(|(route, words)| entry(route, words)).collect_view()}</ul> }.into_any()
}

/// An object's page counts as its list.
fn is_current(route: &Route) -> bool {
    let shown = router::route();
    shown.list().unwrap_or(shown) == *route
}

fn holds_current(entries: &[Entry]) -> bool {
    entries.iter().any(|(route, _)| is_current(route))
}

/// The entries that this user is offered at one place.
fn pages(placement: Placement) -> Vec<AnyView> {
    let offered = PageId::placed(placement).filter(|page| console::info().offers(*page));
    offered.map(|page| entry(Route::Page(page), page.title().localize())).collect()
}

fn settings() -> AnyView {
    let entries = pages(Placement::Settings);
    let is_current =
        Signal::derive(|| matches!(router::route(), Route::Page(page) if page.placement() == Placement::Settings));
    let fold =
        Fold {
            id: "settings".to_owned(), title: t!("System settings", "系统配置"), starts_open: false, is_current
        };
    (!entries.is_empty()).then(|| fold.view(view! { <ul>{entries}</ul> }.into_any())).into_any()
}

/// Scrolls the tree, and not the page, to an entry that lies beyond its edges.
fn reveal_current(tree: NodeRef<html::Div>) -> Option<()> {
    let tree = tree.try_get_untracked()??;
    let entry = tree.query_selector("[aria-current]").ok()??.get_bounding_client_rect();
    let room = tree.get_bounding_client_rect();
    if entry.top() < room.top() || entry.bottom() > room.bottom() {
        tree.scroll_by_with_x_and_y(0.0, entry.top() - room.top() - room.height() / 2.0);
    }
    Some(())
}

fn entry(route: Route, words: String) -> AnyView {
    let (own, count) = (route.clone(), if let Route::Page(page) = route { Some(COUNT.get()(page)) } else { None });
    let current = move || is_current(&own).then_some("page");
    view! { <li><a href=move || scope::current().href(&route) aria-current=current><span>{words}</span>{count}</a></li> }.into_any()
}
