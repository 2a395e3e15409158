//! Values that a text field offers. The user can always type another.

use serde::{Deserialize, Serialize};

use super::{Draft, Node};
use crate::features::workloads::forms::pod;
use crate::kube::json::Fields;

/// The most suggestions that one answer carries.
pub const MAX_SUGGESTIONS: usize = 500;

#[derive(Clone, Copy, Debug)]
pub enum Suggest {
    Nothing,
    Words(&'static [&'static str]),
    /// The objects of a resource.
    Names(&'static str),
    /// The keys of the ConfigMap or Secret that the sibling `name` names.
    Keys(&'static str),
    NodeLabelKeys,
    /// For the sibling `key`, or that of the expression around the field.
    NodeLabelValues,
    TaintKeys,
    /// For the sibling `key`.
    TaintValues,
    /// The pod's own volumes.
    Volumes,
    /// The pod's own device claims.
    PodClaims,
    /// The container's own ports.
    Ports,
    /// The workloads of the sibling `kind`.
    Workloads,
}

/// What only the cluster knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    Names {
        resource: String,
    },
    Keys {
        resource: String,
        name: String,
    },
    /// The keys, or the values of one key.
    NodeLabels {
        key: Option<String>,
    },
    Taints {
        key: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestions {
    Known(Vec<String>),
    Ask(Question),
}

impl Draft {
    pub fn suggestions(&self, node: &Node) -> Suggestions {
        let key = || match node.field.path {
            "" => self.document.get(super::document::split(&node.scope).0).string("key").to_owned(),
            _ => self.sibling_text(node, "key").trim().to_owned(),
        };
        Suggestions::Ask(match node.field.suggest {
            Suggest::Nothing => return Suggestions::Known(Vec::new()),
            Suggest::Words(words) => return Suggestions::Known(words.iter().map(|word| (*word).to_owned()).collect()),
            Suggest::Volumes => return Suggestions::Known(pod::volume_names(self, node)),
            Suggest::PodClaims => return Suggestions::Known(pod::claims::claim_names(self, node)),
            Suggest::Ports => return Suggestions::Known(pod::ports(self, node)),
            Suggest::Names(resource) => Question::Names { resource: resource.to_owned() },
            Suggest::Keys(resource) => match self.sibling_text(node, "name").trim() {
                "" => return Suggestions::Known(Vec::new()),
                name => Question::Keys { resource: resource.to_owned(), name: name.to_owned() },
            },
            Suggest::NodeLabelKeys => Question::NodeLabels { key: None },
            Suggest::NodeLabelValues => Question::NodeLabels { key: Some(key()) },
            Suggest::TaintKeys => Question::Taints { key: None },
            Suggest::TaintValues => Question::Taints { key: Some(key()) },
            Suggest::Workloads => {
                let kind = self.sibling_text(node, "kind").trim().to_ascii_lowercase();
                Question::Names { resource: format!("{kind}s.apps") }
            }
        })
    }
}
