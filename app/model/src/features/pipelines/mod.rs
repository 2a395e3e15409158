//! The two calls that CI/CD pipelines make, in the shape that Kuboard gave them.

pub mod access_keys;
pub mod curl;
pub mod images;
pub mod outcome;
pub mod request;

use serde::{Deserialize, Serialize};

use crate::base::resource;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::features::rollouts::WorkloadKind;
use crate::kube::access::{PIPELINE_GROUP, Permission, Verb};

/// Below the console's base path.
pub const PREFIX: &str = "/api/cd.kuboard.cn/v4";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PipelineAction {
    UpdateImageTag,
    RestartWorkload,
}

impl PipelineAction {
    pub const ALL: [Self; 2] = [Self::UpdateImageTag, Self::RestartWorkload];

    /// The last segment of its URL, and its resource in RBAC.
    pub fn name(self) -> &'static str {
        match self {
            Self::UpdateImageTag => "update-image-tag",
            Self::RestartWorkload => "restart-workload",
        }
    }

    pub fn label(self) -> Label {
        match self {
            Self::UpdateImageTag => Label("Update images", "更新镜像"),
            Self::RestartWorkload => Label("Restart", "重启"),
        }
    }

    /// What a user of a shared console needs, besides the right to patch the workload.
    pub fn permission(self, workload: &ObjectRef) -> Permission {
        Permission::new(Verb::Create, workload.sibling(&format!("{}.{PIPELINE_GROUP}", self.name()), &workload.name))
    }
}

/// A workload's `kind` in a call.
pub fn kind(workload: WorkloadKind) -> &'static str {
    resource::split(workload.resource()).0
}
