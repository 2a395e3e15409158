//! The buttons of an operation.

use kubridge_api::{WriteError, operations};
use kubridge_model::operations::OperationDetail;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::tracker::Tracker;
use crate::runtime::language::Localize;
use crate::widgets::deferred::Deferred;
use crate::widgets::{Icon, icon, toast};

/// What a kind of operation offers once it has ended.
pub static FOLLOW_UPS: Deferred<fn(&OperationDetail) -> AnyView> = Deferred::empty();

/// Stop keeps its place after the end, so that a late press lands on no other button.
pub fn controls(tracker: Tracker) -> AnyView {
    // The second click of a double click could land on the button that takes the first one's place.
    let pressed = move |event: MouseEvent| tracker.id.get_untracked().filter(|_| event.detail() <= 1);
    let tell = |error: WriteError| toast::failure(error.0.message.localize());
    let stop = move |event| {
        let Some(id) = pressed(event) else { return };
        spawn_local(async move { operations::stop(id).await.unwrap_or_else(tell) });
    };
    let retry = move |event| {
        let Some(id) = pressed(event) else { return };
        spawn_local(async move {
            operations::retry(id).await.map_or_else(tell, |retry| _ = tracker.id.try_set(Some(retry)))
        });
    };
    let may_stop = tracker.part(|detail| detail.operation.is_running() && !detail.operation.is_stopping);
    let has_run = Memo::new(move |before: Option<&bool>| before == Some(&true) || may_stop.get() == Some(true));
    let ended = tracker.part(|detail| (!detail.operation.is_running()).then(|| detail.clone()));
    let afterwards = move || {
        let detail = ended.get().flatten()?;
        let words =
            if detail.operation.total() > 1 { t!("Retry these", "重试这些") } else { t!("Retry", "重试") };
        let again = detail.may_be_retried.then(
            || view! { <button type="button" class="button" on:click=retry>{icon(Icon::RESTART)}{words}</button> },
        );
        let retried = detail.retried_as.clone().map(|id| {
            view! { <button type="button" class="button" on:click=move |_| tracker.id.set(Some(id.clone()))>{t!("Show the retry", "查看重试")}</button> }
        });
        Some((again, retried, FOLLOW_UPS.view(move |draw| draw(&detail))))
    };
    view! {
        <div class="row">
            <button type="button" class="button" hidden=move || !has_run.get() disabled=move || may_stop.get() != Some(true) on:click=stop>
                {t!("Stop", "停止")}
            </button>
            {afterwards}
        </div>
    }
    .into_any()
}
