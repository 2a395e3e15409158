//! Running a failed Job again, as a new Job.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, OnePress, ReadFirst, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::views::Job;
use crate::text;

/// The API server makes these labels from a Job's name and uid.
const OWN_LABELS: [&str; 4] =
    ["controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"];
/// Holds the uid of the Job that failed.
const AGAIN_FOR: &str = "kubridge/again-for";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunAgain;

impl ActionSpec for RunAgain {
    const LABEL: Label = Label("Run again", "重新运行");
    const ICON: Icon = Icon::RESTART;

    fn applies_to(job: &Value) -> bool {
        Job::of(job).condition("Failed").is_true()
    }

    fn rights(job: &ObjectRef) -> Rights {
        Rights::to(Verb::Create, &job.sibling(&job.resource, ""))
    }
}

impl WriteAction for RunAgain {
    const AUDIT_CODE: &str = "run-again";
    const READING: ReadFirst = ReadFirst::Always;
    const DONE: Label = Label("Rerun", "已重新运行");

    /// The Job's own annotations are left out, as Helm, Argo CD and kubectl apply know their objects by those.
    fn write(&self, target: &Target, current: &Value, _: Timestamp) -> Result<Write, Error> {
        let job = Job::of(current);
        if !Self::applies_to(current) {
            let name = target.object.qualified_name();
            return Err(Error::invalid(text!("Job {name} has not failed.", "任务 {name} 并未失败。")));
        }
        let mut spec = job.spec().raw().clone();
        if !job.spec().manual_selector() {
            spec.as_object_mut().map(|fields| fields.remove("selector"));
            if let Some(Value::Object(labels)) = spec.pointer_mut("/template/metadata/labels") {
                labels.retain(|key, _| !OWN_LABELS.contains(&key.as_str()));
            }
        }
        let cron_job = job.metadata().owner_references().iter().filter(|owner| owner.kind() == "CronJob");
        let owners: Vec<_> = cron_job
            .map(|one| json!({"apiVersion": one.api_version(), "kind": one.kind(), "name": one.name(), "uid": one.uid(), "controller": true}))
            .collect();
        let labels = job.metadata().labels().iter().filter(|(key, _)| !OWN_LABELS.contains(key));
        let labels: std::collections::BTreeMap<_, _> = labels.collect();
        let metadata = json!({"generateName": prefix(target), "labels": labels, "annotations": {AGAIN_FOR: target.uid}, "ownerReferences": owners});
        let copy = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec});
        Ok(Write::new(Method::Create, &target.object.sibling(&target.object.resource, ""), copy))
    }

    fn kubectl(&self, target: &Target) -> String {
        let labels = OWN_LABELS.map(|key| json!(key).to_string()).join(", ");
        let filter = format!(
            "{{apiVersion, kind, metadata: {{generateName: {}, labels: .metadata.labels}}, spec}} | del(.spec.selector, (., .spec.template).metadata.labels[{labels}])",
            json!(prefix(target))
        );
        let (get, program) = (kubectl::command(target, "get"), kubectl::program(target));
        format!("{get} -o json | jq {} | {program} create -f -", kubectl::word(&filter))
    }
}

impl OnePress for RunAgain {
    const CONFIRMATION: Option<Label> = Some(Label(
        "A new Job starts with the same spec. This one stays, with its pods and logs.",
        "将以相同的规格启动一个新任务。此任务及其容器组和日志保持不变。",
    ));
}

fn prefix(job: &Target) -> String {
    format!("{}-again-", job.object.name.split("-again-").next().unwrap_or_default())
}
