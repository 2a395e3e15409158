//! Cutting a transfer short.

use std::pin::pin;

use futures::{Stream, StreamExt};

/// `content`, which ends with the error that `stop` gives, so that a part never passes for the whole. A task of its
/// own moves it, so that it is let go on time even while nobody reads.
pub fn until<T: Send + 'static, E: Send + 'static>(
    content: impl Stream<Item = Result<T, E>> + Send + 'static,
    stop: impl Future<Output = E> + Send + 'static,
) -> impl Stream<Item = Result<T, E>> + Send + Unpin + 'static {
    let (sender, mut receiver) = tokio::sync::mpsc::channel(1);
    tokio::spawn(async move {
        let pass_on = async {
            let mut content = pin!(content);
            while let Ok(room) = sender.reserve().await
                && let Some(item) = content.next().await
            {
                room.send(item);
            }
        };
        let why = tokio::select! {
            why = stop => why,
            () = sender.closed() => return,
            () = pass_on => return,
        };
        let _ = sender.send(Err(why)).await;
    });
    futures::stream::poll_fn(move |context| receiver.poll_recv(context))
}

#[cfg(test)]
mod tests {
    use futures::future::pending;
    use futures::stream;
    use tokio::sync::oneshot;

    use super::*;

    /// One item and then silence, and what tells that it was dropped.
    fn endless() -> (impl Stream<Item = Result<u8, &'static str>>, oneshot::Receiver<()>) {
        let (held, dropped) = oneshot::channel();
        let content = stream::iter([Ok(1)]).chain(stream::pending()).inspect(move |_| {
            let _held = &held;
        });
        (content, dropped)
    }

    #[tokio::test]
    async fn what_is_not_stopped_passes_whole() {
        let items = [Ok(1), Ok(2), Err("its own")];
        assert_eq!(until(stream::iter(items), pending()).collect::<Vec<_>>().await, items);
    }

    #[tokio::test]
    async fn a_stop_frees_the_source_unread_and_comes_last() {
        let ((content, dropped), (stop, stopped)) = (endless(), oneshot::channel());
        let mut cut = until(content, async { stopped.await.unwrap() });
        assert_eq!(cut.next().await, Some(Ok(1)));
        stop.send("revoked").unwrap();
        assert!(dropped.await.is_err());
        assert_eq!(cut.collect::<Vec<_>>().await, [Err("revoked")]);
    }

    #[tokio::test]
    async fn a_reader_that_leaves_frees_a_silent_source() {
        let (content, dropped) = endless();
        let mut cut = until(content, pending());
        assert_eq!(cut.next().await, Some(Ok(1)));
        drop(cut);
        assert!(dropped.await.is_err());
    }
}
