//! The parts of a change that every place draws alike.

use kubridge_model::features::admin::audit::labels::OWNER;
use kubridge_model::features::changes::{Author, ObjectChange};
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::widgets::Age;

/// Nothing if it is not known.
pub fn author(author: &Author) -> AnyView {
    match author {
        Author::Unknown => ().into_any(),
        Author::Tool(name) => view! { <span class="author"><code>{name.clone()}</code>" "<span class="badge">{t!("tool", "工具")}</span></span> }.into_any(),
        Author::Person(name) => {
            view! { <span class="author">{if name.is_empty() { OWNER.localize() } else { name.clone() }}</span> }.into_any()
        }
    }
}

pub fn when(change: &ObjectChange) -> AnyView {
    let time: String = js_sys::Date::new(&(change.at as f64 * 1000.0).into()).to_iso_string().into();
    let bound = change.may_be_older.then(|| t!("at least ", "至少 "));
    view! { <span>{bound}<Age time=time />{t!(" ago", "前")}</span> }.into_any()
}
