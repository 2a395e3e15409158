//! The Menu items setting.

use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::Error;
use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::shell::menu::Menu;

use crate::store::audit::AuditEntry;
use crate::{Console, Principal};

const SETTING: &str = "menu";

pub async fn read_menu(console: &Console) -> Result<Menu, Error> {
    Ok(console.store().setting(SETTING).await?.unwrap_or_default())
}

/// Gives the menu as it is now, with other administrators' changes.
pub async fn edit_menu(console: &Console, who: &Principal, edit: &Edit<Menu>) -> Result<Menu, Error> {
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
    console.store().seed_setting(SETTING, &Menu::default().showing(NavigationGroup::Devices)).await
}
