//! Waiting for a live value.

use std::fmt::Debug;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;

const PATIENCE: Duration = Duration::from_secs(150);

/// The first value that is as wanted. Boxed, as a few of these streams fill a test's stack.
pub fn until<'a, T: Debug + 'a>(
    values: impl Stream<Item = Result<T, Error>> + 'a,
    wanted: impl Fn(&T) -> bool + 'a,
) -> LocalBoxFuture<'a, T> {
    let mut values = values.boxed_local().take_until(tokio::time::sleep(PATIENCE)).boxed_local();
    Box::pin(async move {
        let mut last = None;
        while let Some(value) = values.next().await {
            match value {
                Ok(value) if wanted(&value) => return value,
                other => last = Some(other),
            }
        }
        panic!("it never became as wanted, and was last {last:#?}");
    })
}
