//! The Menu items setting as this tab knows it.

use std::sync::LazyLock;

use kubridge_model::edit::Edit;
use kubridge_model::menu::Menu;
use kubridge_model::problem::Problem;
use leptos::prelude::*;

use crate::console;

static MENU: LazyLock<ArcRwSignal<Menu>> = LazyLock::new(|| ArcRwSignal::new(console::info().menu.clone()));

pub fn current() -> Menu {
    MENU.get()
}

pub async fn save(edit: Edit<Menu>) -> Result<Menu, Problem> {
    let menu = kubridge_api::console::save_menu(edit).await?;
    MENU.set(menu.clone());
    Ok(menu)
}
