//! The Menu items setting.

use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::Error;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::views::ObjectList;
use kubridge_model::shell::menu::Menu;

use crate::store::audit::AuditEntry;
use crate::{Call, Connection, Console, Principal};

const SETTING: &str = "menu";

pub async fn read(console: &Console) -> Result<Menu, Error> {
    Ok(console.store().setting(SETTING).await?.unwrap_or_default())
}

/// Gives the menu as it is now, with other administrators' changes.
pub async fn edit(console: &Console, who: &Principal, edit: &Edit<Menu>) -> Result<Menu, Error> {
    let work = async {
        who.require_administrator()?;
        edit.after.check()?;
        console.store().update_setting(SETTING, Menu::default(), |menu| Ok(menu.merge(edit))).await
    };
    let state = |shown| if shown { "shown" } else { "hidden" };
    let changes: Vec<_> =
        edit.changes().map(|(entry, shown)| format!("{}={}", entry.route.path(), state(shown))).collect();
    console.audited(who, AuditEntry::new("change-setting", SETTING).detail(&changes.join(", ")), work).await
}

/// Turns the DRA entries on, unless someone has saved the menu.
pub async fn start_with_devices(console: &Console) -> Result<(), Error> {
    console.store().seed_setting(SETTING, &Menu::default().with_devices()).await
}

/// Whether the user can see a DeviceClass or a ResourceSlice, which makes the DRA entries worth offering.
pub async fn has_devices(connection: &Connection) -> bool {
    let Ok(discovery) = connection.discovery().await else { return false };
    for resource in ["deviceclasses.resource.k8s.io", "resourceslices.resource.k8s.io"] {
        let first = Call::new(Verb::List, &connection.collection(resource, None)).parameter("limit", 1);
        if discovery.find(connection.cluster_id(), resource).is_ok()
            && connection.send(first).await.is_ok_and(|list| !ObjectList::of(&list.body).items().is_empty())
        {
            return true;
        }
    }
    false
}
