//! Saying what a panel cannot know, or knows only from a while ago.

use kubridge_model::features::rollouts::snapshot::MissingData;
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::live;
use crate::widgets::{FreshnessBadge, Notice, StaleNotice};

/// Nothing while all is live, which the page says already. `gaps` is `None` while there is no answer.
pub fn missing_data_badge(gaps: Memo<Option<Vec<MissingData>>>) -> AnyView {
    let sources = Memo::new(move |_| {
        gaps.get().into_iter().flatten().map(|gap| gap.freshness).chain([Freshness::Live]).collect::<Vec<_>>()
    });
    let amiss = Memo::new(move |_| sources.with(Vec::len) > 1 || live::stale_since().is_some());
    (move || amiss.get().then(|| view! { <FreshnessBadge sources=sources /> })).into_any()
}

pub fn missing_data_notices(gaps: Memo<Option<Vec<MissingData>>>) -> AnyView {
    let notices = move || {
        let gaps = gaps.get().unwrap_or_default();
        // One outage breaks every source, and is told once.
        let stale = gaps.iter().map(|gap| &gap.freshness).find(|found| matches!(found, Freshness::Stale { .. }));
        let stale = stale.cloned().map(|freshness| view! { <StaleNotice freshness=freshness /> }.into_any());
        let missing = gaps.iter().filter_map(|gap| {
            let words = match &gap.freshness {
                Freshness::Failed(error) => format!("{} {}", error.message.localize(), gap.consequence.localize()),
                Freshness::Syncing(_) => {
                    t!("Still reading from the cluster.", "仍在从集群读取。") + " " + &gap.consequence.localize()
                }
                _ => return None,
            };
            Some(view! { <Notice>{words}</Notice> }.into_any())
        });
        stale.into_iter().chain(missing).collect::<Vec<_>>()
    };
    notices.into_any()
}
