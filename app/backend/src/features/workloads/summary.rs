//! Reading a workload for the dialog that will change it.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::summary::{WorkloadSummary, partial_rollout_reason};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::views::RollingWorkload;

use crate::{Call, Connection, actions, review};

/// What to show before a workload is scaled, or else before its pod template is changed.
pub async fn summary(connection: &Connection, target: &Target, scaling: bool) -> Result<WorkloadSummary, Error> {
    let workload = match actions::get_target(connection, target).await {
        // A role made for scaling may hold the subresource alone.
        Err(error) if scaling && error.kind == ErrorKind::Forbidden => {
            connection.send(Call::new(Verb::Get, &target.object).subresource("scale")).await?.body
        }
        other => other?,
    };
    let workload = RollingWorkload::of(&workload);
    let notices = match scaling {
        true => review::autoscaler_notices(connection, &target.object).await,
        false => partial_rollout_reason(workload).into_iter().collect(),
    };
    Ok(WorkloadSummary::of(workload, notices))
}
