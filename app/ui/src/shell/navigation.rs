//! The navigation tree, drawn from the tables of kinds and pages, and the Menu items setting.

use kubridge_model::base::cluster::ClusterInfo;
use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::base::pages::{PageId, Placement};
use kubridge_model::base::resource;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::base::route::Route;
use kubridge_model::kinds;
use kubridge_model::shell::menu;
use leptos::html;
use leptos::prelude::*;

use crate::runtime::hook::Hook;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{console, discovery, router, scope};
use crate::widgets::{Icon, icon};

/// What stands after a page's title.
pub static COUNT: Hook<fn(PageId) -> AnyView> = Hook::empty();

#[component]
pub fn Navigation() -> impl IntoView {
    let tree = NodeRef::<html::Div>::new();
    Effect::new(move || {
        router::route();
        request_animation_frame(move || _ = reveal_current(tree));
    });
    view! {
        <nav class="navigation" aria-label=t!("Main", "主导航")>
            <a class="skip-link" href="#content">{t!("Skip to the content", "跳到主要内容")}</a>
            <a class="brand" href=|| scope::current().href(&Route::Home)>{icon(Icon::BRIDGE)}"Kubridge"</a>
            <div class="navigation-tree" node_ref=tree>
                <ul class="navigation-pages">{entry(Route::Home, t!("Overview", "概览"))}{pages(Placement::Top)}</ul>
                {NavigationGroup::ALL.iter().map(|group| branch(*group)).collect_view()}
                {settings()}
            </div>
            <p class="hint">{format!("v{}", console::info().version)}</p>
        </nav>
    }
}

fn branch(group: NavigationGroup) -> AnyView {
    let shown = Memo::new(move |_| {
        let menu = super::menu::current();
        let entries = menu::entries(group).into_iter().filter(|entry| menu.shows(entry));
        let entries =
            entries.filter(|entry| !matches!(entry.route, Route::Page(page) if !console::info().offers(page)));
        let entries: Vec<_> = entries.map(|entry| (entry.route, entry.title.localize())).collect();
        if group == NavigationGroup::Devices && !entries.is_empty() { with_served_devices(entries) } else { entries }
    });
    let present = Memo::new(move |_| {
        !shown.with(Vec::is_empty) || group.children().iter().any(|child| super::menu::current().shows_any(*child))
    });
    let in_group = move || router::route().resource().is_some_and(|one| kinds::kind(one).navigation == Some(group));
    let whole = move || {
        let entries = move || shown.get().into_iter().map(|(route, words)| entry(route, words)).collect_view();
        view! {
            <details open=move || group != NavigationGroup::Access || in_group()>
                <summary>{icon(Icon::CHEVRON_RIGHT)}{group.title().localize()}</summary>
                <ul>{entries}</ul>
                {group.children().iter().map(|child| branch(*child)).collect_view()}
            </details>
        }
    };
    (move || present.get().then(whole)).into_any()
}

/// Adds the kinds that only some clusters have, or leaves nothing once every cluster is known to lack the API.
/// A cluster that was never selected is not contacted to find out.
fn with_served_devices(mut entries: Vec<(Route, String)>) -> Vec<(Route, String)> {
    let of_devices = |one: &ApiResource| resource::split(&one.resource).1 == "resource.k8s.io";
    for cluster in scope::current().clusters {
        let Feed::Ready(all) = untrack(|| discovery::resources(&cluster)).get() else { continue };
        for one in all.iter().filter(|one| ["PodSchedulingReadiness", "PodSchedulingContext"].contains(&&*one.kind)) {
            let entry = (Route::List(one.resource.clone()), one.kind.clone());
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
    }
    let lacks = |cluster: &ClusterInfo| matches!(discovery::known(&cluster.id), Some(Feed::Ready(all)) if !all.iter().any(of_devices));
    if console::info().clusters.iter().all(lacks) { Vec::new() } else { entries }
}

/// The entries that this user is offered at one place.
fn pages(placement: Placement) -> Vec<AnyView> {
    let offered = PageId::placed(placement).filter(|page| console::info().offers(*page));
    offered.map(|page| entry(Route::Page(page), page.title().localize())).collect()
}

fn settings() -> AnyView {
    let entries = pages(Placement::Settings);
    let group = (!entries.is_empty()).then(|| {
        view! {
            <details open=|| matches!(router::route(), Route::Page(page) if page.placement() == Placement::Settings)>
                <summary>{icon(Icon::CHEVRON_RIGHT)}{t!("System settings", "系统配置")}</summary>
                <ul>{entries}</ul>
            </details>
        }
    });
    group.into_any()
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
    let current = move || {
        let shown = router::route();
        (shown.resource().map_or(shown.clone(), |one| Route::List(one.to_owned())) == own).then_some("page")
    };
    view! { <li><a href=move || scope::current().href(&route) aria-current=current>{words}{count}</a></li> }.into_any()
}
