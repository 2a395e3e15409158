//! What is kept of a kind that makes pods.

use std::sync::Arc;

use serde_json::Value;

use super::event::EventFacts;
use super::pod_spec::PodSpecFacts;
use crate::cache::interner::{Interner, Labels};
use crate::kube::conditions::{KeptCondition, second_of};
use crate::kube::pod_template;
use crate::kube::resources::{CRON_JOBS, DAEMON_SETS, DEPLOYMENTS, JOBS, STATEFUL_SETS};
use crate::kube::views::{
    Condition, ControllerRevision, CronJob, DaemonSet, Deployment, Job, NonEmpty, Object, ReplicaSet, StatefulSet,
};
use crate::kube::well_known::DEPLOYMENT_REVISION;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WorkloadFacts {
    /// Those of its pods.
    pub labels: Labels,
    pub spec: Arc<PodSpecFacts>,
    pub desired: i64,
    pub ready: i64,
    /// Of a Deployment: for how long a pod must be ready before the rollout goes on.
    pub min_ready_seconds: i64,
    /// Its controller has pods to create.
    pub lacks_pods: bool,
    pub replacement: Replacement,
    /// How many seconds a rollout or a Job may take, if there is a limit.
    pub deadline: Option<i64>,
    /// Those that tell of trouble, or of a Job's end.
    conditions: Box<[KeptCondition]>,
    pub schedule: Option<Box<Schedule>>,
    /// Of a CronJob, in seconds since the Unix epoch, or 0.
    pub last_success: i64,
    /// Of a DaemonSet that wants no pod.
    pub node_selector: Option<Box<str>>,
}

/// When a broken pod makes way for one of the present template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replacement {
    #[default]
    Automatic,
    OnDelete,
    /// A StatefulSet that goes pod by pod waits for it. Pods from this ordinal on come back with the present template.
    InOrder(i64),
}

/// Of a CronJob that is not suspended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub expression: String,
    pub time_zone: String,
    /// In seconds since the Unix epoch. Before the first run, its creation.
    pub last_run: i64,
    pub forbids_overlap: bool,
    pub starting_deadline: Option<i64>,
}

/// The number of a Deployment's ReplicaSet or of a ControllerRevision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(pub i64);

impl Revision {
    pub fn of_replica_set(set: ReplicaSet) -> Option<Self> {
        let number = set.metadata().annotations().get(DEPLOYMENT_REVISION)?.parse().ok()?;
        (set.metadata().controller().kind() == "Deployment").then_some(Self(number))
    }

    pub fn of(revision: ControllerRevision) -> Self {
        Self(revision.revision())
    }
}

impl WorkloadFacts {
    pub fn of(resource: &str, object: &Value, interner: &mut Interner) -> Self {
        let template = pod_template::template(resource, object);
        let is_notable = |condition: &Condition| match condition.type_() {
            "Available" | "Progressing" => condition.is_false(),
            _ => condition.is_true(),
        };
        let own = match resource {
            DEPLOYMENTS => Self::of_deployment(Deployment::of(object)),
            DAEMON_SETS => Self::of_daemon_set(DaemonSet::of(object)),
            STATEFUL_SETS => Self::of_stateful_set(StatefulSet::of(object)),
            JOBS => Self::of_job(Job::of(object)),
            CRON_JOBS => Self::of_cron_job(CronJob::of(object)),
            _ => {
                let set = ReplicaSet::of(object);
                Self { desired: set.spec().replicas(), ready: set.status().ready_replicas(), ..Self::default() }
            }
        };
        Self {
            labels: interner.pairs(template.metadata().labels().iter()),
            spec: PodSpecFacts::of_template(template.spec(), interner),
            conditions: Object::of(object).conditions().iter().filter(is_notable).map(KeptCondition::of).collect(),
            ..own
        }
    }

    pub fn condition(&self, type_: &str) -> Option<&KeptCondition> {
        self.conditions.iter().find(|condition| condition.type_ == type_)
    }

