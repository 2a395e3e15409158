//! The Menu items setting as this tab knows it.

use std::sync::LazyLock;

use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::Error;
use kubridge_model::shell::menu::Menu;
use leptos::prelude::*;

use crate::runtime::console;

static MENU: LazyLock<ArcRwSignal<Menu>> = LazyLock::new(|| ArcRwSignal::new(console::info().menu.clone()));

pub fn current() -> Menu {
    MENU.get()
}

pub async fn save(edit: Edit<Menu>) -> Result<Menu, Error> {
    let menu = kubridge_api::shell::save_menu(edit).await?;
    MENU.set(menu.clone());
    Ok(menu)
}
