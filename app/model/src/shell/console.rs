//! What the browser learns about the console when it starts.

use serde::{Deserialize, Serialize};

use crate::base::cluster::ClusterInfo;
use crate::base::pages::{Audience, PageId};
use crate::identity::user::User;
use crate::shell::extension::Extension;
use crate::shell::menu::Menu;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleInfo {
    pub version: String,
    pub read_only: bool,
    /// A personal console that listens on loopback, whose user therefore sits at its machine.
    pub is_local: bool,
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

    /// Whether a page opens for this user.
    pub fn allows(&self, page: PageId) -> bool {
        matches!(page.audience(), Audience::Everyone | Audience::TeamUsers) || self.administrator()
    }

    /// Whether the navigation and the jump box lead this user to a page.
    pub fn offers(&self, page: PageId) -> bool {
        let needs_accounts = matches!(page.audience(), Audience::TeamUsers | Audience::TeamAdministrators);
        self.allows(page)
            && (self.user.is_some() || !needs_accounts)
            && (self.is_local || page.audience() != Audience::Local)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::pages::PageId::{AccessKeys, Account, Audit, Clusters, Menu, Operations, Users};
    use crate::base::pages::Placement;

    #[test]
    fn the_settings_on_offer_depend_on_the_mode_and_the_user() {
        let offered = |administrator: Option<bool>| {
            let user =
                administrator.map(|administrator| User { name: "ann".into(), groups: Vec::new(), administrator });
            let info = ConsoleInfo { user, ..ConsoleInfo::default() };
            PageId::placed(Placement::Settings).filter(|page| info.offers(*page)).collect::<Vec<_>>()
        };
        assert_eq!(offered(None), [AccessKeys, Operations, Clusters, Menu, Audit]);
        assert_eq!(offered(Some(false)), [Account, AccessKeys, Operations]);
        assert_eq!(offered(Some(true)), [Account, AccessKeys, Operations, Users, Clusters, Menu, Audit]);
    }
}
