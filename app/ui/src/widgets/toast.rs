//! Short messages that pass by themselves.

use std::sync::LazyLock;
use std::time::Duration;

use leptos::prelude::*;

use super::{Notice, Tone};

static SHOWN: LazyLock<ArcRwSignal<Vec<(Tone, String)>>> = LazyLock::new(ArcRwSignal::default);

pub fn success(words: String) {
    show((Tone::Success, words), Duration::from_secs(5));
}

pub fn failure(words: String) {
    show((Tone::Error, words), Duration::from_secs(10));
}

fn show(toast: (Tone, String), lifetime: Duration) {
    if !SHOWN.with_untracked(|shown| shown.contains(&toast)) {
        SHOWN.update(|shown| shown.push(toast.clone()));
        set_timeout(move || SHOWN.update(|shown| shown.retain(|other| *other != toast)), lifetime);
    }
}

#[component]
pub(crate) fn Toasts() -> impl IntoView {
    let toasts =
        || SHOWN.get().into_iter().map(|(tone, words)| view! { <Notice tone=tone>{words}</Notice> }).collect_view();
    view! { <div class="toasts" aria-live="polite">{toasts}</div> }
}
