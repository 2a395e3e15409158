//! A form's request to the server: one at a time, and its error shown in place with all that was typed.

use futures::future::LocalBoxFuture;
use kubridge_model::base::error::Error;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{ErrorNotice, dialog};

type Work = LocalBoxFuture<'static, Result<(), Error>>;

#[derive(Clone, Copy, Default)]
pub struct Request {
    busy: RwSignal<bool>,
    error: RwSignal<Option<Error>>,
}

impl Request {
    /// The form may be gone by the time that `work` ends.
    pub fn send(self, work: Work) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.error.set(None);
        spawn_local(async move {
            self.error.try_set(work.await.err());
            self.busy.try_set(false);
        });
    }

    pub fn submit(self, event: &SubmitEvent, work: Work) {
        event.prevent_default();
        self.send(work);
    }

    pub fn is_busy(self) -> bool {
        self.busy.get()
    }

    pub fn notice(self) -> AnyView {
        (move || self.error.get().map(|error| view! { <ErrorNotice error=error /> })).into_any()
    }

    /// The button that submits the form.
    pub fn button(self, class: &'static str, words: Signal<String>) -> AnyView {
        view! {
            <button class=class aria-busy=move || self.is_busy().then_some("true")>
                <span class="spinner" hidden=move || !self.is_busy()></span>{words}
            </button>
        }
        .into_any()
    }

    /// Cancel, and the button that submits the form.
    pub fn buttons(self, words: Signal<String>, dangerous: bool, close: Callback<()>) -> AnyView {
        view! {
            {dialog::cancel_button(close)}
            {self.button(if dangerous { "button primary danger" } else { "button primary" }, words)}
        }
        .into_any()
    }

    /// A dialog's footer, with Cancel and Confirm.
    pub fn footer(self, dangerous: bool, close: Callback<()>) -> AnyView {
        view! { <footer>{self.buttons(Signal::stored(t!("Confirm", "确定")), dangerous, close)}</footer> }.into_any()
    }
}
