//! Inside a form: how many devices a request or a class would match.

use std::time::Duration;

use gloo_timers::future::sleep;
use kubridge_model::features::devices::reason::{Cause, Reason};
use kubridge_model::form::Node;
use kubridge_model::kube::views::ExactDeviceRequest;
use leptos::prelude::*;
use serde_json::Value;

use super::reasons::reason_list;
use crate::form::Editor;
use crate::runtime::retry::{Backoff, Next, retry};
use crate::widgets::LatestTask;

/// Typing asks once it rests for this long.
const DEBOUNCE: Duration = Duration::from_millis(300);
/// Devices are taken and freed while the form is open.
const REFRESH_MS: u32 = 10_000;

pub fn class_preview(editor: Editor, node: &Node) -> AnyView {
    preview(editor, node.clone(), |_| true)
}

pub fn request_preview(editor: Editor, node: &Node) -> AnyView {
    preview(editor, node.clone(), |request| !ExactDeviceRequest::of(request).device_class_name().is_empty())
}

/// Nothing is shown until the node's value `is_ready`.
fn preview(editor: Editor, node: Node, is_ready: fn(&Value) -> bool) -> AnyView {
    let draft = editor.watch_all(move |draft| Some(draft.value(&node).clone()).filter(is_ready));
    let (home, answer) = (StoredValue::new(editor.home.get_value()), RwSignal::new(Vec::new()));
    let task = LatestTask::default();
    Effect::new(move || {
        let asked = draft.get();
        task.spawn(async move {
            sleep(DEBOUNCE).await;
            let mut answered = false;
            let ask = async move || {
                if answered && document().hidden() {
                    return Next::After(REFRESH_MS);
                }
                let found = match asked.clone() {
                    Some(draft) => kubridge_api::devices::match_devices(home.get_value(), draft).await,
                    None => Ok(Vec::new()),
                };
                let found = found.unwrap_or_else(|error| vec![Reason::new(Cause::NotRead, error.0.message)]);
                if answer.with_untracked(|old| *old != found) {
                    answer.set(found);
                }
                answered = true;
                Next::After(REFRESH_MS)
            };
            retry(Backoff::CONSOLE, ask).await;
        });
    });
    view! {
        <div class="device-preview" role="status" aria-label=t!("Matching devices", "匹配的设备")>
            {move || reason_list(&answer.read(), &home.read_value())}
        </div>
    }
    .into_any()
}
