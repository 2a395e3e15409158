//! A list's selection: the bar of its actions, and keeping it to the rows that still exist.

use std::time::Duration;

use kubridge_model::base::resource::Target;
use kubridge_model::kinds::COMMON_BATCH_ACTIONS;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::FocusOptions;

use super::state::List;
use crate::actions::BatchButton;
use crate::widgets::{Icon, icon};

const RECHECK: Duration = Duration::from_secs(2);

/// It is drawn below the rows, so it moves none, and stands before them for the keyboard.
pub fn bar(list: List) -> AnyView {
    let (selection, unseen) = (list.selection, Memo::new(move |_| out_of_sight(list)));
    drop_gone_rows(list, unseen);
    let (is_in_sight, is_shown) =
        (Signal::derive(move || unseen.with(Vec::is_empty)), Memo::new(move |_| !selection.with(Vec::is_empty)));
    let words = move || match (selection.with(Vec::len), unseen.with(Vec::len)) {
        (count, 0) => t!("{count} selected", "已选 {count} 项"),
        (count, unseen) => {
            t!("{count} selected, {unseen} not on this page", "已选 {count} 项，其中 {unseen} 项不在本页")
        }
    };
    // The button goes with the bar, so the focus moves on to the table.
    let clear = move |_| {
        selection.set(Vec::new());
        let all = document().query_selector(".list-table thead input").ok().flatten();
        all.map(|all| all.unchecked_into::<web_sys::HtmlElement>().focus_with_options(&unscrolled()));
    };
    let bar = move || {
        let actions = COMMON_BATCH_ACTIONS.iter().chain(list.kind.batch_actions);
        let label = t!("Clear the selection", "取消选择");
        view! {
            <div class="selection-bar" role="group" aria-label=t!("Selection", "已选条目")>
                <button type="button" class="icon-button" aria-label=label.clone() title=label on:click=clear>{icon(Icon::CLOSE)}</button>
                <strong class="spacer">{words}</strong>
                {actions.map(|action| view! { <BatchButton action=*action selection=selection is_in_sight=is_in_sight /> }).collect_view()}
            </div>
        }
    };
    (move || is_shown.get().then(bar)).into_any()
}

fn unscrolled() -> FocusOptions {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    options
}

fn out_of_sight(list: List) -> Vec<Target> {
    let shown = list.targets();
    list.selection.with(|all| all.iter().filter(|target| !shown.contains(target)).cloned().collect())
}

/// A selected row that is not shown may be on another page, so the server is asked.
fn drop_gone_rows(list: List, unseen: Memo<Vec<Target>>) {
    let is_asking = StoredValue::new(false);
    let ask = move || {
        let rows = unseen.try_get_untracked().unwrap_or_default();
        if rows.is_empty() || is_asking.get_value() {
            return;
        }
        is_asking.set_value(true);
        let asked = kubridge_api::list::gone(list.query.get_untracked(), rows);
        spawn_local(async move {
            if let Some(gone) = asked.await.ok().filter(|gone| !gone.is_empty()) {
                list.selection.try_update(|all| all.retain(|target| !gone.contains(target)));
            }
            is_asking.try_set_value(false);
        });
    };
    Effect::watch(move || unseen.track(), move |(), _, _| ask(), false);
    let timer = set_interval_with_handle(ask, RECHECK);
    on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
}
