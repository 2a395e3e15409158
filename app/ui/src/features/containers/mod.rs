//! Logs, terminals and files. Each is a window of its own, which the picker opens.

mod debug;
mod files;
mod glue_view;
mod logs;
mod picker;
mod terminal;
mod transfer;
mod window;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::ObjectPage;
use leptos::prelude::*;

pub use self::logs::page as logs_page;
pub use self::picker::open_picker;

pub fn terminal_page(pod: ObjectRef) -> AnyView {
    window::in_container(pod, ObjectPage::Terminal, terminal::controls, terminal::screen)
}

pub fn files_page(pod: ObjectRef) -> AnyView {
    window::in_container(pod, ObjectPage::Files, || ().into_any(), files::view)
}
