//! The user's running operations, in the top bar.

use kubridge_model::operations::{ItemState, OperationsQuery};
use leptos::prelude::*;

use super::tracker::href;
use crate::runtime::language::Localize;
use crate::runtime::live;

pub fn indicator() -> AnyView {
    let feed = live::follow(|| Some(OperationsQuery::Running));
    let shown =
        Memo::new(move |_| match &feed.get().ready().filter(|_| live::stale_since().is_none())?.operations[..] {
            [] => None,
            [one] => Some((
                href(&one.id),
                format!("{} {}/{}", one.title.localize(), one.count(ItemState::Done), one.total()),
            )),
            all => {
                let count = all.len();
                Some((href(""), t!("{count} operations", "{count} 个操作")))
            }
        });
    let is_shown = Memo::new(move |_| shown.with(Option::is_some));
    let link = move || {
        view! {
            <a class="running-operations" title=t!("Running now", "正在进行") href=move || shown.get().map(|(href, _)| href)>
                <span class="spinner"></span>{move || shown.get().map(|(_, words)| words)}
            </a>
        }
    };
    (move || is_shown.get().then(link)).into_any()
}
