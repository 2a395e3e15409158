//! Short messages that pass by themselves.

use std::sync::LazyLock;
use std::time::Duration;

use leptos::prelude::*;

use super::{Notice, Tone};

#[derive(Clone)]
struct Toast {
    tone: Tone,
    words: String,
    button: Option<(String, fn())>,
}

static SHOWN: LazyLock<ArcRwSignal<Vec<Toast>>> = LazyLock::new(ArcRwSignal::default);

pub fn success(words: String) {
    show(Toast { tone: Tone::Success, words, button: None }, Duration::from_secs(5));
}

pub fn success_with(words: String, button: String, press: fn()) {
    show(Toast { tone: Tone::Success, words, button: Some((button, press)) }, Duration::from_secs(10));
}

pub fn failure(words: String) {
    show(Toast { tone: Tone::Error, words, button: None }, Duration::from_secs(10));
}

fn show(toast: Toast, lifetime: Duration) {
    let words = toast.words.clone();
    if !SHOWN.with_untracked(|shown| shown.iter().any(|other| other.words == words)) {
        SHOWN.update(|shown| shown.push(toast));
        set_timeout(move || hide(&words), lifetime);
    }
}

fn hide(words: &str) {
    SHOWN.update(|shown| shown.retain(|other| other.words != words));
}

#[component]
pub(crate) fn Toasts() -> impl IntoView {
    let toast = |Toast { tone, words, button }| {
        let own = words.clone();
        let button = button.map(|(label, press)| {
            let press = move |_| {
                press();
                hide(&own);
            };
            view! { <button type="button" class="button small" on:click=press>{label}</button> }
        });
        view! { <Notice tone=tone>{words}{button}</Notice> }
    };
    view! { <div class="toasts" aria-live="polite">{move || SHOWN.get().into_iter().map(toast).collect_view()}</div> }
}
