//! The frame around every page.

mod breadcrumbs;
mod connection_status;
mod folds;
pub mod jump;
pub mod menu;
mod navigation;
mod no_clusters;
mod picker;

use kubridge_model::base::route::Route;
use leptos::prelude::*;

use self::breadcrumbs::Breadcrumbs;
use self::connection_status::{ConnectionBanner, ConnectionIndicator};
use self::navigation::Navigation;
pub use self::navigation::{ADAPT_ENTRIES, COUNT, Entry, Served};
use self::picker::{ClusterPicker, NamespacePicker};
use crate::runtime::{console, embed, live, permissions, router, scope};
use crate::widgets::dialog::OpenedDialog;
use crate::widgets::toast::Toasts;
use crate::widgets::{Icon, Switches, cluster_marks, icon};
use crate::{identity, operations};

#[component]
pub fn Shell(
    page: fn(Route) -> AnyView,
    /// Whether a page opens in a window of its own, without the navigation.
    stands_alone: fn(&Route) -> bool,
) -> impl IntoView {
    router::start();
    console::follow_clusters();
    live::start();
    permissions::start();
    scope::start();
    breadcrumbs::title_the_tab();
    let alone = Memo::new(move |_| stands_alone(&router::route()));
    let embedded = Memo::new(|_| embed::is_embedded());
    let menu_open = RwSignal::new(false);
    Effect::watch(router::route, move |_, _, _| menu_open.set(false), false);
    // Keyed, so that no element of one page is reused for the next.
    let page = view! { <For each=|| [router::route()] key=|route| route.path() children=move |route| untrack(|| no_clusters::page_or_redirect(route, page)) /> };
    view! {
        <div class="shell" class:alone=move || alone.get() class:embedded=move || embedded.get() class:menu-open=move || menu_open.get()>
            {move || (!alone.get()).then(|| view! { {(!embedded.get()).then(Navigation)}<TopBar menu_open=menu_open embedded=embedded.get() /> })}
            <main id="content" tabindex="-1">
                {cluster_marks(scope::page_clusters())}
                <ConnectionBanner />
                {move || (!alone.get() && !embedded.get()).then(|| view! { <Breadcrumbs /> })}
                {page}
            </main>
        </div>
        <OpenedDialog />
        {identity::sign_in_again()}
        <Toasts />
    }
}

/// Inside a portal it has no menus, and keeps the marks that tell where a change would go.
#[component]
fn TopBar(menu_open: RwSignal<bool>, embedded: bool) -> impl IntoView {
    let has_clusters = Memo::new(|_| !console::clusters().is_empty());
    let read_only = || view! { <span class="badge warning">{t!("Read-only", "只读")}</span> };
    view! {
        <header class="top-bar">
            <button
                type="button"
                class="icon-button menu-button"
                hidden=embedded
                aria-label=t!("Menu", "菜单")
                aria-expanded=move || menu_open.get().to_string()
                on:click=move |_| menu_open.update(|open| *open = !*open)
            >
                {icon(Icon::MENU)}
            </button>
            {embedded.then(Breadcrumbs)}
            {move || (!embedded && has_clusters.get()).then(|| view! { <ClusterPicker /><NamespacePicker /> })}
            {cluster_marks(scope::page_clusters())}
            <span class="spacer"></span>
            {operations::indicator()}
            {console::info().read_only.then(read_only)}
            {(!embedded).then(jump::JumpButton)}
            <ConnectionIndicator />
            {(!embedded).then(Switches)}
            {identity::user_menu()}
        </header>
    }
}
