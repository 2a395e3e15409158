//! The split into two downloads. The second holds whatever is reached only through [`fill_deferred`].

use kubridge_model::base::error::Error;
use wasm_split_helpers::SplitLoaderError;

use super::{dialogs, pages};
use crate::features::{admin, home, network};
use crate::list::Columns;
use crate::runtime::glue;
use crate::shell::jump;
use crate::{actions, form, identity, list, operations};

/// The table of the second download. Only [`fetch`] may call it.
fn fill_deferred() {
    pages::DEFERRED_PAGES.fill(pages::deferred_page);
    actions::DIALOGS.fill(dialogs::open);
    operations::FOLLOW_UPS.fill(dialogs::follow_ups);
    identity::SCREENS.fill(identity::draw);
    home::ACCESS_REQUEST.fill(admin::access_cards);
    form::CREATE_DIALOG.fill(form::open_create_dialog);
    network::ports::TEST_DIALOG.fill(network::port_test::open);
    jump::DIALOG.fill(jump::open);
    list::COLUMNS_DIALOG.fill(Columns::open_dialog);
}

#[cfg(not(debug_assertions))]
#[wasm_split_helpers::wasm_split(rest, fallible)]
fn fetch() -> Result<(), SplitLoaderError> {
    fill_deferred();
    Ok(())
}

/// Splitting would slow every debug build.
#[cfg(debug_assertions)]
async fn fetch() -> Result<(), SplitLoaderError> {
    fill_deferred();
    Ok(())
}

pub async fn load() -> Result<(), Error> {
    fetch().await.map_err(glue::not_loaded)
}
