//! Searching as the user types.

use std::time::Duration;

use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::router;

/// Each change of the search reopens the stream, so it waits for a pause in the typing.
pub const TYPING_PAUSE: Duration = Duration::from_millis(150);

/// A text box for one parameter of the URL.
#[component]
pub fn SearchBox(
    key: &'static str,
    shape: Icon,
    label: String,
    /// The id of a `datalist`.
    #[prop(optional)]
    suggestions: Option<&'static str>,
) -> impl IntoView {
    let value = router::parameter(key);
    let mut write = debounce(TYPING_PAUSE, move |typed: String| {
        if value.try_get_untracked().is_some() {
            router::update_query(|query| query.with(key, &typed).with("page", ""));
        }
    });
    view! {
        <label class="search">
            {icon(shape)}
            <input
                type="search"
                aria-label=label.clone()
                placeholder=label
                list=suggestions
                spellcheck="false"
                prop:value=move || value.get()
                on:input=move |event| write(event_target_value(&event))
            />
        </label>
    }
}
