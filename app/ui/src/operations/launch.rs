//! A dialog's one operation. Its id is chosen as the dialog opens, so no press and no repeated request starts a second.

use std::sync::Arc;

use futures::FutureExt;
use kubridge_api::{client, operations};
use kubridge_model::base::error::ErrorKind;
use kubridge_model::kinds::operations::OperationRequest;
use kubridge_model::operations::{ITEMS_A_PAGE, ItemState, OperationDetail};
use leptos::html;
use leptos::prelude::*;

use super::controls::controls;
use super::results;
use super::tracker::Tracker;
use crate::runtime::language::Localize;
use crate::widgets::{ErrorNotice, Notice, Request, Tone};

#[derive(Clone, Copy)]
pub struct Launch {
    id: StoredValue<String>,
    request: Request,
    has_lost_answer: StoredValue<bool>,
    tracker: Tracker,
}

impl Default for Launch {
    fn default() -> Self {
        Self::showing(ITEMS_A_PAGE)
    }
}

impl Launch {
    /// With so many items to a page.
    pub fn showing(size: usize) -> Self {
        Self {
            id: StoredValue::new(client::new_id()),
            request: Request::default(),
            has_lost_answer: StoredValue::new(false),
            tracker: Tracker::new(None, size),
        }
    }

    pub fn start(self, request: OperationRequest) {
        let id = self.id.get_value();
        let work = async move {
            let answer = operations::start(id.clone(), request).await;
            if answer.as_ref().is_err_and(|error| error.0.kind == ErrorKind::Offline) {
                self.has_lost_answer.try_set_value(true);
            }
            answer?;
            self.tracker.id.try_set(Some(id));
            Ok(())
        };
        if !untrack(|| self.is_started()) {
            self.request.send(work.boxed_local());
        }
    }

    pub fn is_started(self) -> bool {
        self.tracker.id.with(Option::is_some)
    }

    /// From the press on, unless the server refuses to start it.
    pub fn is_pressed(self) -> bool {
        self.request.is_busy() || self.is_started()
    }

    /// Also after a start that got no answer, whatever a later press was told.
    pub fn may_have_started(self) -> bool {
        self.is_pressed() || self.has_lost_answer.get_value()
    }

    /// Leaving the dialog cancels nothing that may be running.
    pub fn leave_label(self) -> String {
        if self.may_have_started() { t!("Close", "关闭") } else { t!("Cancel", "取消") }
    }

    pub fn detail(self) -> Option<Arc<OperationDetail>> {
        self.tracker.detail()
    }

    pub fn has_succeeded(self) -> bool {
        self.detail().is_some_and(|detail| detail.operation.has_succeeded())
    }

    /// Why it was not started, or cannot be followed.
    pub fn notice(self) -> AnyView {
        (self.request.notice(), move || self.tracker.error().map(|error| view! { <ErrorNotice error=error /> }))
            .into_any()
    }

    /// `form` until it has started, and then a result for each item.
    pub fn body(self, form: AnyView) -> AnyView {
        let (is_started, shown) = (Memo::new(move |_| self.is_started()), NodeRef::<html::Div>::new());
        // The button that had the focus is now disabled, and a second Enter must press no other.
        Effect::new(move || drop(shown.get().map(|results| results.focus())));
        let results = move || {
            let all = || view! { <div class="stack operation-results" tabindex="-1" node_ref=shown>{results::view(self.tracker, false)}</div> };
            is_started.get().then(|| untrack(all))
        };
        view! { <div class="dialog-body">{self.request.notice()}<div class="stack" hidden=move || is_started.get()>{form}</div>{results}</div> }
            .into_any()
    }

    /// For one object: `form` stays, and only a failure is told. If nothing was changed, it can be corrected and sent again.
    pub fn body_for_one(self, form: AnyView) -> AnyView {
        let why = RwSignal::new(None);
        Effect::new(move |_| {
            let detail = self.detail().filter(|detail| !detail.operation.is_running())?;
            let item = detail.items.first().filter(|item| item.state != ItemState::Done)?;
            why.set(item.note.clone().or(detail.operation.note.clone()));
            item.state.may_be_retried().then(|| {
                self.id.set_value(client::new_id());
                self.has_lost_answer.set_value(false);
                self.tracker.id.set(None);
            })
        });
        Effect::new(move |_| self.request.is_busy().then(|| why.set(None)));
        let failure = move || why.get().map(|why| view! { <Notice tone=Tone::Error>{why.localize()}</Notice> });
        view! { <div class="dialog-body"><div class="stack" inert=move || self.is_pressed()>{form}</div>{self.notice()}{failure}</div> }
            .into_any()
    }

    /// Stop, and whatever can be done once it has ended.
    pub fn controls(self) -> AnyView {
        controls(self.tracker)
    }

    /// Its last button submits the form around it. No button changes its place.
    pub fn footer(self, words: String, is_dangerous: bool, is_ready: Signal<bool>, close: Callback<()>) -> AnyView {
        let is_running = move || self.detail().is_none_or(|detail| detail.operation.is_running());
        view! {
            <footer>
                {self.controls()}
                <span class="spacer"></span>
                <button type="button" class="button leave" on:click=move |_| close.run(())>
                    {move || self.leave_label()}
                </button>
                <button
                    type="submit"
                    class="button primary"
                    class:danger=is_dangerous
                    data-autofocus=!is_dangerous
                    aria-busy=move || (self.is_pressed() && is_running()).then_some("true")
                    disabled=move || self.is_pressed() || !is_ready.get()
                >
                    {words}
                </button>
            </footer>
        }
        .into_any()
    }
}
