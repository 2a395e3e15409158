//! What stands in the place of a cluster's page while the console has no cluster.

use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::{Query, Route};
use leptos::prelude::*;

use crate::runtime::{console, router};
use crate::widgets::{EmptyState, Icon};

/// An administrator is taken to where clusters are imported. Anyone else gets the page once there is one.
pub fn page_or_redirect(route: Route, page: fn(Route) -> AnyView) -> AnyView {
    if !route.is_scoped() || !console::info().clusters.is_empty() {
        return page(route);
    }
    if console::info().administrator() {
        Effect::new(|| router::replace(&router::href(&Route::Page(PageId::Clusters), Query::default())));
        return ().into_any();
    }
    let arrived = Memo::new(|_| !console::clusters().is_empty());
    let content = move || match arrived.get() {
        true => untrack(|| page(route.clone())),
        false => view! {
            <EmptyState shape=Icon::CLUSTER title=t!("No clusters yet", "还没有集群")>
                <p>{t!("Ask an administrator of this console to import one.", "请联系此控制台的管理员导入集群。")}</p>
            </EmptyState>
        }
        .into_any(),
    };
    content.into_any()
}
