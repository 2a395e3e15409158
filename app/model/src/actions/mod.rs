//! What can be done to an object, and the right that each action needs.

pub mod kubectl;
pub mod operation;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::resource::ObjectRef;
use crate::base::text::{Label, Text};
use crate::kube::access::{Permission, Verb};
use crate::kube::views::{CronJob, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Picks a pod and a container, for logs, a terminal or files.
    Containers,
    SetImages,
    Restart,
    Scale,
    RunNow,
    Suspend,
    Resume,
    Evict,
    /// Removes scheduling gates.
    Release,
    Cordon,
    Uncordon,
    Edit,
    /// Opens the create form with a copy of the object.
    Duplicate,
    Yaml,
    Delete,
}

impl Action {
    pub fn label(self) -> Label {
        match self {
            Self::Containers => Label("Logs / Terminal", "日志 / 终端"),
            Self::SetImages => Label("Adjust image versions", "调整镜像版本"),
            Self::Restart => Label("Restart", "重启"),
            Self::Scale => Label("Scale", "伸缩"),
            Self::RunNow => Label("Run now", "立即执行"),
            Self::Suspend => Label("Suspend", "暂停"),
            Self::Resume => Label("Resume", "恢复"),
            Self::Evict => Label("Evict", "驱逐"),
            Self::Release => Label("Release", "放行"),
            Self::Cordon => Label("Cordon", "暂停调度"),
            Self::Uncordon => Label("Uncordon", "恢复调度"),
            Self::Edit => Label("Edit", "编辑"),
            Self::Duplicate => Label("Duplicate", "复制"),
            Self::Yaml => Label("YAML", "YAML"),
            Self::Delete => Label("Delete", "删除"),
        }
    }

    /// Of two opposite actions, an object's page offers the one that would change it.
    pub fn applies_to(self, object: &Value) -> bool {
        match self {
            Self::Suspend | Self::Resume => CronJob::of(object).spec().suspend() == (self == Self::Resume),
            Self::Cordon | Self::Uncordon => Node::of(object).spec().unschedulable() == (self == Self::Uncordon),
            Self::Release => !crate::kube::gates::of(object).is_empty(),
            _ => true,
        }
    }

    /// The request that the action really sends; where there are several, any one of them will do.
    pub fn permissions(self, object: &ObjectRef) -> Vec<Permission> {
        let on_object = |verb| vec![Permission::new(verb, object.clone())];
        match self {
            Self::Containers => {
                let pods = object.sibling("pods", if object.resource == "pods" { &object.name } else { "" });
                ["log", "exec"].map(|part| Permission::new(Verb::Get, pods.clone()).on_subresource(part)).to_vec()
            }
            Self::SetImages | Self::Restart | Self::Release => on_object(Verb::Patch),
            Self::Suspend | Self::Resume | Self::Cordon | Self::Uncordon => on_object(Verb::Patch),
            Self::Scale => vec![Permission::new(Verb::Patch, object.clone()).on_subresource("scale")],
            Self::Evict => vec![Permission::new(Verb::Create, object.clone()).on_subresource("eviction")],
            Self::RunNow => vec![Permission::new(Verb::Create, object.sibling("jobs.batch", ""))],
            Self::Edit => [on_object(Verb::Update), on_object(Verb::Patch)].concat(),
            Self::Duplicate => vec![Permission::new(Verb::Create, object.sibling(&object.resource, ""))],
            Self::Yaml => on_object(Verb::Get),
            Self::Delete => on_object(Verb::Delete),
        }
    }
}

/// What becomes of a deleted object's dependents. The variants are spelt as the API spells them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Propagation {
    #[default]
    Background,
    Foreground,
    Orphan,
}

/// Whether a listed row still stands for an object of the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// With a warning for each tool or owner that would make it again.
    InCluster(Vec<Text>),
    OnlyInCache,
}
