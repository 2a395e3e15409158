//! The routes for CI/CD pipelines. They take an access key and no cookie, so no other site can borrow a sign-in for them.

mod reply;
mod request;

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use kubridge_backend::features::pipelines::access_keys;
use kubridge_model::base::error::Error;
use kubridge_model::features::pipelines::{PREFIX, PipelineAction};
use serde_json::{Value, json};

use self::reply::Reply;
use crate::routes::Server;

const MAX_BODY_BYTES: usize = 64 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);

/// Answers any method on `{PREFIX}/{*action}`, so that every mistake gets a reply in the same shape.
pub async fn call(State(server): State<Arc<Server>>, request: Request) -> Result<Reply, Reply> {
    let (head, body) = request.into_parts();
    let bearer = access_keys::authenticate(&server.console, request::access_key(&head.headers)?).await?;
    let name = head.uri.path().strip_prefix(PREFIX).unwrap_or_default().trim_matches('/');
    let action = PipelineAction::ALL.into_iter().find(|action| action.name() == name).ok_or_else(|| {
        Reply::failure(
            StatusCode::NOT_FOUND,
            "There is no such call. The two are update-image-tag and restart-workload.",
        )
    })?;
    if head.method != Method::POST {
        return Err(Reply::failure(StatusCode::METHOD_NOT_ALLOWED, "Send this call with POST."));
    }
    let body = tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, MAX_BODY_BYTES)).await;
    let body = body.map_err(|_| Reply::failure(StatusCode::REQUEST_TIMEOUT, "The body did not arrive in time."))?;
    let body =
        body.map_err(|_| Reply::failure(StatusCode::PAYLOAD_TOO_LARGE, "The body is over 64 KiB, or was cut off."))?;
    let (order, wait) = request::read(action, head.uri.query().unwrap_or_default(), &body)
        .map_err(|cause| Reply::failure(StatusCode::BAD_REQUEST, &cause))?;

    let release = bearer.execute(&order).await?;
    let reply = Reply::released(&order, &release);
    let Some(patience) = wait.filter(|_| !order.dry_run) else { return Ok(reply) };
    Ok(match server.stopping.run_until_cancelled(release.outcome(patience)).await {
        Some(Ok(report)) => reply.with_rollout(&report),
        Some(Err(error)) => reply.unfollowed(error.into()),
        None => reply.unfollowed(Reply::failure(StatusCode::SERVICE_UNAVAILABLE, "Kubridge is shutting down.")),
    })
}

/// It tells nothing of any cluster, so it needs no key.
pub async fn description(State(server): State<Arc<Server>>) -> Result<Json<Value>, Reply> {
    let mut description: Value = serde_yaml::from_str(include_str!("openapi.yaml")).map_err(Error::internal)?;
    description["servers"] = json!([{"url": format!("{}{PREFIX}", server.base_path)}]);
    Ok(Json(description))
}
