//! A log page's WebSocket. The page sends a [`Request`], and then any text once it has shown each batch: a browser
//! cannot slow a WebSocket down, so without that a flood would pile up in it.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use futures::future::BoxFuture;
use kubridge_api::Caller;
use kubridge_backend::features::containers::logs::{Batch, LogSession};
use kubridge_backend::features::containers::{logs, revocation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Query;
use kubridge_model::features::containers::logs::{Following, LogOptions};
use serde::{Deserialize, Serialize};

use super::socket::{Closed, Socket};
use crate::identity::Session;
use crate::limits::seats::Use;
use crate::routes::Server;

const PACE: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
struct Request {
    object: ObjectRef,
    /// The page's own, as [`LogOptions::from_url`] reads it.
    query: String,
    resume: Option<String>,
}

#[derive(Serialize)]
enum News {
    Following(Following),
    Batch(Batch),
    Failed(Error),
}

pub async fn follow(
    State(server): State<Arc<Server>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let seat = server.seats.take(Use::Log, &caller.principal);
    Socket::accept(upgrade, &server, &session, async move |mut socket| {
        let talked = match seat {
            Ok(_seat) => talk(&mut socket, &caller).await,
            Err(error) => socket.tell(&News::Failed(error)).await,
        };
        if talked.is_ok() {
            socket.linger().await;
        }
    })
}

async fn talk(socket: &mut Socket, caller: &Caller) -> Result<(), Closed> {
    let request = socket.receive().await?.into_data();
    let (logs, mut revoked) = match start(caller, &request).await {
        Ok(started) => started,
        // The page tries again, and meanwhile says why it waits.
        Err(error) if matches!(error.kind, ErrorKind::Unreachable | ErrorKind::Credentials) => {
            return socket.tell(&News::Following(Following { error: Some(error), ..Following::default() })).await;
        }
        Err(error) => return socket.tell(&News::Failed(error)).await,
    };
    let mut ticks = tokio::time::interval(PACE);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut ready = true;
    loop {
        tokio::select! {
            receipt = socket.receive() => ready = receipt.map(|_| true)?,
            error = &mut revoked => return socket.tell(&News::Failed(error)).await,
            _ = ticks.tick() => {
                if logs.is_over() {
                    return Err(Closed);
                }
                let (following, batch) = logs.take_updates(ready);
                ready &= batch.is_none();
                for take_updates in following.map(News::Following).into_iter().chain(batch.map(News::Batch)) {
                    socket.tell(&take_updates).await?;
                }
            }
        }
    }
}

async fn start(caller: &Caller, request: &[u8]) -> Result<(LogSession, BoxFuture<'static, Error>), Error> {
    let Request { object, query, resume } = serde_json::from_slice(request).map_err(Error::internal)?;
    let options = LogOptions::from_url(&Query::parse(&query))?;
    let connection = caller.connect(&object.cluster)?;
    let logs = logs::follow(&connection, &object, options, resume.as_deref()).await?;
    Ok((logs, Box::pin(async move { revocation::logs_refused(&connection, &object).await })))
}
