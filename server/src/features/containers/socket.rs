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

use crate::identity::Session;
use crate::routes::Server;

const HEARTBEAT: Duration = Duration::from_secs(5);
/// A browser answers pings even in a hidden tab, so one that is silent for this long is gone.
const SILENCE: Duration = Duration::from_secs(60);
const MAX_MESSAGE_BYTES: usize = 256 << 10;

pub struct Socket {
    socket: WebSocket,
    beats: Interval,
    heard: Instant,
    signed_out: Shared<BoxFuture<'static, ()>>,
    stopping: CancellationToken,
}

pub struct Closed;

impl Socket {
    pub fn accept<Talk: Future<Output = ()> + Send + 'static>(
        upgrade: WebSocketUpgrade,
        server: &Server,
        session: &Session,
        talk: impl FnOnce(Self) -> Talk + Send + 'static,
    ) -> Response {
        let (stopping, signed_out) = (server.stopping.clone(), session.ended().boxed().shared());
        upgrade.max_message_size(MAX_MESSAGE_BYTES).on_upgrade(move |socket| {
            let mut beats = tokio::time::interval(HEARTBEAT);
            beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
            talk(Self { socket, beats, heard: Instant::now(), signed_out, stopping })
        })
    }

    /// The page's next text or binary message. Heartbeats go out while this waits, and it is safe to cancel.
    pub async fn receive(&mut self) -> Result<Message, Closed> {
        loop {
            tokio::select! {
                () = self.stopping.cancelled() => return Err(Closed),
                () = self.signed_out.clone() => return Err(Closed),
                message = self.socket.recv() => {
                    self.heard = Instant::now();
                    match message {
                        Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                        Some(Ok(Message::Close(_)) | Err(_)) | None => return Err(Closed),
                        Some(Ok(message)) => return Ok(message),
                    }
                }
                _ = self.beats.tick() => {
                    if self.heard.elapsed() > SILENCE {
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
        tokio::time::timeout(SILENCE, self.socket.send(message)).await.map_err(|_| Closed)?.map_err(|_| Closed)
    }

    pub async fn tell(&mut self, take_updates: &impl Serialize) -> Result<(), Closed> {
        self.send(Message::text(serde_json::to_string(take_updates).map_err(|_| Closed)?)).await
    }

    /// Waits for the page to close, which it does on hearing the last news. Closing first, with its messages
    /// unread, would reset the connection and could take those news along.
    pub async fn linger(mut self) {
        let _ = tokio::time::timeout(HEARTBEAT, async { while self.receive().await.is_ok() {} }).await;
    }
}
