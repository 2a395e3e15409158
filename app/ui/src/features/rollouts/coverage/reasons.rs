//! Why nodes are excluded.

use kubridge_model::features::rollouts::coverage::forecast::ExclusionGroup;
use leptos::prelude::*;

use crate::runtime::language::Localize;

/// Why nodes are out, with the names of the first few.
pub fn reason_list(reasons: &[ExclusionGroup]) -> AnyView {
    let item = |ExclusionGroup { sentence, certain, count, examples }: &ExclusionGroup| {
        let (names, more) = (examples.join(", "), count - examples.len());
        let nodes = if more == 0 { names } else { t!("{names} and {more} more", "{names} 及另外 {more} 个") };
        let nodes = if *certain {
            t!("Excluded: {nodes}", "已排除：{nodes}")
        } else {
            t!("Not known: {nodes}", "未知：{nodes}")
        };
        view! { <li><span>{sentence.localize()}</span><span class="muted">{nodes}</span></li> }
    };
    let items: Vec<_> = reasons.iter().map(item).collect();
    view! { <ul class="exclusions" aria-label=t!("Why nodes are excluded", "节点被排除的原因")>{items}</ul> }.into_any()
}
