//! Horizontal pod autoscalers.

use super::{List, Object, ObjectReference};

views! {
    HorizontalPodAutoscaler: Object as [autoscaling::HorizontalPodAutoscaler] {
        spec: HorizontalPodAutoscalerSpec<'a>,
        status: HorizontalPodAutoscalerStatus<'a>,
    }

    HorizontalPodAutoscalerSpec as [autoscaling::HorizontalPodAutoscalerSpec] {
        scale_target_ref = "scaleTargetRef": ObjectReference<'a>,
        min_replicas = "minReplicas": Option<i64>,
        max_replicas = "maxReplicas": i64,
        metrics: List<'a, Metric<'a>>,
    }

    HorizontalPodAutoscalerStatus as [autoscaling::HorizontalPodAutoscalerStatus] {
        current_replicas = "currentReplicas": i64,
        current_metrics = "currentMetrics": List<'a, Metric<'a>>,
    }

    /// One of its fields exists.
    Metric as [autoscaling::MetricSpec, autoscaling::MetricStatus] {
        resource: MetricSource<'a>,
        container_resource = "containerResource": MetricSource<'a>,
        pods: MetricSource<'a>,
        object: MetricSource<'a>,
        external: MetricSource<'a>,
    }

    /// A resource has a `name`, and the others a `metric`. The spec has the `target`, and the status the `current` value.
    MetricSource as [
        autoscaling::ResourceMetricSource,
        autoscaling::ResourceMetricStatus,
        autoscaling::PodsMetricSource,
        autoscaling::PodsMetricStatus
    ] {
        name: &'a str,
        metric: MetricIdentifier<'a>,
        target: MetricValue<'a>,
        current: MetricValue<'a>,
    }

    MetricIdentifier as [autoscaling::MetricIdentifier] {
        name: &'a str,
    }

    MetricValue as [autoscaling::MetricTarget, autoscaling::MetricValueStatus] {
        average_utilization = "averageUtilization": Option<i64>,
        average_value = "averageValue": Option<&'a str>,
        value: Option<&'a str>,
    }
}
