//! An answer from a cluster that is fetched once for all who ask, and kept for a while.

use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use kubridge_model::base::error::Error;
use parking_lot::Mutex;
use tokio::time::Instant;

/// Long enough that a crowd of callers shares one failure, short enough that a mended cause shows at once.
const FAILURE_LIFETIME: Duration = Duration::from_secs(2);

pub struct Memo<T>(Mutex<Option<Shared<BoxFuture<'static, Settled<T>>>>>);

#[derive(Clone)]
pub struct Settled<T> {
    pub result: Result<T, Error>,
    /// The latest success, this one included, and when it was.
    pub last_good: Option<(T, Instant)>,
    at: Instant,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone + Send + Sync + 'static> Memo<T> {
    /// Runs `fetch` unless `fresh` accepts the kept value at its age. A fetch is finished even if its caller leaves.
    pub async fn get(
        &self,
        fresh: impl FnOnce(&T, Duration) -> bool,
        fetch: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Settled<T> {
        let answer = {
            let mut slot = self.0.lock();
            let settled = slot.clone().and_then(FutureExt::now_or_never);
            let expired = settled.as_ref().is_some_and(|kept| match &kept.result {
                Ok(value) => !fresh(value, kept.at.elapsed()),
                Err(_) => kept.at.elapsed() > FAILURE_LIFETIME,
            });
            if expired {
                *slot = None;
            }
            slot.get_or_insert_with(|| start(fetch, settled.and_then(|kept| kept.last_good))).clone()
        };
        answer.await
    }

    /// How long ago the kept answer came, unless one is still being fetched.
    pub fn age(&self) -> Option<Duration> {
        self.0.lock().clone()?.now_or_never().map(|kept| kept.at.elapsed())
    }
}

fn start<T: Clone + Send + Sync + 'static>(
    fetch: impl Future<Output = Result<T, Error>> + Send + 'static,
    earlier: Option<(T, Instant)>,
) -> Shared<BoxFuture<'static, Settled<T>>> {
    let task = tokio::spawn(fetch.map(|result| (result, Instant::now())));
    async move {
        let (result, at) = task.await.unwrap_or_else(|error| (Err(Error::internal(error)), Instant::now()));
        Settled { last_good: result.clone().ok().map(|value| (value, at)).or(earlier), result, at }
    }
    .boxed()
    .shared()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn callers_share_one_fetch_until_it_is_no_longer_fresh() {
        let memo = Memo::default();
        let (first, second) =
            tokio::join!(memo.get(|_, _| true, async { Ok(1) }), memo.get(|_, _| true, async { Ok(2) }));
        assert_eq!((first.result, second.result), (Ok(1), Ok(1)));
        assert_eq!(memo.get(|_, _| false, async { Ok(3) }).await.result, Ok(3));
    }

    #[tokio::test]
    async fn a_failure_keeps_the_last_good_value() {
        let memo = Memo::default();
        memo.get(|_, _| true, async { Ok(1) }).await;
        let failed = memo.get(|_, _| false, async { Err(Error::internal("down")) }).await;
        assert!(failed.result.is_err());
        assert_eq!(failed.last_good.map(|(value, _)| value), Some(1));
    }

    #[tokio::test(start_paused = true)]
    async fn a_failure_is_shared_for_a_while_and_then_tried_again() {
        let memo = Memo::default();
        memo.get(|_, _| true, async { Err(Error::internal("down")) }).await;
        tokio::time::advance(FAILURE_LIFETIME).await;
        assert!(memo.get(|_, _| true, async { Ok(1) }).await.result.is_err());
        tokio::time::advance(Duration::from_millis(1)).await;
        assert_eq!(memo.get(|_, _| true, async { Ok(1) }).await.result, Ok(1));
    }
}
