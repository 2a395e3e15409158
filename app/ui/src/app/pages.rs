//! Which page a route shows.

use kubridge_model::base::route::{ObjectPage, Query, Route};
use leptos::prelude::*;

use super::panels::DETAIL_PARTS;
use super::previews::preview;
use crate::detail::DetailPage;
use crate::features::home::HomePage;
use crate::features::manifests::ImportPage;
use crate::features::workloads::gates;
use crate::features::{admin, containers, devices};
use crate::form::{CreatePage, EditPage};
use crate::list::{CatalogPage, ListPage};
use crate::runtime::router;
use crate::widgets::deferred::Deferred;
use crate::widgets::{EmptyState, Icon};

pub static DEFERRED_PAGES: Deferred<fn(Route) -> AnyView> = Deferred::empty();

/// Only the home page and lists are in the first download.
pub fn page(route: Route) -> AnyView {
    match route {
        Route::Home => view! { <HomePage /> }.into_any(),
        Route::List(resource) => view! { <ListPage resource=resource /> }.into_any(),
        other => DEFERRED_PAGES.view(move |draw| draw(other.clone())),
    }
}

/// Called through [`DEFERRED_PAGES`]. Any other caller would put these pages into the first download.
pub fn deferred_page(route: Route) -> AnyView {
    match route {
        Route::Home | Route::List(_) => page(route),
        Route::Catalog => view! { <CatalogPage /> }.into_any(),
        Route::Create(resource) => {
            let from_yaml = || view! { <ImportPage /> }.into_any();
            view! { <CreatePage resource=resource previews=preview from_yaml=from_yaml /> }.into_any()
        }
        Route::Object(object, ObjectPage::Detail) => {
            view! { <DetailPage object=object parts=DETAIL_PARTS /> }.into_any()
        }
        Route::Object(object, ObjectPage::Edit) => view! { <EditPage object=object previews=preview /> }.into_any(),
        Route::Object(object, ObjectPage::Logs) => containers::logs_page(object),
        Route::Object(object, ObjectPage::Terminal) => containers::terminal_page(object),
        Route::Object(object, ObjectPage::Files) => containers::files_page(object),
        Route::Devices => devices::page(),
        Route::Gates => gates::page(),
        Route::Settings(page) => admin::page(page),
        Route::NotFound => view! { <NoSuchPage /> }.into_any(),
    }
}

pub fn stands_alone(route: &Route) -> bool {
    matches!(route, Route::Object(_, ObjectPage::Logs | ObjectPage::Terminal | ObjectPage::Files))
}

#[component]
fn NoSuchPage() -> impl IntoView {
    view! {
        <EmptyState shape=Icon::SEARCH title=t!("No such page", "页面不存在")>
            <a href=router::href(&Route::Home, Query::default())>{t!("Go to the start page", "前往首页")}</a>
        </EmptyState>
    }
}
