//! The questions that come before a tab has a stream, and without whose answers it can show nothing.

use gloo_timers::future::TimeoutFuture;
use kubridge_model::base::error::{Problem, ProblemKind};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::connection::longer;

/// Asks until the console answers or refuses. Meanwhile the signal holds the last failure.
pub fn insist<T: Send + Sync + 'static>(
    ask: impl AsyncFn() -> Result<T, Problem> + 'static,
) -> RwSignal<Option<Result<T, Problem>>> {
    let outcome = RwSignal::new(None);
    spawn_local(async move {
        let (mut wait, mut shown) = (0, None);
        while !outcome.is_disposed() {
            let answer = ask().await;
            let refusal = |problem: &&Problem| matches!(problem.kind, ProblemKind::SignedOut | ProblemKind::Forbidden);
            let failure = answer.as_ref().err().filter(|problem| !refusal(problem)).cloned();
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
