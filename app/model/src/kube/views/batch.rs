//! Jobs and CronJobs.

use super::{List, Object, ObjectMeta, ObjectReference, Workload, WorkloadSpec};

views! {
    Job: Workload as [batch::Job] {
        spec: JobSpec<'a>,
        status: JobStatus<'a>,
    }

    JobSpec: WorkloadSpec as [batch::JobSpec] {
        completions: Option<i64>,
        completion_mode = "completionMode": &'a str,
        parallelism: i64,
        manual_selector = "manualSelector": bool,
        suspend: bool,
        active_deadline_seconds = "activeDeadlineSeconds": Option<i64>,
    }

    JobStatus as [batch::JobStatus] {
        active: i64,
        succeeded: i64,
        failed: i64,
        start_time = "startTime": &'a str,
        completion_time = "completionTime": &'a str,
    }

    CronJob: Object as [batch::CronJob] {
        spec: CronJobSpec<'a>,
        status: CronJobStatus<'a>,
    }

    CronJobSpec as [batch::CronJobSpec] {
        schedule: &'a str,
        time_zone = "timeZone": &'a str,
        suspend: bool,
        concurrency_policy = "concurrencyPolicy": &'a str,
        starting_deadline_seconds = "startingDeadlineSeconds": Option<i64>,
        job_template = "jobTemplate": JobTemplateSpec<'a>,
    }

    JobTemplateSpec as [batch::JobTemplateSpec] {
        metadata: ObjectMeta<'a>,
        spec: JobSpec<'a>,
    }

    CronJobStatus as [batch::CronJobStatus] {
        active: List<'a, ObjectReference<'a>>,
        last_schedule_time = "lastScheduleTime": &'a str,
        last_successful_time = "lastSuccessfulTime": &'a str,
    }
}
