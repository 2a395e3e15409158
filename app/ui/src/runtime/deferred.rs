//! The second half of the app. A release keeps it in a WebAssembly module of its own, which is fetched when it is first
//! needed, so that lists and the home page show sooner. It holds whatever is reached only through [`Rest`].

use std::sync::OnceLock;

use kubridge_model::actions::Action;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::base::route::Route;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_split_helpers::SplitLoaderError;

use crate::identity;
use crate::list::Columns;
use crate::runtime::language::Say;
use crate::runtime::{glue, router};
use crate::widgets::{ErrorScreen, Loading, toast};

pub struct Rest {
    pub page: fn(Route) -> AnyView,
    pub act: fn(Action, Vec<Target>, Option<Callback<()>>),
    pub sign_in: fn(identity::Screen) -> AnyView,
    pub ask_for_access: fn() -> AnyView,
    pub jump: fn(),
    pub choose_columns: fn(Columns),
}

const REST: Rest = Rest {
    page: crate::pages::deferred_page,
    act: crate::actions::open_now,
    sign_in: identity::draw,
    ask_for_access: crate::features::admin::account::access::cards,
    jump: crate::shell::jump::open,
    choose_columns: Columns::open_dialog,
};

static LOADED: OnceLock<Rest> = OnceLock::new();

#[cfg(not(debug_assertions))]
#[wasm_split_helpers::wasm_split(rest, fallible)]
fn fetch() -> Result<Rest, SplitLoaderError> {
    Ok(REST)
}

/// Splitting would slow every debug build.
#[cfg(debug_assertions)]
async fn fetch() -> Result<Rest, SplitLoaderError> {
    Ok(REST)
}

/// After a failure, the next call tries again.
async fn load() -> Result<&'static Rest, Error> {
    let rest = fetch().await.map_err(glue::not_loaded)?;
    Ok(LOADED.get_or_init(|| rest))
}

/// Dropped if the user has left the page by the time that it can be done.
pub fn run(work: impl FnOnce(&'static Rest) + 'static) {
    if let Some(rest) = LOADED.get() {
        return work(rest);
    }
    let asked_on = untrack(router::route);
    spawn_local(async move {
        match load().await {
            Ok(rest) if untrack(router::route) == asked_on => work(rest),
            Ok(_) => {}
            Err(error) => toast::failure(error.message.say()),
        }
    });
}

pub fn page(route: Route) -> AnyView {
    part(move |rest| (rest.page)(route.clone()))
}

pub fn part(draw: impl Fn(&Rest) -> AnyView + Send + 'static) -> AnyView {
    if let Some(rest) = LOADED.get() {
        return untrack(|| draw(rest));
    }
    let state = RwSignal::new(None);
    let attempt = move || {
        state.set(None);
        spawn_local(async move { _ = state.try_set(Some(load().await)) });
    };
    attempt();
    let shown = move || match state.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(rest)) => untrack(|| draw(rest)),
        Some(Err(error)) => view! {
            <ErrorScreen error=error>
                <button type="button" class="button" on:click=move |_| attempt()>{t!("Try again", "重试")}</button>
            </ErrorScreen>
        }
        .into_any(),
    };
    shown.into_any()
}
