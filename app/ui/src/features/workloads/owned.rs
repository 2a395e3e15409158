//! The pods that an object owns, as cards, with the selected one beside them.

use std::sync::Arc;

use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::kinds;
use kubridge_model::kube::pod::Readiness;
use kubridge_model::kube::resources::PODS;
use kubridge_model::list::row::{Cell, Row};
use kubridge_model::list::{ListQuery, Page};
use leptos::prelude::*;

use super::containers::containers_and_conditions;
use crate::actions::ActionButtons;
use crate::list::placeholder;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{live, router};
use crate::widgets::{Age, Card, ErrorNotice, Loading, Pager, StaleNotice, cell_view, log_link, status};

const PAGE_SIZE: usize = 20;

/// `within` gives the cluster and namespace; `owners` are uids, or `None` while they are not known yet.
#[component]
pub fn OwnedPods(within: ObjectRef, owners: Signal<Option<Vec<String>>>) -> impl IntoView {
    let all = ListQuery::of(PODS, &within.cluster, within.namespace.as_deref());
    let (asked_page, asked_pod) = (router::parameter("pods-page"), router::parameter("pod"));
    let feed = live::follow_list(Signal::derive(move || {
        let page = router::page_number(&asked_page.get());
        Some(ListQuery { owners: Some(owners.get()?), size: PAGE_SIZE, page, ..all.clone() })
    }));
    let page = Signal::derive(move || feed.get().ready().unwrap_or_default());
    let pods = Memo::new(move |_| page.get().rows.iter().map(|row| row.target(PODS)).collect::<Vec<_>>());
    // Without a choice, the pod shown stays the same while it lasts, though the order changes.
    let selected = Memo::new(move |last: Option<&Option<Target>>| {
        let pods = pods.get();
        let asked = pods.iter().find(|pod| pod.object.name == asked_pod.get());
        asked.or(last.and_then(Option::as_ref).filter(|last| pods.contains(last))).or(pods.first()).cloned()
    });
    let total = Signal::derive(move || page.get().total);
    let turn = router::page_setter("pods-page");
    let pager = view! { <Pager page=Signal::derive(move || page.get().page) size=Signal::stored(PAGE_SIZE) total=total on_turn=turn /> };
    view! {
        <Card title=t!("Pods", "容器组") header_end=view! { <div hidden=move || total.get() == 0>{pager}</div> }.into_any()>
            {placeholder::state(feed, t!("It has no pods.", "它没有容器组。"))}
            <div class="owned-pods" hidden=move || total.get() == 0>
                <ul class="pod-cards"><For each=move || pods.get() key=Target::clone children=move |pod| card(pod, page, selected) /></ul>
                <For each=move || selected.get() key=Target::clone children=|pod| view! { <SelectedPod pod=pod.object /> } />
            </div>
        </Card>
    }
}

fn card(pod: Target, page: Signal<Arc<Page>>, selected: Memo<Option<Target>>) -> AnyView {
    let own = StoredValue::new(pod.clone());
    let row = Memo::new(move |_| page.get().rows.iter().find(|row| row.uid == own.read_value().uid).cloned());
    let facts = move || row.get().map(|row| facts(&page.get_untracked(), &row, &own.read_value().object));
    let is_selected = move || selected.get().is_some_and(|selected| selected == *own.read_value());
    let choose = move |_| router::update_query(|query| query.with("pod", &own.read_value().object.name));
    view! {
        <li class="pod-card" class:selected=is_selected>
            <button type="button" class="pod-name" aria-pressed=move || is_selected().to_string() on:click=choose>{pod.object.name.clone()}</button>
            {log_link(&own.read_value().object)}
            <ActionButtons target=pod actions=kinds::kind(PODS).row_actions compact=true />
            {facts}
        </li>
    }
    .into_any()
}

fn facts(page: &Page, row: &Row, pod: &ObjectRef) -> AnyView {
    let cell = |column| cell_view(page.cell(row, column), pod);
    let is_told = |one: &Readiness| *page.cell(row, Readiness::COLUMN) == Cell::text(one.word());
    let readiness = Readiness::ALL.into_iter().find(is_told).unwrap_or(Readiness::NotReady).label().localize();
    let reason = match page.cell(row, "status") {
        Cell::Status(_, reason) => reason.to_string(),
        _ => String::new(),
    };
    view! {
        <div class="row">{status(row.health, readiness)}<span class="hint">{reason}" · "<Age time=row.created.clone() /></span></div>
        <dl class="pod-addresses">
            <dt>{t!("Pod IP", "容器组 IP")}</dt><dd>{cell("ip")}</dd>
            <dt>{t!("Node IP", "节点 IP")}</dt><dd>{cell("node-ip")}" "{cell("node")}</dd>
        </dl>
    }
    .into_any()
}

#[component]
fn SelectedPod(pod: ObjectRef) -> impl IntoView {
    let (feed, place) = (live::follow_object(pod.clone()), pod.clone());
    let content = move || match feed.get() {
        Feed::Loading => view! { <Loading /> }.into_any(),
        Feed::Failed(error) => view! { <ErrorNotice error=error /> }.into_any(),
        Feed::Ready(state) => {
            let containers = containers_and_conditions(&place, &state.object, false);
            view! { <StaleNotice freshness=state.freshness.clone() />{containers} }.into_any()
        }
    };
    view! {
        <section class="selected-pod stack" tabindex="0" aria-label=t!("Selected pod", "选中的容器组")>
            <h3><a href=router::detail_href(&pod)>{pod.name.clone()}</a></h3>
            {content}
        </section>
    }
}
