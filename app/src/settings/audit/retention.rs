//! How long the audit log keeps a record.

use futures::FutureExt;
use kubridge_api::audit::set_audit_retention;
use kubridge_model::audit;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::widgets::{Dialog, Notice, Request, Tone, dialog, text_field, toast};

pub fn open(days: Option<u32>, saved: Trigger) {
    dialog::open(move |close| {
        let typed = RwSignal::new(days.map(|days| days.to_string()).unwrap_or_default());
        let request = Request::default();
        let submit = move |event: SubmitEvent| {
            let typed = typed.get_untracked();
            let work = async move {
                set_audit_retention(audit::retention(&typed)?.to_string()).await?;
                toast::success(t!("The retention is saved.", "保留期限已保存。"));
                saved.notify();
                close.try_run(());
                Ok(())
            };
            request.submit(&event, work.boxed_local());
        };
        let shorter = move || {
            audit::retention(&typed.get()).ok().filter(|new| days.is_none_or(|days| *new < days))?;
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
    });
}
