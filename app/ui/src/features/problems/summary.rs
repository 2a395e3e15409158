//! The worst few problems, at the head of an overview.

use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::Route;
use kubridge_model::features::problems::ProblemsQuery;
use leptos::prelude::*;

use super::item::problem_list;
use super::unchecked::nothing_found;
use crate::runtime::live;
use crate::runtime::scope::Scope;
use crate::widgets::{Icon, gaps, icon};

const SHOWN: usize = 5;

/// A failure to read anything is the overview's, so it is not told again here.
pub fn summary(scope: Scope) -> AnyView {
    let query = ProblemsQuery {
        clusters: scope.clusters.clone(),
        namespaces: scope.namespaces.clone(),
        size: SHOWN,
        ..Default::default()
    };
    let feed = live::follow(move || Some(query.clone()));
    let unchecked = Memo::new(move |_| feed.get().ready().map(|all| all.unchecked.clone()).unwrap_or_default());
    let totals = Memo::new(move |_| feed.get().ready().map(|all| (all.problems.total, all.hints.total)));
    let href = scope.href(&Route::Page(PageId::Problems));
    let head = move || {
        let (shape, words) = match totals.get() {
            None => (Icon::PROGRESS, t!("Still checking…", "仍在检查…")),
            Some((0, _)) => nothing_found(&unchecked.read()),
            Some((1, _)) => (Icon::WARNING, t!("1 problem", "1 个问题")),
            Some((count, _)) => (Icon::WARNING, t!("{count} problems", "{count} 个问题")),
        };
        let more = totals.get().and_then(|totals| match totals {
            (0, 0) => None,
            (..=SHOWN, 0) => Some(t!("Open the list", "打开列表")),
            (..=SHOWN, 1) => Some(t!("And 1 hint", "另有 1 条提示")),
            (..=SHOWN, hints) => Some(t!("And {hints} hints", "另有 {hints} 条提示")),
            (count, _) => Some(t!("See all {count}", "查看全部 {count} 个")),
        });
        view! { <h2 class:all-clear=shape == Icon::CHECK>{icon(shape)}{words}</h2>{more.map(|words| view! { <a href=href.clone()>{words}</a> })} }
    };
    let items = Signal::derive(move || feed.get().ready().map(|all| all.problems.items.clone()).unwrap_or_default());
    view! {
        <section class="stack" aria-label=t!("Problems", "问题") hidden=move || feed.read().error().is_some()>
            <div class="problems-heading">{head}</div>
            {problem_list(t!("Problems", "问题"), items, None)}
            {gaps(unchecked)}
        </section>
    }
    .into_any()
}
