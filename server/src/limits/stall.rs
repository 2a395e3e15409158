//! Dropping a client that has stopped reading. Until then it costs what its connection buffers and no more, because
//! nothing is made for it before there is room to send it.

use std::future::{Ready, ready};
use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use axum_server::accept::Accept;
use futures::{Stream, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Sleep;

const TIMEOUT: Duration = Duration::from_secs(30);

/// Drops `source` once its reader has left an item waiting for too long. Over HTTP/2, one stream can stall on a
/// connection that goes on, and a reply that is not being sent is never polled.
pub fn while_read<T: Send + 'static>(source: impl Stream<Item = T> + Send + 'static) -> impl Stream<Item = T> {
    let (sender, mut receiver) = tokio::sync::mpsc::channel(1);
    tokio::spawn(async move {
        let mut source = pin!(source.take_until(sender.closed()));
        while let Ok(Ok(room)) = tokio::time::timeout(TIMEOUT, sender.reserve()).await
            && let Some(item) = source.next().await
        {
            room.send(item);
        }
    });
    futures::stream::poll_fn(move |context| receiver.poll_recv(context))
}

#[derive(Clone, Copy)]
pub struct Acceptor;

impl<Service> Accept<TcpStream, Service> for Acceptor {
    type Stream = Connection<TcpStream>;
    type Service = Service;
    type Future = Ready<io::Result<(Self::Stream, Service)>>;

    fn accept(&self, socket: TcpStream, service: Service) -> Self::Future {
        // Live updates are small writes, which must not wait for more.
        ready(socket.set_nodelay(true).map(|()| (Connection { socket, stalled: None }, service)))
    }
}

/// Fails a write for which the peer makes no room.
pub struct Connection<S> {
    socket: S,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl<S: AsyncRead + Unpin> AsyncRead for Connection<S> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_read(context, buffer)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Connection<S> {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write_vectored(context, slices);
        if written.is_ready() {
            self.stalled = None;
            return written;
        }
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(tokio::time::sleep(TIMEOUT)));
        stalled.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_source_that_is_not_read_makes_one_item_and_is_dropped() {
        let (held, dropped) = tokio::sync::oneshot::channel::<()>();
        let source = futures::stream::iter(0..).inspect(move |_| {
            let _held = &held;
        });
        let (began, unread) = (Instant::now(), while_read(source));
        assert!(dropped.await.is_err());
        assert_eq!(began.elapsed(), TIMEOUT);
        assert_eq!(unread.collect::<Vec<u32>>().await, [0]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_fails_once_the_peer_has_read_nothing_for_too_long() {
        let ((socket, _peer), began) = (duplex(1), Instant::now());
        let written = Connection { socket, stalled: None }.write_all(b"abc").await;
        assert_eq!((written.unwrap_err().kind(), began.elapsed()), (io::ErrorKind::TimedOut, TIMEOUT));
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_peer_that_goes_on_reading_is_kept() {
        let (socket, mut peer) = duplex(1);
        tokio::spawn(async move {
            while peer.read_u8().await.is_ok() {
                sleep(TIMEOUT - Duration::from_secs(1)).await;
            }
        });
        Connection { socket, stalled: None }.write_all(b"abcdef").await.unwrap();
    }
}
