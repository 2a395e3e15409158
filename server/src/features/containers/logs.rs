//! A log page's WebSocket.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use futures::future::BoxFuture;
use kubridge_api::Caller;
use kubridge_backend::features::containers::logs::LogSession;
use kubridge_backend::features::containers::{logs, revocation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::route::Query;
use kubridge_model::features::containers::logs::messages::{LogRequest, ServerMessage};
use kubridge_model::features::containers::logs::{FollowStatus, LogOptions};

use super::socket::{Closed, Socket};
use crate::identity::Session;
use crate::limits::quotas::Quota;
use crate::state::AppState;

const BATCH_INTERVAL: Duration = Duration::from_millis(100);

pub async fn follow(
    State(state): State<Arc<AppState>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let permit = state.quotas.acquire(Quota::Log, &caller.principal);
    Socket::accept(upgrade, state.stopping.clone(), session.ended(), async move |mut socket| {
        let served = match permit {
            Ok(_permit) => serve(&mut socket, &caller).await,
            Err(error) => socket.send_json(&ServerMessage::Failed(error)).await,
        };
        if served.is_ok() {
            socket.linger().await;
        }
    })
}

async fn serve(socket: &mut Socket, caller: &Caller) -> Result<(), Closed> {
    let request = socket.receive().await?.into_data();
    let (logs, mut revoked) = match start(caller, &request).await {
        Ok(started) => started,
        // The page tries again, and meanwhile says why it waits.
        Err(error) if matches!(error.kind, ErrorKind::Unreachable | ErrorKind::Credentials) => {
            return socket
                .send_json(&ServerMessage::Following(FollowStatus { error: Some(error), ..FollowStatus::default() }))
                .await;
        }
        Err(error) => return socket.send_json(&ServerMessage::Failed(error)).await,
    };
    let mut ticks = tokio::time::interval(BATCH_INTERVAL);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut ready = true;
    loop {
        tokio::select! {
            receipt = socket.receive() => ready = receipt.map(|_| true)?,
            error = &mut revoked => return socket.send_json(&ServerMessage::Failed(error)).await,
            _ = ticks.tick() => {
                if logs.is_over() {
                    return Err(Closed);
                }
                let (following, batch) = logs.take_updates(ready);
                ready &= batch.is_none();
                for message in following.map(ServerMessage::Following).into_iter().chain(batch.map(ServerMessage::Batch)) {
                    socket.send_json(&message).await?;
                }
            }
        }
    }
}

async fn start(caller: &Caller, request: &[u8]) -> Result<(LogSession, BoxFuture<'static, Error>), Error> {
    let LogRequest { object, query, resume } = serde_json::from_slice(request).map_err(Error::internal)?;
    let options = LogOptions::from_url(&Query::parse(&query))?;
    let connection = caller.connect(&object.cluster)?;
    let logs = logs::follow(&connection, &object, options, resume.as_deref()).await?;
    Ok((logs, Box::pin(async move { revocation::logs_refused(&connection, &object).await })))
}
