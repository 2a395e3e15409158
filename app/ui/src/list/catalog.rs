//! Every resource that a cluster can list, by API group.

use kubridge_model::base::resource;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::base::route::Route;
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::runtime::{discovery, router, scope};
use crate::widgets::{Card, EmptyState, ErrorScreen, Icon, Loading, SearchBox};

#[component]
pub fn CatalogPage() -> impl IntoView {
    let search = router::parameter("q");
    let content = move || {
        let clusters = scope::current().clusters;
        let answers: Vec<_> = clusters.iter().map(|cluster| discovery::fresh_resources(cluster)).collect();
        move || {
            let mut all = Vec::new();
            for answer in &answers {
                match answer.get() {
                    Feed::Loading => return view! { <Loading /> }.into_any(),
                    Feed::Failed(error) => return view! { <ErrorScreen error=error /> }.into_any(),
                    Feed::Ready(served) => all.extend(served.iter().cloned()),
                }
            }
            groups(all, &search.get().to_ascii_lowercase())
        }
    };
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{t!("All resources", "全部资源")}</h1>
                <span class="spacer"></span>
                <SearchBox key="q" shape=Icon::SEARCH label=t!("Search kinds and groups", "搜索类型或分组") />
            </header>
            {content}
        </div>
    }
}

fn groups(all: Vec<ApiResource>, search: &str) -> AnyView {
    let group = |served: &ApiResource| resource::split(&served.resource).1.to_owned();
    let mut shown = Vec::<ApiResource>::new();
    for served in all.into_iter().filter(|served| served.supports("list")) {
        let words = format!("{} {}", served.kind, served.resource).to_ascii_lowercase();
        let place = shown.binary_search_by_key(&(group(&served), &served.kind), |other| (group(other), &other.kind));
        if let (Err(place), true) = (place, search.split_whitespace().all(|word| words.contains(word))) {
            shown.insert(place, served);
        }
    }
    if shown.is_empty() {
        return view! { <EmptyState shape=Icon::SEARCH title=t!("Nothing matches", "没有匹配的结果") /> }.into_any();
    }
    let scope = scope::current();
    let cards = shown.chunk_by(|a, b| group(a) == group(b)).map(|members| {
        let links = members.iter().map(|served| {
            let href = scope.href(&Route::List(served.resource.clone()));
            view! { <li><a href=href>{served.kind.clone()}</a><span class="hint">{served.version.clone()}</span></li> }
        });
        let (links, name) = (links.collect_view(), Some(group(&members[0])).filter(|name| !name.is_empty()));
        view! { <Card title=name.unwrap_or_else(|| t!("Core", "核心"))><ul>{links}</ul></Card> }
    });
    view! { <div class="catalog">{cards.collect_view()}</div> }.into_any()
}
