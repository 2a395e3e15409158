//! Someone who signed in to a shared console.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct User {
    /// As Kubernetes sees it, as are the groups.
    pub name: String,
    pub groups: Vec<String>,
    /// Of the console. It gives no right in any cluster.
    pub administrator: bool,
}
