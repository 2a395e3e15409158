//! Saying what could not be checked, and whether that leaves room for an all-clear.

use kubridge_model::features::problems::Unchecked;
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::live;
use crate::widgets::{Icon, icon};

pub fn freshness(unchecked: &Unchecked) -> Vec<Freshness> {
    let syncing = unchecked.is_syncing.then_some(Freshness::Syncing(0));
    unchecked.stale.clone().into_iter().chain(syncing).chain([Freshness::Live]).collect()
}

/// In the place of an empty list.
pub fn nothing_found(unchecked: &Unchecked) -> (Icon, String) {
    match () {
        () if unchecked.is_syncing => (Icon::PROGRESS, t!("Still checking…", "仍在检查…")),
        () if unchecked.is_empty() && live::stale_since().is_none() => (Icon::CHECK, t!("No problems", "没有问题")),
        () => (Icon::DASH, t!("Nothing found in what could be checked", "在能够检查的范围内未发现异常")),
    }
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