    /// The words with which the API server refuses its pods, and since when. `events` are those about it.
    pub fn refusal(&self, events: impl FnOnce() -> Vec<EventFacts>) -> Option<(String, i64)> {
        let no_set = self.condition("Progressing").filter(|one| one.reason == "ReplicaSetCreateError");
        if let Some(condition) = self.condition("ReplicaFailure").filter(|one| one.reason != "FailedDelete").or(no_set)
        {
            return Some((condition.message.clone(), condition.since));
        }
        // A StatefulSet's claim is made before its pod.
        let is_attempt = |one: &EventFacts| {
            one.reason == "FailedCreate" || (one.reason == "SuccessfulCreate" && !one.message.contains("Claim "))
        };
        let latest = self
            .lacks_pods
            .then(events)?
            .into_iter()
            .filter(is_attempt)
            .max_by_key(|one| (one.last.clone(), one.written))?;
        (latest.reason == "FailedCreate").then(|| (latest.message.to_string(), second_of(&latest.first)))
    }

    /// Of a Job: the condition that says why, from the moment that its failure is certain.
    pub fn failure(&self) -> Option<&KeptCondition> {
        self.condition("Failed").or(self.condition("FailureTarget"))
    }

    pub fn has_succeeded(&self) -> bool {
        self.condition("Complete").or(self.condition("SuccessCriteriaMet")).is_some()
    }

    fn of_deployment(deployment: Deployment) -> Self {
        let (desired, ready) = (deployment.spec().replicas(), deployment.status().ready_replicas());
        let (deadline, min_ready_seconds) =
            (deployment.spec().progress_deadline_seconds(), deployment.spec().min_ready_seconds());
        Self { desired, ready, deadline, min_ready_seconds, ..Self::default() }
    }

    fn of_daemon_set(set: DaemonSet) -> Self {
        let (status, desired) = (set.status(), set.status().desired_number_scheduled());
        let on_delete = set.spec().update_strategy().type_() == "OnDelete";
        let is_outdated = !on_delete && status.updated_number_scheduled() < desired;
        let selector = set.spec().template().spec().node_selector().iter().map(|(key, value)| format!("{key}={value}"));
        let is_idle = desired == 0 && status.observed_generation() >= set.metadata().generation();
        Self {
            desired,
            ready: status.number_ready(),
            lacks_pods: status.current_number_scheduled() < desired || is_outdated || status.observed_generation() == 0,
            replacement: if on_delete { Replacement::OnDelete } else { Replacement::Automatic },
            node_selector: is_idle.then(|| selector.collect::<Vec<_>>().join(",").into()),
            ..Self::default()
        }
    }

    fn of_stateful_set(set: StatefulSet) -> Self {
        let (spec, strategy) = (set.spec(), set.spec().update_strategy());
        let replacement = match (strategy.type_(), spec.pod_management_policy()) {
            ("OnDelete", _) => Replacement::OnDelete,
            (_, "Parallel") => Replacement::Automatic,
            _ => Replacement::InOrder(spec.ordinals().start() + strategy.partition()),
        };
        let (desired, ready) = (spec.replicas(), set.status().ready_replicas());
        Self { desired, ready, lacks_pods: set.status().replicas() < desired, replacement, ..Self::default() }
    }

    fn of_job(job: Job) -> Self {
        let has_ended = ["Complete", "Failed"].iter().any(|end| job.condition(end).is_true());
        let lacks_pods = !has_ended && !job.spec().suspend() && job.status().active() < job.spec().parallelism();
        Self { lacks_pods, deadline: job.spec().active_deadline_seconds(), ..Self::default() }
    }

    fn of_cron_job(cron_job: CronJob) -> Self {
        let (spec, last_run) = (cron_job.spec(), cron_job.status().last_schedule_time().non_empty());
        let schedule = Schedule {
            expression: spec.schedule().to_owned(),
            time_zone: spec.time_zone().to_owned(),
            last_run: second_of(last_run.unwrap_or(cron_job.metadata().creation_timestamp())),
            forbids_overlap: spec.concurrency_policy() == "Forbid",
            starting_deadline: spec.starting_deadline_seconds(),
        };
        let last_success = second_of(cron_job.status().last_successful_time());
        Self { schedule: (!spec.suspend()).then(|| Box::new(schedule)), last_success, ..Self::default() }
    }
}
