//! Finding a workload's pods. Labels only narrow the search; ownership decides.

use serde_json::Value;

use crate::base::error::Error;
use crate::kube::resources::{CRON_JOBS, DEPLOYMENTS, JOBS, REPLICA_SETS};
use crate::kube::selector::Selector;
use crate::kube::views::{CronJob, Workload};
use crate::text;

/// A label selector that all the pods of an object of any kind match.
pub fn pod_selector(resource: &str, object: &Value) -> Result<String, Error> {
    let (own, job) = (Workload::of(object).spec(), CronJob::of(object).spec().job_template());
    if job.spec().manual_selector() {
        Ok(Selector::of(job.spec().selector()).to_string())
    } else if job.exists() {
        Ok("job-name".to_owned())
    } else if own.template().spec().containers().raw().is_null() {
        Err(Error::invalid(text!("{resource} have no containers.", "{resource} 没有容器。")))
    } else {
        Ok(Selector::of(own.selector()).to_string())
    }
}

/// The resource through which a workload owns its pods, unless it controls them itself.
pub fn intermediate(resource: &str) -> Option<&'static str> {
    match resource {
        DEPLOYMENTS => Some(REPLICA_SETS),
        CRON_JOBS => Some(JOBS),
        _ => None,
    }
}
