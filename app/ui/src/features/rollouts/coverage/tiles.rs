//! One page of nodes, each with its standing and the reason for it.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::coverage::grid::{Coverage, NodeState, NodeTile, PAGE_SIZE};
use kubridge_model::kube::health::Health;
use kubridge_model::kube::resources::{NODES, PODS};
use leptos::prelude::*;

use super::canary::NodePicker;
use super::state::{part, turn_to};
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::router;
use crate::widgets::{log_link, pager_if_long, status};

pub fn tiles(
    feed: Memo<Feed<Coverage>>,
    place: ObjectRef,
    picker: NodePicker,
    pointed: RwSignal<Option<usize>>,
) -> AnyView {
    let shown = part(feed, |all| (all.tiles.clone(), all.page * PAGE_SIZE));
    let list = move || {
        let (tiles, first) = shown.get()?;
        if tiles.is_empty() {
            return Some(view! { <p class="muted">{t!("No node to show.", "没有可显示的节点。")}</p> }.into_any());
        }
        let items =
            tiles.into_iter().zip(first..).map(|(one, index)| tile(one, &place, picker, pointed.get() == Some(index)));
        Some(
            view! { <ul class="node-tiles" aria-label=t!("Nodes", "节点")>{items.collect::<Vec<_>>()}</ul> }.into_any(),
        )
    };
    (list, pager(feed)).into_any()
}

fn tile(
    NodeTile { node, node_state, reason, pod, pick }: NodeTile,
    place: &ObjectRef,
    picker: NodePicker,
    pointed: bool,
) -> AnyView {
    let health = match node_state {
        NodeState::Current => Health::Healthy,
        NodeState::Pending => Health::Converging,
        NodeState::Failing => Health::Failing,
        NodeState::Old | NodeState::Excluded | NodeState::Unknown => Health::Neutral,
    };
    let href = router::detail_href(&ObjectRef { namespace: None, ..place.sibling(NODES, &node) });
    let pod = pod.map(|name| place.sibling(PODS, &name)).map(|pod| {
        view! { <div><a class="mono" href=router::detail_href(&pod)>{pod.name.clone()}</a>{log_link(&pod)}</div> }
    });
    view! {
        <li data-shade=node_state.id() class:pointed=pointed aria-label=node.clone()>
            <div class="node-name"><a href=href>{node.clone()}</a>{pick.map(|pick| picker.checkbox(pick))}</div>
            {status(health, node_state.label().localize())}
            <p class="hint">{reason.localize()}</p>
            {pod}
        </li>
    }
    .into_any()
}

fn pager(feed: Memo<Feed<Coverage>>) -> AnyView {
    let place = part(feed, |all| (all.page, all.map.len()));
    let page = Signal::derive(move || place.get().unwrap_or_default().0);
    let total = Signal::derive(move || place.get().unwrap_or_default().1);
    pager_if_long(page, PAGE_SIZE, total, Callback::new(turn_to))
}
