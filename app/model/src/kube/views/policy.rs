//! Disruption budgets.

use super::{LabelSelector, Object};

views! {
    PodDisruptionBudget: Object as [policy::PodDisruptionBudget] {
        spec: PodDisruptionBudgetSpec<'a>,
        status: PodDisruptionBudgetStatus<'a>,
    }

    PodDisruptionBudgetSpec as [policy::PodDisruptionBudgetSpec] {
        selector: LabelSelector<'a>,
        unhealthy_pod_eviction_policy = "unhealthyPodEvictionPolicy": &'a str,
    }

    PodDisruptionBudgetStatus as [policy::PodDisruptionBudgetStatus] {
        disruptions_allowed = "disruptionsAllowed": i64,
        current_healthy = "currentHealthy": i64,
        desired_healthy = "desiredHealthy": i64,
    }
}
