//! Every node as a square. One path for each standing keeps 5,000 nodes to a handful of elements.

use std::fmt::Write;

use kubridge_model::features::rollouts::coverage::grid::{Coverage, NodeState, PAGE_SIZE};
use leptos::prelude::*;
use leptos::{ev, svg};

use super::state::{part, turn_to};
use crate::runtime::live::Feed;

/// About five times as wide as high, and with few nodes no larger than a fingertip.
fn columns(nodes: usize) -> usize {
    (nodes * 5).isqrt().max(2 * PAGE_SIZE)
}

/// A click turns to the node's page and sets `pointed` to its place in the map. The filters, the search and the
/// pager do the same from the keyboard.
pub fn map(feed: Memo<Feed<Coverage>>, pointed: RwSignal<Option<usize>>) -> AnyView {
    let (shown, element) = (part(feed, |all| (all.map.clone(), all.page)), NodeRef::<svg::Svg>::new());
    let nodes = move || shown.with(|shown| shown.as_ref().map_or(0, |(letters, _)| letters.len()));
    let paths = move || {
        let (letters, page) = shown.get().unwrap_or_default();
        let columns = columns(letters.len());
        let path = |shade: &'static str, wanted: &dyn Fn(usize, u8) -> bool| {
            let mut squares = String::new();
            for (index, _) in letters.bytes().enumerate().filter(|(index, letter)| wanted(*index, *letter)) {
                let _ = write!(squares, "M{} {}h8v8h-8z", index % columns * 10 + 1, index / columns * 10 + 1);
            }
            view! { <path data-shade=shade d=squares /> }
        };
        let node_states =
            NodeState::ALL.map(|node_state| path(node_state.id(), &|_, letter| letter == node_state.letter()));
        node_states.into_iter().chain([path("page", &|index, _| index / PAGE_SIZE == page)]).collect::<Vec<_>>()
    };
    let point = move |event: ev::MouseEvent| {
        let Some(frame) = element.get_untracked().map(|element| element.get_bounding_client_rect()) else { return };
        let (nodes, columns) = (untrack(nodes), columns(untrack(nodes)));
        let step = |offset: f64| (offset * columns as f64 / frame.width()) as usize;
        let index = step(f64::from(event.client_y()) - frame.top()) * columns
            + step(f64::from(event.client_x()) - frame.left());
        if index < nodes {
            pointed.set(Some(index));
            turn_to(index / PAGE_SIZE);
        }
    };
    let frame = move || format!("0 0 {} {}", columns(nodes()) * 10, nodes().div_ceil(columns(nodes())).max(1) * 10);
    let label = t!("Map of the nodes, by name", "按名称排列的节点分布图");
    view! { <svg class="node-map" role="img" aria-label=label viewBox=frame node_ref=element on:click=point>{paths}</svg> }.into_any()
}
