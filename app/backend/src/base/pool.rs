//! Work that takes a core for a while. It runs off the async threads, a few jobs at a time, and is cancelled when its
//! caller goes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kubridge_model::base::error::Error;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

/// Each kind of work has a pool of its own, so that slow selectors hold up neither an editor nor a sign-in.
pub struct Pool(Semaphore);

/// Reads and writes what users type or send.
static TEXT: Pool = Pool::new(2);

tokio::task_local! {
    static CANCELLATION: CancellationToken;
}

impl Pool {
    pub const fn new(threads: usize) -> Self {
        Self(Semaphore::const_new(threads))
    }

    /// Waits for a free thread. If the future is dropped, a waiting job never starts, and a running one sees it through
    /// [`is_cancelled`] and keeps its thread until it returns.
    pub async fn run_blocking<T: Send + 'static>(
        &'static self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let permit = self.0.acquire().await.map_err(Error::internal)?;
        let token = CancellationToken::new();
        let _cancel_on_drop = token.clone().drop_guard();
        let running = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            CANCELLATION.sync_scope(token, job)
        });
        running.await.map_err(Error::internal)
    }
}

/// [`Pool::run_blocking`] in the pool for text.
pub async fn run_blocking<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    TEXT.run_blocking(job).await
}

/// Whether the current job's caller has gone. Nobody reads its result then, so it may return anything.
pub fn is_cancelled() -> bool {
    CANCELLATION.try_with(CancellationToken::is_cancelled).unwrap_or(false)
}

/// The same for a job that starts a thread of its own. Outside a job it is never cancelled.
fn cancellation() -> CancellationToken {
    CANCELLATION.try_with(CancellationToken::clone).unwrap_or_default()
}

/// Runs out when the current job is cancelled, whichever thread reads it.
pub fn stopwatch() -> Arc<dyn Fn() -> Duration + Send + Sync> {
    let (start, cancellation) = (Instant::now(), cancellation());
    Arc::new(move || if cancellation.is_cancelled() { Duration::MAX } else { start.elapsed() })
}

#[cfg(test)]
pub(crate) mod tests {
    use std::sync::mpsc;

    use futures::poll;
    use tokio::sync::oneshot;

    use super::*;

    /// What `job` returns when its caller leaves just as it starts.
    pub async fn abandoned<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> T {
        let pool = Box::leak(Box::new(Pool::new(1)));
        let ((leave, left), (finish, finished)) = (mpsc::channel::<()>(), oneshot::channel());
        let mut call = Box::pin(pool.run_blocking(move || {
            _ = left.recv();
            _ = finish.send(job());
        }));
        assert!(poll!(&mut call).is_pending());
        drop(call);
        drop(leave);
        finished.await.unwrap()
    }

    #[tokio::test]
    async fn a_job_is_cancelled_only_when_its_caller_goes() {
        assert!(!is_cancelled());
        assert_eq!(run_blocking(is_cancelled).await, Ok(false));
        assert!(abandoned(is_cancelled).await);
    }

    #[tokio::test]
    async fn an_abandoned_job_keeps_its_thread_and_one_that_waited_never_starts() {
        static POOL: Pool = Pool::new(1);
        let ((release, released), (report, reports)) = (mpsc::channel::<()>(), mpsc::channel());
        let job = |name: &'static str| {
            let report = report.clone();
            move || report.send(name).unwrap()
        };
        let end_first = job("first");
        let mut first = Box::pin(POOL.run_blocking(move || {
            _ = released.recv();
            end_first();
        }));
        let mut second = Box::pin(POOL.run_blocking(job("second")));
        let mut third = Box::pin(POOL.run_blocking(job("third")));
        assert!(poll!(&mut first).is_pending() && poll!(&mut second).is_pending());
        drop((first, second));
        assert!(poll!(&mut third).is_pending());
        assert_eq!(POOL.0.available_permits(), 0);

        drop(release);
        third.await.unwrap();
        assert_eq!(reports.try_iter().collect::<Vec<_>>(), ["first", "third"]);
    }
}
