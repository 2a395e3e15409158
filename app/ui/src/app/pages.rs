//! Which page a route shows.

use kubridge_model::base::route::{ObjectPage, Query, Route};
use leptos::prelude::*;

use crate::detail::DetailPage;
use crate::features::home::HomePage;
use crate::form::{CreatePage, EditPage};
use crate::list::ListPage;
use crate::list::catalog::CatalogPage;
use crate::runtime::router;
use crate::widgets::{EmptyState, Icon};

pub fn page(route: Route) -> AnyView {
    match route {
        Route::Home => view! { <HomePage /> }.into_any(),
        Route::List(resource) => view! { <ListPage resource=resource /> }.into_any(),
        other => crate::deferred::page(other),
    }
}

/// Only `deferred` calls this. Any other caller would put these pages into the first download.
pub fn deferred_page(route: Route) -> AnyView {
    match route {
        Route::Catalog => view! { <CatalogPage /> }.into_any(),
        Route::Object(object, ObjectPage::Detail) => view! { <DetailPage object=object /> }.into_any(),
        Route::Create(resource) => view! { <CreatePage resource=resource /> }.into_any(),
        Route::Object(object, ObjectPage::Edit) => view! { <EditPage object=object /> }.into_any(),
        Route::Object(object, page @ (ObjectPage::Logs | ObjectPage::Terminal | ObjectPage::Files)) => {
            crate::features::containers::page(object, page)
        }
        Route::Devices => crate::features::devices::page(),
        Route::Gates => crate::features::workloads::gates::page(),
        Route::Settings(page) => crate::features::admin::page(page),
        _ => view! { <NoSuchPage /> }.into_any(),
    }
}

/// Whether the page opens in a window of its own, without the navigation.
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
