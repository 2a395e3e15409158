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
