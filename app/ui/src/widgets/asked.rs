//! A question to the server that is asked again whenever it changes.

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use kubridge_api::ApiError;
use leptos::prelude::*;

use super::LatestTask;
use crate::runtime::live::Feed;

/// Loading while there is no question, and until the present one is answered. Never use it for a write.
pub fn asked<Question: Clone + PartialEq + Send + Sync + 'static, Answer: Send + Sync + 'static>(
    question: impl Fn() -> Option<Question> + Send + Sync + 'static,
    ask: fn(Question) -> LocalBoxFuture<'static, Result<Answer, ApiError>>,
) -> RwSignal<Feed<Answer>> {
    let (question, answer, task) =
        (Memo::new(move |_| question()), RwSignal::new(Feed::Loading), LatestTask::default());
    Effect::new(move || {
        let asking = question.get().map(ask);
        answer.set(Feed::Loading);
        task.spawn(async move {
            if let Some(asking) = asking {
                answer.try_set(
                    asking.await.map_or_else(|error| Feed::Failed(error.0), |found| Feed::Ready(Arc::new(found))),
                );
            }
        });
    });
    answer
}
