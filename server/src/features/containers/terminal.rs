//! A terminal page's WebSocket.

use std::sync::Arc;

use axum::Extension;
use axum::extract::ws::Message;
use axum::extract::{RawQuery, State, WebSocketUpgrade};
use axum::response::Response;
use futures::future::BoxFuture;
use kubridge_api::Caller;
use kubridge_backend::features::containers::terminal::Terminal;
use kubridge_backend::features::containers::{revocation, terminal};
use kubridge_model::base::error::Error;
use kubridge_model::base::route::Query;
use kubridge_model::features::containers::Shell;
use kubridge_model::features::containers::terminal::{ClientMessage, ServerMessage};
use kubridge_model::text;

use super::query::container;
use super::socket::{Closed, Socket};
use crate::identity::Session;
use crate::limits::quotas::Quota;
use crate::state::AppState;

/// How much output may be on its way to the screen. Past it the program waits, as it would for a slow terminal.
const WINDOW_BYTES: usize = 256 << 10;

pub async fn open(
    State(state): State<Arc<AppState>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    RawQuery(query): RawQuery,
    upgrade: WebSocketUpgrade,
) -> Response {
    // A page cannot read why a handshake failed, so refusals come as messages.
    Socket::accept(upgrade, state.stopping.clone(), session.ended(), async move |mut socket| {
        let _permit = match state.quotas.acquire(Quota::Terminal, &caller.principal) {
            Ok(permit) => permit,
            Err(error) => return finish(socket, Ok(ServerMessage::Failed(error))).await,
        };
        let _running = state.terminals.read().await;
        match start(&caller, &Query::parse(&query.unwrap_or_default())).await {
            Err(error) => finish(socket, Ok(ServerMessage::Failed(error))).await,
            Ok((mut terminal, revoked)) => {
                let last = tokio::select! {
                    last = relay(&mut socket, &mut terminal) => last,
                    error = revoked => Ok(ServerMessage::Failed(error)),
                };
                tokio::join!(finish(socket, last), terminal.hang_up());
            }
        }
    })
}

async fn finish(mut socket: Socket, last: Result<ServerMessage, Closed>) {
    if let Ok(message) = last
        && socket.send_json(&message).await.is_ok()
    {
        socket.linger().await;
    }
}

async fn start(caller: &Caller, query: &Query) -> Result<(Terminal, BoxFuture<'static, Error>), Error> {
    let container = container(query)?;
    let shell = query.get("shell").map(|name| {
        Shell::named(name).ok_or_else(|| {
            Error::invalid(text!(
                "“{name}” is not one of bash, sh, cmd and powershell.",
                "“{name}” 不是 bash、sh、cmd 或 powershell。"
            ))
        })
    });
    let connection = caller.connect(&container.pod.cluster)?;
    let terminal = terminal::open(&connection, &container, shell.transpose()?).await?;
    Ok((terminal, Box::pin(async move { revocation::exec_revoked(&connection, &container.pod).await })))
}

/// Gives the last message for the page, unless the page went first.
async fn relay(socket: &mut Socket, terminal: &mut Terminal) -> Result<ServerMessage, Closed> {
    socket.send_json(&ServerMessage::Started(terminal.shell.program().to_owned())).await?;
    let mut unshown = 0;
    loop {
        tokio::select! {
            output = terminal.output(), if unshown < WINDOW_BYTES => {
                let Some(bytes) = output else { return Ok(terminal.exit_code().await.map_or_else(ServerMessage::Failed, ServerMessage::Exited)) };
                unshown += bytes.len();
                socket.send(Message::binary(bytes)).await?;
            }
            message = socket.receive() => match message? {
                Message::Binary(bytes) => {
                    if let Err(error) = terminal.type_in(bytes) {
                        return Ok(ServerMessage::Failed(error));
                    }
                }
                text => match serde_json::from_slice(&text.into_data()).map_err(|_| Closed)? {
                    ClientMessage::Resize(columns, rows) => terminal.resize(columns, rows).await,
                    ClientMessage::Shown(bytes) => unshown = unshown.saturating_sub(bytes),
                },
            },
        }
    }
}
