//! Calls into the second download. A release keeps most pages and dialogs in a WebAssembly module of their own, which
//! is fetched when it is first needed, so that lists and the home page show sooner.

use std::cell::Cell;

use futures::future::LocalBoxFuture;
use kubridge_model::base::error::Error;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{ErrorScreen, Loading, toast};
use crate::runtime::hook::Hook;
use crate::runtime::language::Localize;
use crate::runtime::router;

type Download = LocalBoxFuture<'static, Result<(), Error>>;

/// Fetches the second download and fills every [`Deferred`]. After a failure, the next call tries again.
pub static DOWNLOAD: Hook<fn() -> Download> = Hook::empty();

thread_local! {
    static LOADED: Cell<bool> = const { Cell::new(false) };
}

/// A function of the second download. Calling it in any other way would put it into the first.
pub struct Deferred<F>(Hook<F>);

impl<F: Copy + Send + Sync> Deferred<F> {
    pub const fn empty() -> Self {
        Self(Hook::empty())
    }

    pub fn fill(&self, function: F) {
        // An optimiser that saw the only value would call it directly, from the first download.
        self.0.fill(std::hint::black_box(function));
    }

    /// Dropped if the user has left the page by the time that it can be done.
    pub fn run(&'static self, call: impl FnOnce(F) + 'static) {
        run(Box::new(move || call(self.0.get())));
    }

    pub fn view(&'static self, call: impl Fn(F) -> AnyView + Send + 'static) -> AnyView {
        view(Box::new(move || call(self.0.get())))
    }
}

async fn load() -> Result<(), Error> {
    DOWNLOAD.get()().await.inspect(|()| LOADED.set(true))
}

fn run(work: Box<dyn FnOnce()>) {
    if LOADED.get() {
        return work();
    }
    let asked_on = untrack(router::route);
    spawn_local(async move {
        match load().await {
            Ok(()) if untrack(router::route) == asked_on => work(),
            Ok(()) => {}
            Err(error) => toast::failure(error.message.localize()),
        }
    });
}

fn view(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    if LOADED.get() {
        return untrack(draw);
    }
    let state = RwSignal::new(None);
    let attempt = move || {
        state.set(None);
        spawn_local(async move { _ = state.try_set(Some(load().await)) });
    };
    attempt();
    let shown = move || match state.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(())) => untrack(&draw),
        Some(Err(error)) => view! {
            <ErrorScreen error=error>
                <button type="button" class="button" on:click=move |_| attempt()>{t!("Try again", "重试")}</button>
            </ErrorScreen>
        }
        .into_any(),
    };
    shown.into_any()
}
