//! Labelled inputs.

use leptos::html;
use leptos::prelude::*;

/// A labelled line of text, with a hint below it.
pub fn text_field(label: String, hint: String, value: RwSignal<String>) -> AnyView {
    view! {
        <div class="field">
            <label class="field">{label}<input autocomplete="off" spellcheck="false" bind:value=value /></label>
            <span class="hint" hidden=hint.is_empty()>{hint.clone()}</span>
        </div>
    }
    .into_any()
}

/// `purpose` is its `autocomplete`, which tells password managers what it holds.
pub fn required_field(label: String, purpose: &'static str, value: RwSignal<String>, focused: bool) -> AnyView {
    let (input, kind) =
        (NodeRef::<html::Input>::new(), if purpose.ends_with("password") { "password" } else { "text" });
    Effect::new(move || drop(input.get().filter(|_| focused).map(|input| input.focus())));
    view! {
        <label class="field">
            {label}
            <input node_ref=input type=kind autocomplete=purpose autocapitalize="none" spellcheck="false" required data-autofocus=focused bind:value=value />
        </label>
    }
    .into_any()
}

pub fn checkbox(words: String, on: RwSignal<bool>) -> AnyView {
    view! { <label class="check"><input type="checkbox" bind:checked=on />{words}</label> }.into_any()
}
