//! The one loop that repeats a request, after a failure or at an interval.

use gloo_timers::future::TimeoutFuture;
use kubridge_model::base::error::{Error, ErrorKind};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Each pause is twice the one before, within these bounds.
#[derive(Clone, Copy)]
pub struct Backoff {
    pub min_ms: u32,
    pub max_ms: u32,
}

impl Backoff {
    /// For reaching the console itself.
    pub const CONSOLE: Self = Self { min_ms: 250, max_ms: 5000 };
}

/// What follows an attempt.
pub enum Next {
    Stop,
    BackOff,
    /// Another attempt after this many milliseconds, from which later pauses grow.
    After(u32),
}

/// The first attempt is made at once.
pub async fn retry(backoff: Backoff, mut attempt: impl AsyncFnMut() -> Next) {
    let mut pause = 0;
    loop {
        pause = match attempt().await {
            Next::Stop => return,
            Next::BackOff => (pause * 2).clamp(backoff.min_ms, backoff.max_ms),
            Next::After(pause) => pause,
        };
        TimeoutFuture::new(pause).await;
    }
}

/// Asks until the console answers or refuses, for what a tab needs before it has a stream. Meanwhile the signal holds
/// the last failure.
pub fn until_answered<T: Send + Sync + 'static>(
    ask: impl AsyncFn() -> Result<T, Error> + 'static,
) -> RwSignal<Option<Result<T, Error>>> {
    let (outcome, mut shown) = (RwSignal::new(None), None);
    spawn_local(retry(Backoff::CONSOLE, async move || {
        if outcome.is_disposed() {
            return Next::Stop;
        }
        let answer = ask().await;
        let refusal = |error: &&Error| matches!(error.kind, ErrorKind::SignedOut | ErrorKind::Forbidden);
        let failure = answer.as_ref().err().filter(|error| !refusal(error)).cloned();
        if failure.is_none() || failure != shown {
            outcome.try_set(Some(answer));
        }
        shown = failure;
        if shown.is_some() { Next::BackOff } else { Next::Stop }
    }));
    outcome
}
