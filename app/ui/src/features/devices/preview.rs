//! Inside a form: how many devices a request or a class would match.

use std::time::Duration;

use gloo_timers::future::sleep;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::report::{Cause, Reason};
use leptos::prelude::*;
use serde_json::Value;

use super::reason_list;
use crate::widgets::LatestTask;

/// Typing asks once it rests for this long.
const REST: Duration = Duration::from_millis(300);
/// Devices are taken and freed while the form is open.
const REFRESH: Duration = Duration::from_secs(10);

/// Nothing is shown while `draft` is `None`.
pub fn preview(home: ObjectRef, draft: Memo<Option<Value>>) -> AnyView {
    let (home, answer) = (StoredValue::new(home), RwSignal::new(Vec::new()));
    let task = LatestTask::default();
    Effect::new(move || {
        let asked = draft.get();
        task.spawn(async move {
            sleep(REST).await;
            loop {
                let found = match asked.clone() {
                    Some(draft) => kubridge_api::devices::match_devices(home.get_value(), draft).await,
                    None => Ok(Vec::new()),
                };
                let found = found.unwrap_or_else(|error| vec![Reason::new(Cause::NotRead, error.0.message)]);
                if answer.with_untracked(|old| *old != found) {
                    answer.set(found);
                }
                sleep(REFRESH).await;
                while document().hidden() {
                    sleep(REFRESH).await;
                }
            }
        });
    });
    view! {
        <div class="device-preview" role="status" aria-label=t!("Matching devices", "匹配的设备")>
            {move || reason_list(&answer.read(), &home.read_value())}
        </div>
    }
    .into_any()
}
