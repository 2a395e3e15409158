//! What the panel's parts share: the feed, and the parameters of the URL.

use kubridge_model::base::text::Label;
use kubridge_model::features::rollouts::coverage::grid::Coverage;
use leptos::prelude::*;

use crate::detail::Tab;
use crate::runtime::live::Feed;
use crate::runtime::router;

pub const ONLY: &str = "node-state";
pub const SEARCH: &str = "node-q";
pub const PAGE: &str = "node-page";
pub const TAB: Tab =
    Tab { id: "coverage", title: Label("Node coverage", "节点覆盖"), parameters: &[ONLY, SEARCH, PAGE] };

/// One part of the coverage, so that only what has changed is drawn again.
pub fn part<T: PartialEq + Send + Sync + 'static>(
    feed: Memo<Feed<Coverage>>,
    pick: fn(&Coverage) -> T,
) -> Memo<Option<T>> {
    Memo::new(move |_| feed.with(Feed::ready).map(|coverage| pick(&coverage)))
}

/// `page` is counted from 0.
pub fn turn_to(page: usize) {
    router::update_query(|query| query.with(PAGE, &if page == 0 { String::new() } else { (page + 1).to_string() }));
}
