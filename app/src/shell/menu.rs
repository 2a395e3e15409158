//! The Menu items setting as this tab knows it.

use std::sync::LazyLock;

use kubridge_model::menu::Menu;
use kubridge_model::problem::Problem;
use leptos::prelude::*;

use crate::console;

static MENU: LazyLock<ArcRwSignal<Menu>> = LazyLock::new(|| ArcRwSignal::new(console::info().menu.clone()));

pub fn current() -> Menu {
    MENU.get()
}

pub async fn save(menu: Menu) -> Result<(), Problem> {
    kubridge_api::console::save_menu(menu.clone()).await?;
    MENU.set(menu);
    Ok(())
}
