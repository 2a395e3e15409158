//! How long the audit log keeps a record.

use futures::FutureExt;
use kubridge_api::WriteError;
use kubridge_api::admin::audit::{audit_retention, set_audit_retention};
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::admin::audit;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::features::admin::editing::{close_unchanged, open_on_current};
use crate::widgets::{Dialog, Notice, Request, Tone, dialog, text_field, toast};

pub fn open(refresh: Trigger) {
    let opening = async move {
        let days = audit_retention().await?;
        if !refresh.is_disposed() {
            dialog::open(move |close| form(days, refresh, close));
        }
        Ok(())
    };
    open_on_current(opening.boxed_local());
}

fn form(days: u32, refresh: Trigger, close: Callback<()>) -> AnyView {
    let (stored, typed, request) = (RwSignal::new(days), RwSignal::new(days.to_string()), Request::default());
    let submit = move |event: SubmitEvent| {
        let (before, typed) = (stored.get_untracked(), typed.get_untracked());
        let work = async move {
            let edit = Edit { before, after: audit::retention(&typed)? };
            if edit.is_empty() {
                close_unchanged(close);
                return Ok(());
            }
            let saved = set_audit_retention(edit).await;
            if saved.as_ref().is_err_and(|WriteError(error)| error.kind == ErrorKind::Conflict) {
                stored.try_set(audit_retention().await?);
            }
            refresh.notify();
            saved?;
            toast::success(t!("The retention is saved.", "保留期限已保存。"));
            close.try_run(());
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    let shorter = move || {
        audit::retention(&typed.get()).ok().filter(|new| *new < stored.get())?;
        let words = t!("Older records are deleted at once, and for good.", "更早的记录将被立即永久删除。");
        Some(view! { <Notice tone=Tone::Warning>{words}</Notice> })
    };
    let field = text_field(t!("Days to keep a record", "记录保留天数"), String::new(), typed);
    view! {
        <Dialog title=t!("Retention", "保留期限") on_close=close>
            <form on:submit=submit>
                <div class="dialog-body">{field}{shorter}{request.notice()}</div>
                <footer>{request.buttons(Signal::stored(t!("Save", "保存")), false, close)}</footer>
            </form>
        </Dialog>
    }
    .into_any()
}
