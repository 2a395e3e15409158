//! The card of a DaemonSet's nodes: filters, a map of all, and one page of them by name.

use kubridge_model::features::rollouts::WorkloadRef;
use kubridge_model::features::rollouts::coverage::grid::{CoverageQuery, NodeState, PAGE_SIZE};
use kubridge_model::kube::views::RollingWorkload;
use leptos::prelude::*;

use super::canary::NodePicker;
use super::reasons::reason_list;
use super::state::{ONLY, PAGE, SEARCH, part};
use super::{map, tiles};
use crate::detail::Subject;
use crate::features::rollouts::missing_data::{missing_data_badge, missing_data_notices};
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{live, router};
use crate::widgets::{Card, ErrorNotice, Icon, Loading, icon};

fn narrow(key: &str, value: &str) {
    router::update_query(|query| query.with(key, value).with(PAGE, ""));
}

#[component]
pub fn CoveragePanel(subject: Subject) -> impl IntoView {
    let Subject { target, object } = subject;
    let daemon_set = WorkloadRef::of(&target.object, RollingWorkload::of(&object.get_untracked()));
    let [only, search, page] = [ONLY, SEARCH, PAGE].map(router::parameter);
    let feed = live::follow(move || {
        Some(CoverageQuery {
            daemon_set: daemon_set.clone(),
            only: NodeState::ALL.into_iter().find(|node_state| node_state.id() == only.get()),
            search: search.get(),
            page: router::page_number(&page.get()),
        })
    });
    let (gaps, counts) = (part(feed, |all| all.gaps.clone()), part(feed, |all| all.counts));
    let many = Memo::new(move |_| counts.get().is_some_and(|counts| counts.iter().sum::<usize>() > PAGE_SIZE));
    let reasons = part(feed, |all| all.reasons.clone());
    let state = move || match feed.get() {
        Feed::Loading => Some(view! { <Loading /> }.into_any()),
        Feed::Failed(error) => Some(view! { <ErrorNotice error=error /> }.into_any()),
        Feed::Ready(_) => None,
    };
    let (picker, pointed) = (NodePicker::new(target.clone(), feed), RwSignal::new(None));
    // A place in the map means another node once the map is narrowed.
    Effect::watch(move || (only.get(), search.get()), move |_, _, _| pointed.set(None), false);
    let filters: Vec<_> = NodeState::ALL.into_iter().map(|node_state| filter(node_state, counts, only)).collect();
    let toolbar = view! {
        <div class="row coverage-filters" hidden=move || counts.with(Option::is_none)>
            {filters}
            <span class="spacer"></span>
            <label class="search" hidden=move || !many.get() && search.with(String::is_empty)>
                {icon(Icon::SEARCH)}
                <input type="search" aria-label=t!("Find nodes", "查找节点") placeholder=t!("Find nodes", "查找节点")
                    value=search.get_untracked() on:input=move |event| narrow(SEARCH, &event_target_value(&event)) />
            </label>
        </div>
    };
    let parts = vec![
        state.into_any(),
        missing_data_notices(gaps),
        toolbar.into_any(),
        (move || many.get().then(|| untrack(|| map::map(feed, pointed)))).into_any(),
        (move || reasons.get().filter(|_| many.get()).map(|reasons| reason_list(&reasons))).into_any(),
        picker.view(),
        tiles::tiles(feed, target.object, picker, pointed),
    ];
    view! {
        <Card title=t!("Node coverage", "节点覆盖") header_end=missing_data_badge(gaps)>
            <div class="card-body stack">{parts}</div>
        </Card>
    }
}

fn filter(node_state: NodeState, counts: Memo<Option<[usize; 6]>>, only: Memo<String>) -> AnyView {
    let count = move || counts.get().unwrap_or_default()[node_state as usize];
    let pressed = move || only.get() == node_state.id();
    view! {
        <button
            type="button"
            class="button small swatch"
            data-shade=node_state.id()
            hidden=move || node_state == NodeState::Unknown && count() == 0 && !pressed()
            aria-pressed=move || pressed().to_string()
            on:click=move |_| narrow(ONLY, if untrack(pressed) { "" } else { node_state.id() })
        >
            {node_state.label().localize()}" "<strong>{count}</strong>
        </button>
    }
    .into_any()
}
