//! What the browser learns about the console when it starts.

use serde::{Deserialize, Serialize};

use crate::features::admin::clusters::ClusterInfo;
use crate::identity::user::User;
use crate::shell::extension::Extension;
use crate::shell::menu::Menu;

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
