//! Replacing a workload's pods, by stamping its template as kubectl does.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, ReadFirst, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Label, Text};
use crate::features::workloads::summary::partial_rollout_reason;
use crate::kube::access::Verb;
use crate::kube::views::RollingWorkload;
use crate::kube::well_known::RESTARTED_AT;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Restart;

impl ActionSpec for Restart {
    const LABEL: Label = Label("Restart", "重启");
    const ICON: Icon = Icon::RESTART;

    fn rights(workload: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, workload)
    }
}

impl WriteAction for Restart {
    const AUDIT_CODE: &str = "restart-workload";
    const READING: ReadFirst = ReadFirst::IfAllowed;
    const DONE: Label = Label("Restarted", "已重启");

    fn write(&self, target: &Target, current: &Value, now: Timestamp) -> Result<Write, Error> {
        let mut write = restart_by_name(&target.object, RollingWorkload::of(current), now)?;
        write.body["metadata"] = json!({"uid": target.uid});
        Ok(write)
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::command(target, "rollout restart")
    }

    fn notice(written: &Value) -> Option<Text> {
        partial_rollout_reason(RollingWorkload::of(written))
    }
}

/// Restarts whichever workload has the name. `current` is empty if it could not be read.
pub fn restart_by_name(workload: &ObjectRef, current: RollingWorkload, now: Timestamp) -> Result<Write, Error> {
    if current.is_paused() {
        let name = workload.qualified_name();
        return Err(Error::invalid(text!(
            "{name} is paused, so a restart would not begin. Resume it first.",
            "{name} 已暂停，重启不会开始。请先恢复它。"
        )));
    }
    let last = current.spec().template().metadata().annotations().get(RESTARTED_AT);
    let patch = json!({"spec": {"template": {"metadata": {"annotations": {RESTARTED_AT: restart_stamp(now, last)}}}}});
    Ok(Write::new(Method::StrategicMergePatch, workload, patch))
}

/// Whole seconds, as kubectl writes, unless that is the stamp already there and would restart nothing.
fn restart_stamp(now: Timestamp, last: Option<&str>) -> String {
    let stamp = format!("{now:.0}");
    if last.is_some_and(|last| last.starts_with(stamp.trim_end_matches('Z'))) { format!("{now:.6}") } else { stamp }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::FieldError;

    #[test]
    fn a_second_restart_within_one_second_still_changes_the_template() {
        let now = "2026-03-01T10:00:00.25Z".parse().unwrap();
        assert_eq!(restart_stamp(now, Some("2026-03-01T09:59:59Z")), "2026-03-01T10:00:00Z");
        assert_eq!(restart_stamp(now, Some("2026-03-01T10:00:00Z")), "2026-03-01T10:00:00.250000Z");
    }

    #[test]
    fn a_user_who_may_not_read_the_workload_is_told_too_that_it_was_replaced() {
        let mut refused = Error::invalid(Text::verbatim("field is immutable"));
        refused.causes.push(FieldError { field: "metadata.uid".into(), message: "field is immutable".into() });
        let target = Target { object: ObjectRef::default(), uid: "1".into() };
        assert!(Restart::explain(refused, &target).message.en.contains("deleted and made again"));
    }
}
