//! The page of operations: their list, or with `?id=` one of them.

use kubridge_model::base::pages::PageId;
use kubridge_model::operations::{ITEMS_A_PAGE, OPERATIONS_A_PAGE, Operation, OperationsQuery, RETENTION_DAYS};
use leptos::prelude::*;

use super::controls::controls;
use super::results;
use super::tracker::{Tracker, href};
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{console, live, router};
use crate::widgets::{Age, EmptyState, ErrorScreen, Icon, Loading, Pager, local_time};

/// `notices` stand above the list.
pub fn page(notices: fn() -> AnyView) -> AnyView {
    let id = router::parameter("id");
    (move || {
        Some(id.get()).filter(|id| !id.is_empty()).map_or_else(|| untrack(|| list(notices)), |id| untrack(|| one(id)))
    })
    .into_any()
}

fn page_in_url() -> impl Fn() -> usize + Copy {
    let page = router::parameter("page");
    move || router::page_number(&page.get())
}

fn list(notices: fn() -> AnyView) -> AnyView {
    let wanted = page_in_url();
    let feed = live::follow(move || Some(OperationsQuery::Page(wanted())));
    let found = move || feed.get().ready().unwrap_or_default();
    let state = move || match feed.get() {
        Feed::Loading => view! { <Loading /> }.into_any(),
        Feed::Failed(error) => view! { <ErrorScreen error=error /> }.into_any(),
        Feed::Ready(found) if found.total == 0 => {
            let words = t!(
                "Actions, imports, drains and node-by-node updates appear here.",
                "各类操作、导入、排空和逐节点更新都会显示在这里。"
            );
            view! { <EmptyState shape=Icon::PROGRESS title=t!("No operations yet", "暂无操作")><p>{words}</p></EmptyState> }.into_any()
        }
        Feed::Ready(_) => ().into_any(),
    };
    let shows_who = console::info().user.as_ref().is_some_and(|user| user.administrator);
    let heads = [
        Some(t!("Operation", "操作")),
        Some(t!("On", "对象")),
        Some(t!("Result", "结果")),
        shows_who.then(|| t!("Who", "操作者")),
        Some(t!("Age", "时间")),
    ];
    let (total, page) = (Signal::derive(move || found().total), Signal::derive(move || found().page));
    let row = move |first: Operation| {
        let id = first.id.clone();
        let now = Memo::new(move |_| found().operations.iter().find(|one| one.id == id).cloned());
        view! {
            <tr>
                <td><a href=href(&first.id)>{first.title.localize()}</a></td>
                <td class="wrap">{objects(&first)}" "<span class="badge">{first.object.cluster.clone()}</span></td>
                <td>{move || now.get().map(|now| view! { {results::state(&now)}<span class="hint">{now.tally().localize()}</span> })}</td>
                {shows_who.then(|| view! { <td class="wrap">{first.who.clone()}</td> })}
                <td><Age time=first.started.clone() /></td>
            </tr>
        }
    };
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Operations.title().localize()}</h1>
                <span class="spacer"></span>
                <span class="muted">{t!("Days kept: {RETENTION_DAYS}", "保留 {RETENTION_DAYS} 天")}</span>
            </header>
            {notices()}
            <div class="card operations">
                {state}
                <div class="table-scroll" hidden=move || total.get() == 0>
                    <table class="table" aria-label=PageId::Operations.title().localize()>
                        <thead><tr>{heads.into_iter().flatten().map(|words| view! { <th scope="col">{words}</th> }).collect_view()}</tr></thead>
                        <tbody><For each=move || found().operations.clone() key=|one| one.id.clone() children=row /></tbody>
                    </table>
                </div>
                <div class="list-footer" hidden=move || total.get() == 0>
                    <span class="spacer"></span>
                    <Pager page=page size=Signal::stored(OPERATIONS_A_PAGE) total=total on_turn=router::page_setter("page") />
                </div>
            </div>
        </div>
    }
    .into_any()
}

fn objects(operation: &Operation) -> String {
    match (operation.object.qualified_name(), operation.more_objects) {
        (name, 0) => name,
        (name, more) => t!("{name} and {more} more", "{name} 及另外 {more} 个"),
    }
}

fn one(id: String) -> AnyView {
    let tracker = Tracker::new(Some(id.clone()), ITEMS_A_PAGE);
    tracker.page.set(page_in_url()());
    let turn = router::page_setter("page");
    Effect::watch(move || tracker.page.get(), move |page, _, _| turn.run(*page), false);
    Effect::new(move |_| tracker.id.get().filter(|retry| *retry != id).map(|retry| router::go(&href(&retry))));
    let heading = tracker.part(|detail| {
        let Operation { title, object, who, started, .. } = &detail.operation;
        (
            title.localize(),
            objects(&detail.operation),
            router::detail_href(object),
            format!("{who} {}", local_time(started)),
        )
    });
    let heading = move || {
        let (title, objects, href, origin) =
            heading.get().unwrap_or_else(|| (t!("Operation", "操作"), String::new(), String::new(), String::new()));
        view! { <h1>{title}</h1>{(!objects.is_empty()).then(|| view! { <a href=href>{objects}</a> })}<span class="muted">{origin}</span> }
    };
    view! {
        <div class="page">
            <header class="page-header">{heading}</header>
            {controls(tracker)}
            <div class="card operation whole"><div class="card-body stack">{results::view(tracker, false)}</div></div>
            <p><a href=href("")>{t!("All operations", "全部操作")}</a></p>
        </div>
    }
    .into_any()
}
