//! Language, and light or dark. The boot script sets the first theme, before anything is painted.

use kubridge_model::base::text::Language;
use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::{language, preferences, router};

#[component]
pub fn Switches() -> impl IntoView {
    let (other, name) = match language::current() {
        Language::English => (Language::Chinese, "中文"),
        Language::Chinese => (Language::English, "English"),
    };
    let root = || document().document_element();
    let dark = RwSignal::new(root().and_then(|root| root.get_attribute("data-theme")).as_deref() == Some("dark"));
    let toggle = move |_| {
        dark.update(|dark| *dark = !*dark);
        let theme = if dark.get_untracked() { "dark" } else { "light" };
        root().map(|root| root.set_attribute("data-theme", theme));
        preferences::set("theme", theme);
        router::update_query(|query| query.with("theme", ""));
    };
    view! {
        <button type="button" class="button quiet small" lang=other.tag() on:click=move |_| language::switch_to(other)>{name}</button>
        <button type="button" class="icon-button" aria-label=t!("Dark theme", "深色主题") aria-pressed=move || dark.get().to_string() on:click=toggle>
            {move || icon(if dark.get() { Icon::SUN } else { Icon::MOON })}
        </button>
    }
}
