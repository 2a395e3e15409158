//! Saying what could not be checked.

use kubridge_model::cache::unchecked::Unchecked;
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use super::{FreshnessBadge, Icon, StaleNotice, icon};
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;

/// What a live answer leaves unchecked, with the badge for its page's header and the notices that go above it.
pub fn caveats<T: PartialEq + Send + Sync + 'static>(
    feed: Memo<Feed<T>>,
    pick: fn(&T) -> &Unchecked,
) -> (Memo<Unchecked>, AnyView, AnyView) {
    let unchecked = Memo::new(move |_| feed.get().ready().map(|all| pick(&all).clone()).unwrap_or_default());
    let sources = Memo::new(move |_| match feed.get() {
        Feed::Loading => Vec::new(),
        Feed::Failed(error) => vec![Freshness::Failed(error)],
        Feed::Ready(_) => {
            let Unchecked { is_syncing, stale, .. } = unchecked.get();
            stale.into_iter().chain(is_syncing.then_some(Freshness::Syncing(0))).chain([Freshness::Live]).collect()
        }
    });
    let stale = move || unchecked.get().stale.map(|freshness| view! { <StaleNotice freshness=freshness /> });
    (unchecked, view! { <FreshnessBadge sources=sources /> }.into_any(), (stale, gaps(unchecked)).into_any())
}

pub fn gaps(unchecked: Memo<Unchecked>) -> AnyView {
    let gaps = Memo::new(move |_| unchecked.read().gaps.clone());
    let has_any = Memo::new(move |_| !gaps.read().is_empty());
    let fold = move || {
        has_any.get().then(|| {
            view! {
                <details class="unchecked">
                    <summary>{icon(Icon::CHEVRON_RIGHT)}{t!("Not everything could be checked", "有些内容无法检查")}</summary>
                    {move || gaps.get().iter().map(|gap| view! { <p>{gap.localize()}</p> }).collect_view()}
                </details>
            }
        })
    };
    fold.into_any()
}
