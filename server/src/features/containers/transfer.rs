//! Downloads and uploads. With `check=true` a download only says whether it would start, since a browser does not
//! show why one failed.

use std::future::ready;
use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, TryStreamExt};
use kubridge_api::Caller;
use kubridge_backend::Connection;
use kubridge_backend::features::containers::files::{Download, Overwrite};
use kubridge_backend::features::containers::revocation::TransferKind;
use kubridge_backend::features::containers::{files, logs, revocation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::path_segment;
use kubridge_model::base::route::Query;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::text;

use super::interrupt::until;
use super::query::container;
use crate::identity::Session;
use crate::limits::quotas::{Permit, Quota};
use crate::refusal::Refusal;
use crate::state::AppState;

pub async fn download_log(
    State(state): State<Arc<AppState>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    RawQuery(query): RawQuery,
) -> Result<Response, Refusal> {
    let permit = state.quotas.acquire(Quota::Transfer, &caller.principal)?;
    let query = Query::parse(&query.unwrap_or_default());
    let (container, previous) = (container(&query)?, query.get("previous") == Some("true"));
    let connection = caller.connect(&container.pod.cluster)?;
    let content = logs::download(&connection, &container, previous).await?;
    if query.get("check").is_some() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let name = format!("{}_{}{}.log", container.pod.name, container.container, if previous { "_previous" } else { "" });
    Ok(attachment(
        Download { name, size: None, content },
        permit,
        revoked(TransferKind::Log, session, connection, container),
    ))
}

pub async fn download(
    State(state): State<Arc<AppState>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    RawQuery(query): RawQuery,
) -> Result<Response, Refusal> {
    let permit = state.quotas.acquire(Quota::Transfer, &caller.principal)?;
    let query = Query::parse(&query.unwrap_or_default());
    let container = container(&query)?;
    let (connection, path) = (caller.connect(&container.pod.cluster)?, query.get("path").unwrap_or_default());
    if query.get("check").is_some() {
        files::check_download(&connection, &container, path).await?;
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let download = files::download(&connection, &container, path).await?;
    Ok(attachment(download, permit, revoked(TransferKind::Download, session, connection, container)))
}

/// Waits until a transfer may not go on, and says why.
async fn revoked(transfer: TransferKind, session: Session, connection: Connection, container: ContainerRef) -> Error {
    let signed_out = text!("The sign-in ended before the transfer did.", "传输完成之前，登录会话已结束。");
    tokio::select! {
        () = session.ended() => Error::new(ErrorKind::SignedOut, signed_out),
        why = revocation::transfer_revoked(&connection, transfer, &container.pod) => why,
    }
}

/// Whatever it holds, it is never shown as a page of this origin.
fn attachment(
    Download { name, size, content }: Download,
    permit: Permit,
    revoked: impl Future<Output = Error> + Send + 'static,
) -> Response {
    let content = until(content, revoked).inspect(move |_| {
        let _held = &permit;
    });
    let headers = [
        ("content-type", "application/octet-stream".to_owned()),
        ("content-disposition", format!("attachment; filename*=UTF-8''{}", path_segment(&name))),
        ("cache-control", "no-store, no-transform".to_owned()),
        ("x-accel-buffering", "no".to_owned()),
    ];
    let mut response = (headers, Body::from_stream(content)).into_response();
    response.headers_mut().extend(size.map(|size| (header::CONTENT_LENGTH, HeaderValue::from(size))));
    response
}

pub async fn upload(
    State(state): State<Arc<AppState>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    RawQuery(query): RawQuery,
    body: Body,
) -> Result<StatusCode, Refusal> {
    let permit = state.quotas.acquire(Quota::Transfer, &caller.principal)?;
    let query = Query::parse(&query.unwrap_or_default());
    let container = container(&query)?;
    let size = query.get("size").and_then(|size| size.parse().ok());
    let size = size.ok_or_else(|| Error::invalid(text!("An upload must state its size.", "上传时必须指明大小。")))?;
    let overwrite = match query.get("overwrite") {
        Some("atomically") => Overwrite::Atomically,
        Some("in-place") => Overwrite::InPlace,
        _ => Overwrite::Never,
    };
    let connection = caller.connect(&container.pod.cluster)?;
    // A task of its own: a handler is dropped with its connection, and the container must still hear of the end.
    let upload = tokio::spawn(async move {
        let _held = permit;
        let file = (query.get("path").unwrap_or_default(), query.get("version").unwrap_or_default());
        // A body that breaks off is just short, which the container notices.
        let sent = body.into_data_stream().take_while(|chunk| ready(chunk.is_ok())).map_err(Error::internal);
        let mut content = until(sent, revoked(TransferKind::Upload, session, connection.clone(), container.clone()));
        let uploaded = match query.get("folder") {
            Some("true") => {
                files::upload_folder(&connection, &container, file.0, overwrite, (size, &mut content)).await
            }
            _ => files::upload(&connection, &container, file, overwrite, (size, &mut content)).await,
        };
        // A browser that is still sending sees a broken connection instead of the reason.
        while let Some(Ok(_)) = content.next().await {}
        uploaded
    });
    upload.await.map_err(Error::internal)??;
    Ok(StatusCode::NO_CONTENT)
}
