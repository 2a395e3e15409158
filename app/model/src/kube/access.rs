//! Questions to Kubernetes about what the user may do, and their answers.

use serde::{Deserialize, Serialize};

use crate::base::resource::ObjectRef;
use crate::base::text::Text;

/// No cluster serves this group. It exists in RBAC rules alone, to say who may release.
pub const PIPELINE_GROUP: &str = "cd.kuboard.cn";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verb {
    Get,
    List,
    Watch,
    Create,
    Update,
    Patch,
    Delete,
}

impl Verb {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "get",
            Self::List => "list",
            Self::Watch => "watch",
            Self::Create => "create",
            Self::Update => "update",
            Self::Patch => "patch",
            Self::Delete => "delete",
        }
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Get | Self::List | Self::Watch)
    }
}

/// One request that the user may or may not send.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Permission {
    pub verb: Verb,
    /// An empty name stands for every object, and no namespace for every namespace.
    pub object: ObjectRef,
    pub subresource: Option<String>,
}

impl Permission {
    pub fn new(verb: Verb, object: ObjectRef) -> Self {
        Self { verb, object, subresource: None }
    }

    pub fn on_subresource(self, subresource: &str) -> Self {
        Self { subresource: Some(subresource.to_owned()), ..self }
    }

    /// Whether `--read-only` forbids it. An exec or a port-forward is a GET, yet it can change anything in the pod.
    pub fn changes_cluster(&self) -> bool {
        self.verb.writes() || matches!(self.subresource.as_deref(), Some("exec" | "portforward"))
    }

    /// Says which right is missing, and how to get one that no cluster has by itself.
    pub fn refusal(&self) -> Text {
        let missing = self.missing_right();
        if crate::base::resource::split(&self.object.resource).1 != PIPELINE_GROUP {
            return missing;
        }
        let Text { en, zh } = missing;
        crate::text!(
            "{en} Ask the cluster's administrator to apply Kubridge's deploy/cicd-role.yaml, which adds it to the roles edit and admin.",
            "{zh}请集群管理员应用 Kubridge 的 deploy/cicd-role.yaml，它会将此权限加入 edit 和 admin 角色。"
        )
    }

    /// In the words of a Role.
    fn missing_right(&self) -> Text {
        let ObjectRef { cluster, resource, namespace, .. } = &self.object;
        let verb = self.verb.as_str();
        let resource = self.subresource.as_ref().map_or_else(|| resource.clone(), |sub| format!("{resource}/{sub}"));
        match namespace {
            Some(namespace) => crate::text!(
                "You lack the right to {verb} {resource} in namespace {namespace} of cluster {cluster}.",
                "您没有在集群 {cluster} 的名称空间 {namespace} 中对 {resource} 执行 {verb} 的权限。"
            ),
            None => crate::text!(
                "You lack the right to {verb} {resource} across cluster {cluster}.",
                "您没有在整个集群 {cluster} 中对 {resource} 执行 {verb} 的权限。"
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Allowed,
    Refused(Text),
}
