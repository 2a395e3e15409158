//! The console's settings pages: the user's own account, users, the audit log, clusters and menu items.

mod account;
mod accounts_table;
mod audit;
mod clusters;
mod editing;
mod menu;
mod users;

use kubridge_model::base::settings_page::SettingsPage;
use leptos::prelude::*;

pub use self::account::access_cards;
use crate::features::pipelines;
use crate::runtime::console;
use crate::widgets::{EmptyState, Icon};

pub fn page(page: SettingsPage) -> AnyView {
    if !page.for_everyone() && !console::info().administrator() {
        return view! {
            <EmptyState shape=Icon::LOCK title=t!("Forbidden", "没有权限")>
                <p>{t!("This page is for the console's administrators.", "此页面仅供控制台管理员使用。")}</p>
            </EmptyState>
        }
        .into_any();
    }
    match page {
        SettingsPage::Account => account::page(),
        SettingsPage::Users => users::page(),
        SettingsPage::Audit => audit::page(),
        SettingsPage::Clusters => clusters::page(),
        SettingsPage::AccessKeys => pipelines::access_keys_page(),
        SettingsPage::Menu => menu::page(),
    }
}
