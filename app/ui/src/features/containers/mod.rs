//! Logs, terminals and files. Each is a window of its own, which the picker opens.

mod debug;
mod files;
mod frame;
mod island;
mod logs;
mod picker;
mod question;
mod terminal;
mod transfer;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::ObjectPage;
use leptos::prelude::*;

pub use self::picker::open_picker;

use crate::widgets::Icon;

pub const TERMINAL: Icon = Icon("M2 3h12v10H2zM4.5 6l2 2-2 2M8.5 10h3");
const LOGS: Icon = Icon("M2.5 3.5h11M2.5 6.5h8M2.5 9.5h11M2.5 12.5h6");
const DOWNLOAD: Icon = Icon("M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10");

pub fn page(object: ObjectRef, page: ObjectPage) -> AnyView {
    match page {
        ObjectPage::Terminal => frame::in_container(object, page, terminal::controls, terminal::screen),
        ObjectPage::Files => frame::in_container(object, page, || ().into_any(), files::browser),
        _ => logs::page(object),
    }
}
