//! Keeping a list's selection to the rows that still exist.

use std::time::Duration;

use kubridge_model::base::resource::Target;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::state::List;

const RECHECK: Duration = Duration::from_secs(2);

pub fn out_of_sight(list: List) -> Vec<Target> {
    let shown = list.targets();
    list.selection.with(|all| all.iter().filter(|target| !shown.contains(target)).cloned().collect())
}

/// A selected row that is not shown may be on another page, so the server is asked.
pub fn drop_gone_rows(list: List, unseen: Memo<Vec<Target>>) {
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
