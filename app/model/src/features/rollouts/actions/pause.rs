//! Pausing and resuming a Deployment's rollout.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, OnePress, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::features::rollouts::WorkloadKind;
use crate::kube::access::Verb;
use crate::kube::views::RollingWorkload;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PauseRollout;

impl ActionSpec for PauseRollout {
    const LABEL: Label = Label("Pause", "暂停");
    const ICON: Icon = Icon("M5.5 3.5v9M10.5 3.5v9");

    fn applies_to(deployment: &Value) -> bool {
        !ResumeRollout::applies_to(deployment)
    }

    fn rights(deployment: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, deployment)
    }
}

impl WriteAction for PauseRollout {
    const AUDIT_CODE: &str = "pause";
    const DONE: Label = Label("Paused", "已暂停");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        set_paused(target, true)
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::command(target, "rollout pause")
    }
}

impl OnePress for PauseRollout {
    const CONFIRMATION: Option<Label> = None;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResumeRollout;

impl ActionSpec for ResumeRollout {
    const LABEL: Label = Label("Resume", "恢复");
    const ICON: Icon = Icon("M5 3l7.5 5L5 13z");

    fn applies_to(deployment: &Value) -> bool {
        RollingWorkload::of(deployment).is_paused()
    }

    fn rights(deployment: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, deployment)
    }
}

impl WriteAction for ResumeRollout {
    const AUDIT_CODE: &str = "resume";
    const DONE: Label = Label("Resumed", "已恢复");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        set_paused(target, false)
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::command(target, "rollout resume")
    }
}

impl OnePress for ResumeRollout {
    const CONFIRMATION: Option<Label> = None;
}

fn set_paused(target: &Target, paused: bool) -> Result<Write, Error> {
    WorkloadKind::require(&target.object, &[WorkloadKind::Deployment])?;
    Ok(Write::merge_spec(target, json!({"paused": paused})))
}
