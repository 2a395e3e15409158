//! A confirmation with at most one field, which stays open with the cause if the action fails.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use kubridge_model::base::error::Error;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::{Dialog, Request, dialog};

type Act = Arc<dyn Fn(String) -> LocalBoxFuture<'static, Result<(), Error>> + Send + Sync>;

#[derive(Clone)]
pub struct Prompt {
    pub title: String,
    pub words: String,
    /// Its label and first value.
    pub field: Option<(String, String)>,
    pub dangerous: bool,
}

impl Prompt {
    pub fn ask(self, act: impl Fn(String) -> LocalBoxFuture<'static, Result<(), Error>> + Send + Sync + 'static) {
        self.open(Arc::new(act));
    }

    fn open(self, act: Act) {
        dialog::open(move |close| self.clone().view(act.clone(), close));
    }

    fn view(self, act: Act, close: Callback<()>) -> AnyView {
        let Self { title, words, field, dangerous } = self;
        let first = field.clone().unwrap_or_default().1;
        // An input drops line breaks, so an untouched value is taken from here and not from it.
        let (value, request) = (RwSignal::new(first), Request::default());
        let submit = move |event: SubmitEvent| {
            let act = act.clone();
            let work = async move {
                act(value.get_untracked()).await?;
                close.try_run(());
                Ok(())
            };
            request.submit(&event, work.boxed_local());
        };
        let field = field.map(|(label, first)| view! {
            <label class="field">
                {label}
                <input data-autofocus spellcheck="false" value=first on:input=move |event| value.set(event_target_value(&event)) />
            </label>
        });
        view! {
            <Dialog title=title on_close=close>
                <form on:submit=submit>
                    <div class="dialog-body">
                        <p class="question">{words}</p>
                        {field}
                        {request.notice()}
                    </div>
                    {request.footer(dangerous, close)}
                </form>
            </Dialog>
        }
        .into_any()
    }
}
