//! The routes that stream from and to containers. The cookie signs each in, so no URL holds a credential.

mod interrupt;
mod logs;
mod socket;
mod terminal;
mod transfer;

use std::sync::Arc;

use axum::Router;
use axum::routing::get;
use kubridge_model::base::error::Error;
use kubridge_model::base::route::Query;
use kubridge_model::features::containers::ContainerRef;
use kubridge_model::text;

use crate::routes::Server;

/// Over HTTP/2, a WebSocket opens with CONNECT.
pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/logs", get(logs::follow).connect(logs::follow))
        .route("/api/log", get(transfer::download_log))
        .route("/api/terminal", get(terminal::open).connect(terminal::open))
        .route("/api/file", get(transfer::download).put(transfer::upload))
}

fn container(query: &Query) -> Result<ContainerRef, Error> {
    ContainerRef::from_query(query).ok_or_else(|| {
        Error::invalid(text!(
            "This address must name a cluster, a namespace, a pod and a container.",
            "该地址必须指定集群、名称空间、容器组和容器。"
        ))
    })
}
