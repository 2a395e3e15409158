//! Where the user is: above the page, and in the tab's title.

use kubridge_model::base::pages::Placement;
use kubridge_model::base::route::{ObjectPage, Route};
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::scope::Scope;
use crate::runtime::{console, discovery, router, scope};

#[component]
pub fn Breadcrumbs() -> impl IntoView {
    let crumb = |(words, href): (String, Option<String>)| view! { <li><a href=href>{words}</a></li> };
    view! {
        <nav class="breadcrumbs" aria-label=t!("Breadcrumbs", "面包屑导航")>
            <ol>{move || trail().into_iter().map(crumb).collect_view()}</ol>
        </nav>
    }
}

pub fn title_the_tab() {
    Effect::new(|| {
        let words = trail().into_iter().rev().map(|(words, _)| words).chain(["Kubridge".to_owned()]);
        document().set_title(&words.collect::<Vec<_>>().join(" · "));
    });
}

/// Each step's words and link. The last step is this page, and has none.
fn trail() -> Vec<(String, Option<String>)> {
    let (route, scope) = (router::route(), scope::current());
    if let Route::Page(page) = route
        && !page.is_scoped()
    {
        let parent = (page.placement() == Placement::Settings).then(|| (t!("System settings", "系统配置"), None));
        return parent.into_iter().chain([(page.title().localize(), None)]).collect();
    }
    let clusters = route.subject().map_or_else(|| scope.clusters.clone(), |object| vec![object.cluster.clone()]);
    let home = Scope { clusters, ..scope.clone() };
    let names: Vec<_> = home.clusters.iter().map(|id| console::cluster_name(id)).collect();
    let mut trail = vec![(names.join(", "), Some(home.href(&Route::Home)))];
    if let Some(list) = route.list() {
        let title = if let Route::Page(page) = list {
            Some(page.title().localize())
        } else {
            route.resource().map(discovery::title)
        };
        trail.push((title.unwrap_or_default(), Some(scope.href(&list))));
        if let Some(object) = route.subject() {
            let within = |namespace: &String| Scope { namespaces: vec![namespace.clone()], ..home.clone() }.href(&list);
            trail.extend(object.namespace.iter().map(|namespace| (namespace.clone(), Some(within(namespace)))));
            trail.push((object.name.clone(), Some(router::detail_href(object))));
        }
    }
    let last = match route {
        Route::Page(page) => Some(page.title().localize()),
        Route::Create(_) => Some(t!("Create", "创建")),
        Route::Object(_, ObjectPage::Edit) => Some(t!("Edit", "编辑")),
        Route::Object(_, ObjectPage::Logs) => Some(t!("Logs", "日志")),
        Route::Object(_, ObjectPage::Terminal) => Some(t!("Terminal", "终端")),
        Route::Object(_, ObjectPage::Files) => Some(t!("Files", "文件")),
        _ => trail.pop().map(|(words, _)| words),
    };
    trail.extend(last.map(|words| (words, None)));
    trail
}
