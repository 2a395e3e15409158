//! Which page a route shows.

use kubridge_model::base::pages::PageId;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query, Route};
use kubridge_model::form::Draft;
use kubridge_model::kube::dra::TEMPLATES;
use kubridge_model::kube::resources::{PODS, ROLE_BINDINGS};
use leptos::prelude::*;

use super::panels::DETAIL_PARTS;
use super::previews::preview;
use crate::detail::DetailPage;
use crate::features::home::HomePage;
use crate::features::manifests::ImportPage;
use crate::features::workloads::{gates, restart};
use crate::features::{access, admin, changes, containers, devices, helm, network, pipelines, problems};
use crate::form::{CreatePage, CreateParts, EditPage, Prefilled};
use crate::list::{CatalogPage, ListPage};
use crate::operations;
use crate::runtime::{console, router};
use crate::widgets::deferred::Deferred;
use crate::widgets::{EmptyState, Icon};

pub static DEFERRED_PAGES: Deferred<fn(Route) -> AnyView> = Deferred::empty();

const CREATE_PARTS: CreateParts = CreateParts {
    previews: preview,
    from_yaml: |resource| view! { <ImportPage resource /> }.into_any(),
    prefill: |draft, home| Box::pin(prefill(draft, home)),
};

async fn prefill(draft: Draft, home: ObjectRef) -> Prefilled {
    match home.resource.as_str() {
        PODS => Ok(gates::prefill(draft)),
        ROLE_BINDINGS => Ok((access::prefill(draft), None)),
        TEMPLATES => Ok((devices::prefill(draft), None)),
        _ => network::expose::prefill(draft, &home).await,
    }
}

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
        Route::Page(page) if !console::info().allows(page) => view! { <Forbidden /> }.into_any(),
        Route::Page(page) => page_by_id(page),
        Route::Create(resource) => view! { <CreatePage resource=resource parts=CREATE_PARTS /> }.into_any(),
        Route::Object(object, ObjectPage::Detail) => {
            view! { <DetailPage object=object parts=DETAIL_PARTS /> }.into_any()
        }
        Route::Object(object, ObjectPage::Edit) => view! { <EditPage object=object previews=preview /> }.into_any(),
        Route::Object(object, ObjectPage::Logs) => containers::logs_page(object),
        Route::Object(object, ObjectPage::Terminal) => containers::terminal_page(object),
        Route::Object(object, ObjectPage::Files) => containers::files_page(object),
        Route::Release(release) => helm::release_page(release),
        Route::NotFound => view! { <NoSuchPage /> }.into_any(),
    }
}

fn page_by_id(page: PageId) -> AnyView {
    match page {
        PageId::Problems => problems::page(),
        PageId::Changes => changes::page(),
        PageId::Helm => helm::page(),
        PageId::Operations => operations::page(restart::unasked_notices),
        PageId::Catalog => view! { <CatalogPage /> }.into_any(),
        PageId::Gates => gates::page(),
        PageId::Devices => devices::page(),
        PageId::Access => access::page(),
        PageId::Account => admin::account::page(),
        PageId::AccessKeys => pipelines::access_keys_page(),
        PageId::Forwards => network::forwards::page(),
        PageId::Users => admin::users::page(),
        PageId::Clusters => admin::clusters::page(),
        PageId::Menu => admin::menu::page(),
        PageId::Audit => admin::audit::page(),
    }
}

pub fn stands_alone(route: &Route) -> bool {
    matches!(route, Route::Object(_, ObjectPage::Logs | ObjectPage::Terminal | ObjectPage::Files))
}

#[component]
fn Forbidden() -> impl IntoView {
    view! {
        <EmptyState shape=Icon::LOCK title=t!("Forbidden", "没有权限")>
            <p>{t!("This page is for the console's administrators.", "此页面仅供控制台管理员使用。")}</p>
        </EmptyState>
    }
}

#[component]
fn NoSuchPage() -> impl IntoView {
    view! {
        <EmptyState shape=Icon::SEARCH title=t!("No such page", "页面不存在")>
            <a href=router::href(&Route::Home, Query::default())>{t!("Go to the start page", "前往首页")}</a>
        </EmptyState>
    }
}
