//! A page's WebSocket: kept alive through proxies, and given up when the page, the sign-in or the server ends.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;
use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use serde::Serialize;
use tokio::time::{Instant, Interval, MissedTickBehavior};
use tokio_util::sync::CancellationToken;

const HEARTBEAT: Duration = Duration::from_secs(5);
/// A browser answers pings even in a hidden tab, so one that is silent for this long is gone.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_MESSAGE_BYTES: usize = 256 << 10;

pub struct Socket {
    socket: WebSocket,
    heartbeats: Interval,
    last_received: Instant,
    signed_out: Shared<BoxFuture<'static, ()>>,
    stopping: CancellationToken,
}

pub struct Closed;

impl Socket {
    pub fn accept<Served: Future<Output = ()> + Send + 'static>(
        upgrade: WebSocketUpgrade,
        stopping: CancellationToken,
        signed_out: impl Future<Output = ()> + Send + 'static,
        serve: impl FnOnce(Self) -> Served + Send + 'static,
    ) -> Response {
        let signed_out = signed_out.boxed().shared();
        upgrade.max_message_size(MAX_MESSAGE_BYTES).on_upgrade(move |socket| {
            let mut heartbeats = tokio::time::interval(HEARTBEAT);
            heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
            serve(Self { socket, heartbeats, last_received: Instant::now(), signed_out, stopping })
        })
    }

    /// The page's next text or binary message. Heartbeats go out while this waits, and it is safe to cancel.
    pub async fn receive(&mut self) -> Result<Message, Closed> {
        loop {
            tokio::select! {
                () = self.stopping.cancelled() => return Err(Closed),
                () = self.signed_out.clone() => return Err(Closed),
                message = self.socket.recv() => {
                    self.last_received = Instant::now();
                    match message {
                        Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                        Some(Ok(Message::Close(_)) | Err(_)) | None => return Err(Closed),
                        Some(Ok(message)) => return Ok(message),
                    }
                }
                _ = self.heartbeats.tick() => {
                    if self.last_received.elapsed() > IDLE_TIMEOUT {
                        return Err(Closed);
                    }
                    // A page cannot see pings, so it gets an empty message as well.
                    self.send(Message::Ping(Bytes::new())).await?;
                    self.send(Message::text("{}")).await?;
                }
            }
        }
    }

    pub async fn send(&mut self, message: Message) -> Result<(), Closed> {
        tokio::time::timeout(IDLE_TIMEOUT, self.socket.send(message)).await.map_err(|_| Closed)?.map_err(|_| Closed)
    }

    pub async fn send_json(&mut self, message: &impl Serialize) -> Result<(), Closed> {
        self.send(Message::text(serde_json::to_string(message).map_err(|_| Closed)?)).await
    }

    /// Waits for the page to close, which it does on getting the last message. Closing first, with its messages
    /// unread, would reset the connection and could lose that message.
    pub async fn linger(mut self) {
        let _ = tokio::time::timeout(HEARTBEAT, async { while self.receive().await.is_ok() {} }).await;
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use axum::Router;
    use axum::routing::get;
    use axum::serve::Listener;
    use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
    use tokio::sync::mpsc;
    use tokio::time::sleep;

    use super::*;

    const HANDSHAKE: &[u8] = b"GET / HTTP/1.1\r\nhost: localhost\r\nconnection: upgrade\r\nupgrade: websocket\r\n\
        sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    const PONG: &[u8] = &[0x8a, 0x80, 0, 0, 0, 0];

    /// Accepts one connection, in memory.
    struct InMemory(Option<DuplexStream>);

    impl Listener for InMemory {
        type Io = DuplexStream;
        type Addr = ();

        async fn accept(&mut self) -> (DuplexStream, ()) {
            let Some(connection) = self.0.take() else { return pending().await };
            (connection, ())
        }

        fn local_addr(&self) -> std::io::Result<()> {
            Ok(())
        }
    }

    /// How long the server keeps the socket of a page that answers so many heartbeats and then falls silent.
    async fn lifetime(answered: u32) -> Duration {
        let ((mut page, connection), (report, mut closed)) = (duplex(64 << 10), mpsc::unbounded_channel());
        let open = get(async move |upgrade: WebSocketUpgrade| {
            Socket::accept(upgrade, CancellationToken::new(), pending(), async move |mut socket| {
                report.send(socket.receive().await.is_err()).unwrap();
            })
        });
        tokio::spawn(axum::serve(InMemory(Some(connection)), Router::new().route("/", open)).into_future());
        let began = Instant::now();
        page.write_all(HANDSHAKE).await.unwrap();
        for _ in 0..answered {
            sleep(HEARTBEAT).await;
            page.write_all(PONG).await.unwrap();
        }
        assert_eq!(tokio::time::timeout(2 * IDLE_TIMEOUT, closed.recv()).await, Ok(Some(true)));
        began.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn a_socket_is_closed_at_the_first_heartbeat_after_its_page_has_been_silent_for_too_long() {
        for answered in [0, 100] {
            assert_eq!(lifetime(answered).await, answered * HEARTBEAT + IDLE_TIMEOUT + HEARTBEAT);
        }
    }
}
