//! The routes for CI/CD pipelines. They take an access key and no cookie, so no other site can borrow a sign-in for them.

mod reply;
mod request;

use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use kubridge_backend::features::pipelines::access_keys;
use kubridge_model::base::error::Error;
use kubridge_model::features::pipelines::request::read;
use kubridge_model::features::pipelines::{PREFIX, PipelineAction};
use serde_json::{Value, json};

use self::reply::Reply;
use crate::state::AppState;

/// Answers any method on `{PREFIX}/{*action}`, so that every mistake gets a reply in the same shape.
pub async fn call(State(state): State<Arc<AppState>>, request: Request) -> Result<Reply, Reply> {
    let (head, body) = request.into_parts();
    let bearer = access_keys::authenticate(&state.console, request::access_key(&head.headers)?).await?;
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
    let body = request::body(body).await?;
    let (call, wait) = read(action, head.uri.query().unwrap_or_default(), &body)
        .map_err(|cause| Reply::failure(StatusCode::BAD_REQUEST, &cause))?;

    let write = bearer.execute(&call).await?;
    let reply = Reply::written(&call, &write);
    let Some(timeout) = wait.filter(|_| !call.dry_run) else { return Ok(reply) };
    Ok(match state.stopping.run_until_cancelled(write.outcome(timeout)).await {
        Some(Ok(report)) => reply.with_rollout(&report),
        Some(Err(error)) => reply.unfollowed(error.into()),
        None => reply.unfollowed(Reply::failure(StatusCode::SERVICE_UNAVAILABLE, "Kubridge is shutting down.")),
    })
}

/// It tells nothing of any cluster, so it needs no key.
pub async fn description(State(state): State<Arc<AppState>>) -> Result<Json<Value>, Reply> {
    let mut description: Value = serde_yaml::from_str(include_str!("openapi.yaml")).map_err(Error::internal)?;
    description["servers"] = json!([{"url": format!("{}{PREFIX}", state.base_path)}]);
    Ok(Json(description))
}
