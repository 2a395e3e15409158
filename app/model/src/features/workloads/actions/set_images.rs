//! Changing the images of a workload's containers.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::actions::{ActionSpec, Method, Rights, Write, WriteAction, kubectl, refusal};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::features::pipelines::PipelineAction;
use crate::kube::access::{Permission, Verb};
use crate::kube::image;
use crate::kube::image::ImageChange;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetImages(pub Vec<ImageChange>);

impl ActionSpec for SetImages {
    const LABEL: Label = Label("Adjust image versions", "调整镜像版本");
    const ICON: Icon = Icon::TAG;
    const BATCH_LABEL: Option<Label> = Some(Label("Adjust images", "批量调整镜像版本"));

    fn rights(workload: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, workload)
    }

    fn shared_console_right(workload: &ObjectRef) -> Option<Permission> {
        Some(PipelineAction::UpdateImageTag.permission(workload))
    }
}

impl WriteAction for SetImages {
    const AUDIT_CODE: &str = "update-image-tag";
    const AUDIT_LABEL: Label = Label("Update images", "更新镜像");
    const DONE: Label = Label("Changed", "已调整");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::new(Method::JsonPatch, &target.object, image::patch(target, &self.0)))
    }

    fn kubectl(&self, target: &Target) -> String {
        let pairs: Vec<_> = self.0.iter().map(|one| kubectl::word(&format!("{}={}", one.name, one.to))).collect();
        format!("{} {}", kubectl::command(target, "set image"), pairs.join(" "))
    }

    fn explain(error: Error, target: &Target) -> Error {
        refusal::explain_failed_test(error, &target.object)
    }
}
