//! The questions that come before a tab has a stream, and without whose answers it can show nothing.

use gloo_timers::future::TimeoutFuture;
use kubridge_model::base::error::{Error, ErrorKind};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::connection::longer;

/// Asks until the console answers or refuses. Meanwhile the signal holds the last failure.
pub fn insist<T: Send + Sync + 'static>(
    ask: impl AsyncFn() -> Result<T, Error> + 'static,
) -> RwSignal<Option<Result<T, Error>>> {
    let outcome = RwSignal::new(None);
    spawn_local(async move {
        let (mut wait, mut shown) = (0, None);
        while !outcome.is_disposed() {
            let answer = ask().await;
            let refusal = |error: &&Error| matches!(error.kind, ErrorKind::SignedOut | ErrorKind::Forbidden);
            let failure = answer.as_ref().err().filter(|error| !refusal(error)).cloned();
            if failure.is_none() || failure != shown {
                outcome.try_set(Some(answer));
            }
            if failure.is_none() {
                break;
            }
            (wait, shown) = (longer(wait), failure);
            TimeoutFuture::new(wait).await;
        }
    });
    outcome
}
