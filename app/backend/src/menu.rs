//! The Menu items setting.

use kubridge_model::access::Verb;
use kubridge_model::json::Fields;
use kubridge_model::menu::Menu;
use kubridge_model::problem::Problem;

use crate::audit::Entry;
use crate::{Call, Connection, Console, Principal};

const SETTING: &str = "menu";

impl Console {
    pub async fn menu(&self) -> Result<Menu, Problem> {
        Ok(self.store().setting(SETTING).await?.unwrap_or_default())
    }

    pub async fn set_menu(&self, who: &Principal, menu: &Menu) -> Result<(), Problem> {
        let work = async {
            who.require_administrator()?;
            menu.check()?;
            self.store().set_setting(SETTING, menu).await
        };
        self.audited(who, Entry::new("change-setting", SETTING).detail(&menu.departures()), work).await
    }

    /// Turns the DRA entries on, unless someone has saved the menu.
    pub async fn start_with_devices(&self) -> Result<(), Problem> {
        self.store().seed_setting(SETTING, &Menu::default().with_devices()).await
    }
}

impl Connection {
    /// Whether the user can see a DeviceClass or a ResourceSlice, which makes the DRA entries worth offering.
    pub async fn has_devices(&self) -> bool {
        let Ok(discovery) = self.discovery().await else { return false };
        for resource in ["deviceclasses.resource.k8s.io", "resourceslices.resource.k8s.io"] {
            let first = Call::new(Verb::List, &self.collection(resource, None)).parameter("limit", 1);
            if discovery.find(self.cluster_id(), resource).is_ok()
                && self.send(first).await.is_ok_and(|list| !list.body.items("items").is_empty())
            {
                return true;
            }
        }
        false
    }
}
