//! Joining several streams into one, at a pace that a page can follow.

use std::time::Duration;

use futures::future::Either;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt};

/// The least time between two values of a topic. Changes that come faster are sent together.
pub(super) const PACE: Duration = Duration::from_millis(100);

/// How long a first value waits for its sources, so that a reconnecting page does not flash "loading".
const SETTLE: Duration = Duration::from_millis(400);

/// The latest value of each source, whenever one changes. No source waits for another: one that has not spoken yet
/// is `None`. The first value waits a moment for `settled` to hold for all.
pub fn latest<T: Clone + Send + 'static>(
    sources: Vec<BoxStream<'static, T>>,
    settled: fn(&T) -> bool,
) -> impl Stream<Item = Vec<Option<T>>> + Send {
    let mut values: Vec<Option<T>> = vec![None; sources.len()];
    let numbered = sources.into_iter().enumerate().map(|(index, source)| source.map(move |value| (index, value)));
    let mut changes = futures::stream::select_all(numbered);
    async_stream::stream! {
        let mut due = std::pin::pin!(tokio::time::sleep(SETTLE));
        let (mut changed, mut begun) = (true, false);
        loop {
            let early = !begun && values.iter().all(|value| value.as_ref().is_some_and(settled));
            if changed && (early || due.is_elapsed()) {
                yield values.clone();
                (changed, begun) = (false, true);
                due.as_mut().reset(tokio::time::Instant::now() + PACE);
            }
            tokio::select! {
                Some((index, value)) = changes.next() => (values[index], changed) = (Some(value), true),
                () = &mut due, if changed => {}
                else => break,
            }
        }
    }
}

/// Each value of `main` with the latest of `other`, and again whenever that changes.
pub fn with_latest<Main: Clone + Send, Other: Clone + Send>(
    main: impl Stream<Item = Main> + Send,
    other: impl Stream<Item = Other> + Send,
) -> impl Stream<Item = (Main, Option<Other>)> + Send {
    let (mut last_main, mut last_other) = (None, None);
    futures::stream::select(main.map(Either::Left), other.map(Either::Right)).filter_map(move |next| {
        match next {
            Either::Left(value) => last_main = Some(value),
            Either::Right(value) => last_other = Some(value),
        }
        std::future::ready(last_main.clone().map(|main| (main, last_other.clone())))
    })
}
