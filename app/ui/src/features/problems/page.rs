//! `/problems`: the problems of the chosen clusters and namespaces, and then their hints.

use kubridge_model::features::problems::{PAGE_SIZE, ProblemPage, Problems, ProblemsQuery};
use leptos::prelude::*;

use super::item::problem_list;
use super::unchecked::nothing_found;
use crate::list;
use crate::runtime::{live, router, scope};
use crate::widgets::{EmptyState, Icon, Loading, SearchBox, caveats, pager_if_long};

pub fn page() -> AnyView {
    let [search, page, hint_page] = ["q", "page", "hints"].map(router::parameter);
    let number = |page: Memo<String>| router::page_number(&page.get());
    let feed = live::follow(move || {
        let scope::Scope { clusters, namespaces } = scope::current();
        Some(ProblemsQuery {
            clusters,
            namespaces,
            search: search.get(),
            size: PAGE_SIZE,
            page: number(page),
            hint_page: number(hint_page),
        })
    });
    let part = move |pick: fn(&Problems) -> &ProblemPage| {
        Memo::new(move |_| feed.get().ready().map(|all| pick(&all).clone()).unwrap_or_default())
    };
    let (problems, hints) = (part(|all| &all.problems), part(|all| &all.hints));
    let (unchecked, badge, notices) = caveats(feed, |all| &all.unchecked);
    let waiting = Memo::new(move |_| feed.with(|feed| feed.ready().is_none().then(|| feed.error())));
    let empty = Memo::new(move |_| {
        let nothing = if search.read().is_empty() || unchecked.read().is_syncing {
            nothing_found(&unchecked.read())
        } else {
            (Icon::SEARCH, t!("Nothing matches", "没有匹配的结果"))
        };
        (problems.read().total == 0).then_some(nothing)
    });
    let has_hints = Memo::new(move |_| hints.read().total > 0);
    let content = move || {
        match waiting.get() {
        Some(None) => view! { <Loading /> }.into_any(),
        Some(Some(error)) => list::error_screen(error),
        None => view! {
            {move || empty.get().map(|(shape, title)| view! { <div class="card"><EmptyState shape=shape title=title /></div> })}
            {paged(t!("Problems", "问题"), problems, "page")}
            {move || has_hints.get().then(|| view! {
                <div class="problems-heading"><h2>{t!("Hints", "提示")}</h2><p class="muted">{t!("These look odd, and may be deliberate.", "这些情况看起来可疑，但也可能是有意为之。")}</p></div>
            })}
            {paged(t!("Hints", "提示"), hints, "hints")}
        }
        .into_any(),
    }
    };
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{t!("Problems", "问题")}</h1>
                {badge}
                <span class="spacer"></span>
                <SearchBox key="q" shape=Icon::SEARCH label=t!("Search the problems", "搜索问题") />
            </header>
            {notices}
            {content}
        </div>
    }
    .into_any()
}

fn paged(label: String, found: Memo<ProblemPage>, key: &'static str) -> AnyView {
    let (page, total) = (Signal::derive(move || found.read().page), Signal::derive(move || found.read().total));
    let pager = pager_if_long(page, PAGE_SIZE, total, router::page_setter(key));
    (problem_list(label, Signal::derive(move || found.get().items), None), pager).into_any()
}
