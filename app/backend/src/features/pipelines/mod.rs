//! Carrying out a pipeline's call.

pub mod access_keys;

use std::time::Duration;

use jiff::Timestamp;
use kubridge_model::actions::refusal;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::pipelines::outcome::WaitReport;
use kubridge_model::features::pipelines::request::PipelineRequest;
use kubridge_model::features::pipelines::{PipelineAction, images};
use kubridge_model::features::workloads::actions::restart::restart_by_name;
use kubridge_model::kube::image;
use kubridge_model::kube::image::ImageChange;
use kubridge_model::kube::views::RollingWorkload;
use kubridge_model::kube::views::{Object, Workload};
use serde_json::Value;

use crate::features::pipelines::access_keys::Bearer;
use crate::features::rollouts;
use crate::store::audit::AuditEntry;
use crate::{Call, Connection, PatchType, actions};

pub struct PipelineWrite {
    /// The workload as the call left it, or would have.
    pub written: Value,
    pub changes: Vec<ImageChange>,
    workload: ObjectRef,
    connection: Connection,
}

impl Bearer {
    pub async fn execute(&self, request: &PipelineRequest) -> Result<PipelineWrite, Error> {
        let asked = [request.action.name()].into_iter().chain(request.images.values().map(String::as_str));
        let origin = format!("{}: {}", self.title(), asked.collect::<Vec<_>>().join(" "));
        let prepared = self.prepare(request).await;
        // A write is recorded by its connection. This is for a call that did not get so far.
        if prepared.is_err() && !request.dry_run {
            let entry = AuditEntry::about(request.action.name(), &request.workload).detail(&origin);
            self.console.audit(&self.principal, entry.outcome(&prepared)).await;
        }
        let (connection, call, changes) = prepared?;
        let connection = connection.with_origin(&origin);
        let call = call.audited_as(request.action.name());
        let sent = connection.send(call.parameter("dryRun", if request.dry_run { "All" } else { "" })).await;
        let written = sent.map_err(|error| refusal::explain_failed_test(error, &request.workload))?.body;
        Ok(PipelineWrite { written, changes, workload: request.workload.clone(), connection })
    }

    async fn prepare(&self, request: &PipelineRequest) -> Result<(Connection, Call, Vec<ImageChange>), Error> {
        let PipelineRequest { action, workload, images, .. } = request;
        let connection = self.connect(*action, workload)?;
        connection.require_writable()?;
        actions::require_on_shared_console(&connection, &action.permission(workload)).await?;
        let current = connection.get(workload).await;
        if *action == PipelineAction::RestartWorkload {
            // A role may hold `patch` without `get`.
            let forbidden = current.as_ref().is_err_and(|error| error.kind == ErrorKind::Forbidden);
            let current = if forbidden { Value::Null } else { current? };
            let write = restart_by_name(workload, RollingWorkload::of(&current), Timestamp::now())?;
            return Ok((connection, actions::call(&write), Vec::new()));
        }
        let current = current?;
        let changes = images::changes(&image::in_use(Workload::of(&current)), images).map_err(Error::invalid)?;
        let target = Target { object: workload.clone(), uid: Object::of(&current).metadata().uid().to_owned() };
        Ok((connection, Call::patch(workload, PatchType::Json, &image::patch(&target, &changes)), changes))
    }
}

impl PipelineWrite {
    pub async fn outcome(&self, timeout: Duration) -> Result<WaitReport, Error> {
        rollouts::await_rollout(&self.connection, &self.workload, &self.written, timeout).await
    }
}
