//! Waiting for the rollout that a write has started.

use std::time::Duration;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::pipelines::outcome::{WaitOutcome, WaitReport};
use kubridge_model::features::rollouts::WorkloadRef;
use kubridge_model::kube::views::RollingWorkload;
use serde_json::Value;
use tokio::time::Instant;

use super::follow::{SourceValues, follow_sources};
use crate::Connection;

/// How long new pods must fail without a break. The kubelet's first retry of a pull or a start comes after 10 s.
const FAILING_FOR: Duration = Duration::from_secs(20);

pub(crate) async fn await_rollout(
    connection: &Connection,
    place: &ObjectRef,
    written: &Value,
    timeout: Duration,
) -> Result<WaitReport, Error> {
    let mut changes = follow_sources(connection.clone(), &WorkloadRef::of(place, RollingWorkload::of(written)), false);
    let (deadline, mut given_up, mut report) = (Instant::now() + timeout, None::<Instant>, WaitReport::unseen());
    while report.outcome == WaitOutcome::TimedOut {
        let until = given_up.map_or(deadline, |given_up| given_up.min(deadline));
        match tokio::time::timeout_at(until, changes.next()).await {
            Ok(Some(Ok(SourceValues { state, related, .. }))) => {
                report = WaitReport::of(
                    &related.snapshot(place, &state.object),
                    state.deleted,
                    RollingWorkload::of(written),
                );
                given_up = report.failing.then(|| given_up.unwrap_or(Instant::now() + FAILING_FOR));
            }
            Ok(Some(Err(error))) if error.kind == ErrorKind::Unreachable => report.causes = vec![error.message.en],
            Ok(Some(Err(error))) => return Err(error),
            Err(_) if until < deadline => report.outcome = WaitOutcome::Failed,
            Err(_) | Ok(None) => break,
        }
    }
    Ok(report)
}
