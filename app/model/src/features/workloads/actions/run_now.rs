//! Starting a CronJob's Job outside its schedule.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, OnePress, ReadFirst, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::resources::JOBS;
use crate::kube::views::CronJob;

/// A Job's name has at most 63 characters, and the seconds since 1970 take ten.
const JOB_PREFIX_LENGTH: usize = 53;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunNow;

impl ActionSpec for RunNow {
    const LABEL: Label = Label("Run now", "立即执行");
    const ICON: Icon = Icon("M9 1.8L3.5 9H8l-1 5.2L12.5 7H8z");

    fn rights(cron_job: &ObjectRef) -> Rights {
        Rights::to(Verb::Create, &jobs(cron_job))
    }
}

impl WriteAction for RunNow {
    const AUDIT_CODE: &str = "run-now";
    const READING: ReadFirst = ReadFirst::Always;
    const DONE: Label = Label("Started", "已启动");

    fn write(&self, target: &Target, current: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::new(Method::Create, &jobs(&target.object), manual_job(CronJob::of(current))))
    }

    fn kubectl(&self, target: &Target) -> String {
        let prefix: String = format!("{}-manual-", target.object.name).chars().take(JOB_PREFIX_LENGTH).collect();
        let (program, prefix) = (kubectl::program(target), kubectl::word(&prefix));
        format!("{program} create job {prefix}$(date +%s) --from={}", kubectl::object(target))
    }
}

impl OnePress for RunNow {
    const CONFIRMATION: Option<Label> = Some(Label(
        "A Job starts now from its template, even if another is still running.",
        "立即按其模板启动一个任务，即使已有任务正在运行。",
    ));
}

fn jobs(cron_job: &ObjectRef) -> ObjectRef {
    cron_job.sibling(JOBS, "")
}

/// The Job that `kubectl create job --from=cronjob/…` makes.
fn manual_job(cron_job: CronJob) -> Value {
    let (name, template) = (cron_job.metadata().name(), cron_job.spec().job_template());
    let mut annotations = template.metadata().annotations().raw().as_object().cloned().unwrap_or_default();
    annotations.entry("cronjob.kubernetes.io/instantiate").or_insert("manual".into());
    let uid = cron_job.metadata().uid();
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {
            "generateName": format!("{name}-manual-"),
            "labels": template.metadata().labels().raw(),
            "annotations": annotations,
            "ownerReferences": [{"apiVersion": "batch/v1", "kind": "CronJob", "name": name, "uid": uid, "controller": true}],
        },
        "spec": template.spec().raw(),
    })
}
