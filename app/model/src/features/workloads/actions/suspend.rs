//! Suspending and resuming a CronJob.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, OnePress, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::views::CronJob;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suspend;

impl ActionSpec for Suspend {
    const LABEL: Label = Label("Suspend", "暂停");
    const ICON: Icon = Icon("M5.5 3v10M10.5 3v10");

    fn applies_to(cron_job: &Value) -> bool {
        !Resume::applies_to(cron_job)
    }

    fn rights(cron_job: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, cron_job)
    }
}

impl WriteAction for Suspend {
    const AUDIT_CODE: &str = "suspend";
    const DONE: Label = Label("Suspended", "已暂停");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::merge_spec(target, json!({"suspend": true})))
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::patch_spec(target, &json!({"suspend": true}))
    }
}

impl OnePress for Suspend {
    const CONFIRMATION: Option<Label> = Some(Label(
        "No new Job starts until it is resumed. Running Jobs go on.",
        "恢复之前不再启动新任务，运行中的任务不受影响。",
    ));
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resume;

impl ActionSpec for Resume {
    const LABEL: Label = Label("Resume", "恢复");
    const ICON: Icon = Icon("M4.5 2.8v10.4L13 8z");

    fn applies_to(cron_job: &Value) -> bool {
        CronJob::of(cron_job).spec().suspend()
    }

    fn rights(cron_job: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, cron_job)
    }
}

impl WriteAction for Resume {
    const AUDIT_CODE: &str = "resume";
    const DONE: Label = Label("Resumed", "已恢复");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::merge_spec(target, json!({"suspend": false})))
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::patch_spec(target, &json!({"suspend": false}))
    }
}

impl OnePress for Resume {
    const CONFIRMATION: Option<Label> = Some(Label(
        "Jobs start on schedule again. A run that was missed may start at once.",
        "任务将重新按时间表启动。错过的执行可能会立即开始。",
    ));
}
