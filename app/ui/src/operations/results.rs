//! How an operation stands, and what became of each item.

use kubridge_model::base::resource;
use kubridge_model::base::text::Text;
use kubridge_model::operations::{Item, ItemState, Operation};
use leptos::prelude::*;

use super::tracker::Tracker;
use crate::runtime::language::Localize;
use crate::runtime::{live, router};
use crate::widgets::{ErrorNotice, Loading, Pager, log_link, status};

pub fn state(operation: &Operation) -> AnyView {
    let (health, word) = operation.status();
    status(health, word.localize())
}

/// `is_brief` leaves out the items that need no attention.
pub fn view(tracker: Tracker, is_brief: bool) -> AnyView {
    let operation = tracker.part(|detail| detail.operation.clone());
    let missing = move || match tracker.error() {
        Some(error) => view! { <ErrorNotice error=error /> }.into_any(),
        None => operation.with(Option::is_none).then(|| view! { <Loading /> }).into_any(),
    };
    let read =
        move |of: fn(&Operation) -> usize| Signal::derive(move || operation.with(|one| one.as_ref().map_or(0, of)));
    let total = read(Operation::total);
    let ended =
        read(|one| [ItemState::Done, ItemState::Failed, ItemState::Unknown].map(|state| one.count(state)).iter().sum());
    let is_running = move || operation.with(|one| one.as_ref().is_some_and(Operation::is_running));
    let aside = move || match live::stale_since() {
        Some(_) => t!("This may be out of date.", "此信息可能已过时。"),
        None => t!("It goes on if you close this.", "关闭后它仍会继续。"),
    };
    let items = move || {
        let Some(detail) = tracker.detail() else { return Vec::new() };
        let shown =
            detail.items.iter().filter(|item| !is_brief || !matches!(item.state, ItemState::Done | ItemState::NotSent));
        shown.map(|item| (item.clone(), detail.done.clone(), detail.operation.is_running())).collect()
    };
    let page = Signal::derive(move || tracker.detail().map_or(0, |detail| detail.page));
    let pager = view! {
        <Pager page=page size=Signal::stored(tracker.size) total=total on_turn=Callback::new(move |page| tracker.page.set(page)) />
    };
    view! {
        {missing}
        <div class="stack" hidden=move || operation.with(Option::is_none)>
            <div class="row">
                {move || operation.with(|one| one.as_ref().map(state))}
                <span role="status">{move || operation.with(|one| one.as_ref().map(|one| one.tally().localize()))}</span>
                <span class="spacer"></span>
                <span class="hint" hidden=move || !is_running()>{aside}</span>
            </div>
            <progress aria-label=t!("Progress", "进度") hidden=move || is_brief && !is_running() max=move || total.get() value=move || ended.get()></progress>
            {move || operation.get().and_then(|one| one.note).map(|note| view! { <p class="operation-note">{note.localize()}</p> })}
            <ul class="targets" tabindex="0" aria-label=t!("Results", "结果")>
                <For each=items key=|(item, _, is_running)| (item.position, item.state as u8, item.note.clone().map(|note| note.en), *is_running) children=line />
            </ul>
            <div hidden=move || is_brief || total.get() <= tracker.size>{pager}</div>
        </div>
    }
    .into_any()
}

fn line((Item { target, state, note, .. }, done, is_running): (Item, Option<Text>, bool)) -> AnyView {
    let (object, (health, word)) = (target.object, state.status(is_running));
    let word = done.filter(|_| state == ItemState::Done).map_or_else(|| word.localize(), |done| done.localize());
    let class = if state == ItemState::Failed { "error-text" } else { "hint" };
    let kind = resource::split(&object.resource).0.to_owned();
    view! {
        <li>
            <a href=router::detail_href(&object)>{object.qualified_name()}</a>
            {log_link(&object)}
            <span class="muted">{kind}</span>
            <span class="badge">{object.cluster}</span>
            <span class="spacer"></span>
            {status(health, word)}
            {note.map(|note| view! { <span class=class>{note.localize()}</span> })}
        </li>
    }
    .into_any()
}
