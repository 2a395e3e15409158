//! Kuboard's envelope: `{"code":200,"data":…}`, or `{"code":N,"message":…}` with that HTTP status.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use kubridge_backend::features::pipelines::PipelineWrite;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource;
use kubridge_model::features::pipelines::outcome::{WaitOutcome, WaitReport};
use kubridge_model::features::pipelines::request::PipelineRequest;
use kubridge_model::features::workloads::summary::partial_rollout_reason;
use kubridge_model::kube::views::Object;
use kubridge_model::kube::views::RollingWorkload;
use serde_json::{Value, json};

use crate::refusal;

pub struct Reply {
    status: StatusCode,
    message: Option<String>,
    /// An error has it too, if the change was made all the same.
    data: Option<Value>,
}

impl Reply {
    pub fn failure(status: StatusCode, message: &str) -> Self {
        Self { status, message: Some(message.to_owned()), data: None }
    }

    pub fn written(PipelineRequest { workload, dry_run, .. }: &PipelineRequest, write: &PipelineWrite) -> Self {
        let images = write.changes.iter().map(|one| json!({"container": one.name, "from": one.from, "to": one.to}));
        let mut data = json!({
            "cluster": workload.cluster, "kind": resource::split(&workload.resource).0,
            "namespace": workload.namespace, "name": workload.name, "dryRun": dry_run,
            "generation": Object::of(&write.written).metadata().generation(), "images": images.collect::<Vec<_>>(),
        });
        if let Some(hold) = partial_rollout_reason(RollingWorkload::of(&write.written)) {
            data["warning"] = json!(hold.en);
        }
        Self { status: StatusCode::OK, message: None, data: Some(data) }
    }

    pub fn with_rollout(mut self, report: &WaitReport) -> Self {
        self.data.get_or_insert_default()["rollout"] = json!(report);
        let (status, words) = match report.outcome {
            WaitOutcome::Complete => return self,
            WaitOutcome::Failed => (StatusCode::FAILED_DEPENDENCY, "failed"),
            WaitOutcome::Held => (StatusCode::FAILED_DEPENDENCY, "is held back"),
            WaitOutcome::Superseded => (StatusCode::CONFLICT, "was superseded"),
            WaitOutcome::TimedOut => (StatusCode::GATEWAY_TIMEOUT, "did not finish in time"),
        };
        let cause = if report.causes.is_empty() { report.status.clone() } else { report.causes.join(" ") };
        Self { status, message: Some(format!("The change was made, but its rollout {words}. {cause}")), ..self }
    }

    pub fn unfollowed(self, Self { status, message, .. }: Self) -> Self {
        let cause = message.unwrap_or_default();
        Self {
            status,
            message: Some(format!("The change was made, but its rollout cannot be followed. {cause}")),
            ..self
        }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        // An internal detail can describe the database, and the caller may be anyone.
        let detail = error.detail.as_ref().filter(|_| error.kind != ErrorKind::Internal);
        // The cluster's own words are given once, though many messages quote them.
        let message = match detail.filter(|detail| !error.message.en.contains(*detail)) {
            Some(detail) => format!("{error} ({detail})"),
            None => error.to_string(),
        };
        Self::failure(refusal::status(error.kind), &message)
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let mut body = json!({"code": self.status.as_u16()});
        for (name, value) in [("message", self.message.map(Value::String)), ("data", self.data)] {
            value.into_iter().for_each(|value| body[name] = value);
        }
        // The line end keeps the next line of a build log apart.
        let mut response =
            (self.status, [(header::CONTENT_TYPE, "application/json")], format!("{body}\n")).into_response();
        response.headers_mut().extend(match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            StatusCode::METHOD_NOT_ALLOWED => Some((header::ALLOW, HeaderValue::from_static("POST"))),
            _ => None,
        });
        response
    }
}
