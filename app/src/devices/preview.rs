//! Inside a form: how many devices a request or a class would match.

use std::time::Duration;

use kubridge_model::devices::report::{Cause, Reason};
use kubridge_model::resource::ObjectRef;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use super::reason_list;

/// Typing asks once it rests for this long.
const REST: Duration = Duration::from_millis(300);
/// Devices are taken and freed while the form is open.
const REFRESH: Duration = Duration::from_secs(10);

/// Nothing is shown while `draft` is `None`.
pub fn preview(home: ObjectRef, draft: Memo<Option<Value>>) -> AnyView {
    let (home, answer) = (StoredValue::new(home), RwSignal::new(Vec::new()));
    let awaited = StoredValue::new(0_usize);
    let ask = move |asked: Option<Value>| {
        let still_asked = move |asked: &Option<Value>| draft.try_with_untracked(|now| now == asked) == Some(true);
        let Some(home) = home.try_get_value().filter(|_| still_asked(&asked)) else { return };
        awaited.update_value(|count| *count += 1);
        spawn_local(async move {
            let found = match asked.clone() {
                Some(draft) => kubridge_api::devices::match_devices(home, draft).await,
                None => Ok(Vec::new()),
            };
            awaited.try_update_value(|count| *count -= 1);
            let found = found.unwrap_or_else(|error| vec![Reason::new(Cause::NotRead, error.0.message)]);
            if still_asked(&asked) && answer.with_untracked(|old| *old != found) {
                answer.set(found);
            }
        });
    };
    Effect::new(move || {
        let asked = draft.get();
        set_timeout(move || ask(asked), REST);
    });
    let is_idle = move || !document().hidden() && awaited.try_get_value() == Some(0);
    let refresh = move || draft.try_get_untracked().into_iter().filter(|_| is_idle()).for_each(ask);
    if let Ok(timer) = set_interval_with_handle(refresh, REFRESH) {
        on_cleanup(move || timer.clear());
    }
    view! {
        <div class="device-preview" role="status" aria-label=t!("Matching devices", "匹配的设备")>
            {move || reason_list(&answer.read(), &home.read_value())}
        </div>
    }
    .into_any()
}
