//! Whether what is shown is current. A lost stream makes everything stale, whatever the server last said.

use kubridge_model::list::Freshness;
use leptos::prelude::*;

use super::notice::original_message;
use super::{Notice, Tone, local_time};
use crate::runtime::language::Localize;
use crate::runtime::live;

/// The least fresh of several sources. With none, it is still syncing.
#[component]
pub fn FreshnessBadge(#[prop(into)] sources: Signal<Vec<Freshness>>) -> impl IntoView {
    let shown = Memo::new(move |_| describe(&sources.get(), live::stale_since().as_deref()));
    // A plain dot, so that it is never taken for the health of an object.
    view! { <span class="freshness" data-state=move || shown.read().0 role="status" aria-label=t!("Cache status", "缓存状态")>{move || shown.get().1}</span> }
}

fn describe(sources: &[Freshness], lost: Option<&str>) -> (&'static str, String) {
    let (mut stale, mut syncing, mut failed) = (lost, sources.is_empty().then_some(0), 0);
    for source in sources {
        match source {
            Freshness::Live => {}
            Freshness::Syncing(rows) => *syncing.get_or_insert(0) += rows,
            Freshness::Stale { since, .. } => stale = Some(stale.unwrap_or(since).min(since)),
            Freshness::Failed(_) => failed += 1,
        }
    }
    match (stale.map(local_time), syncing) {
        (Some(since), _) => ("stale", t!("Stale since {since}", "自 {since} 起未更新")),
        (_, Some(0)) => ("syncing", t!("Syncing…", "同步中…")),
        (_, Some(rows)) => ("syncing", t!("Syncing: {rows} so far", "同步中：已读取 {rows} 条")),
        _ if failed == sources.len() => ("stale", t!("Unavailable", "不可用")),
        _ if failed > 0 => ("stale", t!("Incomplete", "不完整")),
        _ => ("live", t!("Live", "实时")),
    }
}

/// Why a source is stale or missing; nothing while it is live or syncing.
#[component]
pub fn StaleNotice(freshness: Freshness) -> impl IntoView {
    let (lead, error) = match freshness {
        Freshness::Live | Freshness::Syncing(_) => return None,
        Freshness::Failed(error) => (String::new(), error),
        Freshness::Stale { since, error } => {
            let since = local_time(&since);
            (t!("This is how things stood at {since}. ", "以下是 {since} 时的状态。"), error)
        }
    };
    Some(view! { <Notice tone=Tone::Warning>{lead}{error.message.localize()}{original_message(&error)}</Notice> })
}
