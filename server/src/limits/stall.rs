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

pub const PATIENCE: Duration = Duration::from_secs(30);

/// Drops `source` once its reader has left an item waiting for too long. Over HTTP/2, one stream can stall on a
/// connection that goes on, and a reply that is not being sent is never polled.
pub fn while_read<T: Send + 'static>(
    source: impl Stream<Item = T> + Send + 'static,
    patience: Duration,
) -> impl Stream<Item = T> {
    let (sender, mut receiver) = tokio::sync::mpsc::channel(1);
    tokio::spawn(async move {
        let mut source = pin!(source.take_until(sender.closed()));
        while let Ok(Ok(room)) = tokio::time::timeout(patience, sender.reserve()).await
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
    type Stream = Connection;
    type Service = Service;
    type Future = Ready<io::Result<(Connection, Service)>>;

    fn accept(&self, socket: TcpStream, service: Service) -> Self::Future {
        // Live updates are small writes, which must not wait for more.
        ready(socket.set_nodelay(true).map(|()| (Connection { socket, stalled: None }, service)))
    }
}

/// Fails a write for which the peer makes no room.
pub struct Connection {
    socket: TcpStream,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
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
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(tokio::time::sleep(PATIENCE)));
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
    use super::*;

    #[tokio::test]
    async fn a_source_that_is_not_read_makes_one_item_and_is_dropped() {
        let (held, dropped) = tokio::sync::oneshot::channel::<()>();
        let source = futures::stream::iter(0..).inspect(move |_| {
            let _held = &held;
        });
        let unread = while_read(source, Duration::from_millis(10));
        assert!(dropped.await.is_err());
        assert_eq!(unread.collect::<Vec<u32>>().await, [0]);
    }
}
