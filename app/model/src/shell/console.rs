//! What the browser learns about the console when it starts.

use serde::{Deserialize, Serialize};

use crate::clusters::Marks;
use crate::extension::Extension;
use crate::menu::Menu;
use crate::user::User;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleInfo {
    pub version: String,
    pub read_only: bool,
    pub clusters: Vec<ClusterInfo>,
    /// The cluster of pages whose URL names none: the kubeconfig's current context, or else the first import.
    pub default_cluster: Option<String>,
    /// `None` in personal mode.
    pub user: Option<User>,
    pub menu: Menu,
    pub extensions: Vec<Extension>,
}

impl ConsoleInfo {
    pub fn administrator(&self) -> bool {
        self.user.as_ref().is_none_or(|user| user.administrator)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterInfo {
    pub id: String,
    /// The context's namespace: the one hint at where a user who cannot list namespaces may work.
    pub namespace: Option<String>,
    pub marks: Marks,
    /// Otherwise it was found at launch.
    pub imported: bool,
}

impl ClusterInfo {
    /// The label, or else the id.
    pub fn name(&self) -> &str {
        if self.marks.label.is_empty() { &self.id } else { &self.marks.label }
    }
}
