//! From the inventory to the form of a claim template, with the chosen class filled in.

use std::sync::Arc;

use kubridge_model::features::devices::forms::requesting;
use kubridge_model::features::devices::report::Inventory;
use kubridge_model::form::Draft;
use kubridge_model::kube::dra::TEMPLATES;
use leptos::prelude::*;

use crate::form;
use crate::runtime::router;
use crate::widgets::{Icon, icon};

const CLASS: &str = "class";

/// Of the chosen class, or else of the first with a free device. An extended resource needs no claim.
pub fn button(cluster: StoredValue<String>, inventory: Memo<Arc<Inventory>>) -> AnyView {
    let class = Memo::new(move |_| {
        let (inventory, query) = (inventory.get(), router::query());
        let classes = inventory.classes.iter().filter(|one| !one.class.contains('/'));
        let wanted = classes.filter(|one| query.get(CLASS).is_none_or(|chosen| chosen == one.class));
        wanted.min_by_key(|one| one.free.unwrap_or_default() == 0).map(|one| one.class.clone())
    });
    let ask = move |_| {
        form::ask_to_create(&cluster.get_value(), TEMPLATES, class.get_untracked().map(|class| (CLASS, class)))
    };
    let is_offered = Memo::new(move |_| class.read().is_some());
    let button = move || {
        is_offered.get().then(|| view! { <button type="button" class="button" on:click=ask>{icon(Icon::PLUS)}{t!("Request a device", "申请设备")}</button> })
    };
    button.into_any()
}

pub fn prefill(draft: Draft) -> Draft {
    match untrack(router::query).get(CLASS) {
        Some(class) => requesting(draft, class),
        None => draft,
    }
}
