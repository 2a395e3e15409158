//! Where a kind keeps its pod template. A kind that is not named here is read as a workload.

use serde_json::Value;

use crate::kube::resources::{CRON_JOBS, DEPLOYMENTS, PODS};
use crate::kube::views::{CronJob, Pod, PodSpec, PodTemplateSpec, Workload};

/// One resource for each place that a pod spec can have, to try on an object of any kind.
pub const SHAPES: [&str; 3] = [PODS, DEPLOYMENTS, CRON_JOBS];

pub fn template<'a>(resource: &str, object: &'a Value) -> PodTemplateSpec<'a> {
    match resource {
        CRON_JOBS => CronJob::of(object).spec().job_template().spec().template(),
        _ => Workload::of(object).spec().template(),
    }
}

/// The template's spec, or a pod's own.
pub fn spec<'a>(resource: &str, object: &'a Value) -> PodSpec<'a> {
    match resource {
        PODS => Pod::of(object).spec(),
        _ => template(resource, object).spec(),
    }
}

/// The dotted path to [`spec`].
pub fn spec_path(resource: &str) -> &'static str {
    match resource {
        PODS => "spec",
        CRON_JOBS => "spec.jobTemplate.spec.template.spec",
        _ => "spec.template.spec",
    }
}
