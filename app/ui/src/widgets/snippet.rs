//! Commands, manifests and secrets to copy.

use leptos::prelude::*;

use super::copy::copy;
use super::{Icon, Notice, Tone, icon};

/// Text to take elsewhere, with a button that copies it.
pub fn snippet(title: String, text: Signal<String>) -> AnyView {
    let copied = RwSignal::new(None);
    let press = move |_| copied.set(copy(text.get_untracked()).then(|| text.get_untracked()));
    let words = move || match copied.get() {
        Some(old) if old == text.get() => (icon(Icon::CHECK), t!("Copied", "已复制")),
        _ => (icon(Icon::COPY), t!("Copy", "复制")),
    };
    let (name, group) = (title.clone(), title.clone());
    view! {
        <div class="snippet" role="group" aria-label=group>
            <header><h3>{title}</h3><button type="button" class="button quiet small" aria-live="polite" on:click=press>{words}</button></header>
            <textarea readonly spellcheck="false" aria-label=name rows=move || text.get().lines().count() prop:value=move || text.get()></textarea>
        </div>
    }
    .into_any()
}

/// A secret that cannot be shown again, below a warning that says so.
pub fn shown_once(warning: String, title: String, secret: String) -> AnyView {
    view! { <Notice tone=Tone::Warning>{warning}</Notice>{snippet(title, Signal::stored(secret))} }.into_any()
}
