//! The dialog of an action on one or several objects that ends in one press.

use futures::future::LocalBoxFuture;
use kubridge_api::WriteError;
use kubridge_model::actions::Action;
use kubridge_model::base::resource::Target;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::batch::Batch;
use super::{OnDone, clusters_of};
use crate::runtime::language::Localize;
use crate::runtime::scope;
use crate::widgets::{Dialog, as_kubectl, toast};

pub type Operate = Box<dyn Fn(Target) -> LocalBoxFuture<'static, Result<(), WriteError>>>;
pub struct Confirmation {
    pub action: Action,
    /// What the press will change, or `None` while it cannot be pressed.
    pub targets: Signal<Option<Vec<Target>>>,
    /// The explanation and the fields. They are hidden after the press.
    pub body: AnyView,
    /// The word for one success.
    pub outcome: String,
    /// The same as kubectl commands.
    pub commands: Signal<Option<String>>,
    pub prepare: Box<dyn Fn() -> Operate>,
}

impl Confirmation {
    pub fn show(self, done: Option<OnDone>, close: Callback<()>) -> AnyView {
        let Self { action, targets, body, outcome, commands, prepare } = self;
        let batch = Batch::new(Vec::new());
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(targets) = targets.get_untracked().filter(|_| !untrack(|| batch.started())) {
                done.and_then(|done| done.try_run(()));
                batch.set_targets(targets);
                batch.run(prepare());
            }
        };
        let word = outcome.clone();
        Effect::new(move || {
            let only = targets.get_untracked().and_then(|all| all.into_iter().next());
            if let (true, None, Some(Target { object, .. })) = (batch.succeeded(), done, only) {
                let name = object.qualified_name();
                toast::success(t!("{word} {name}.", "{name} {word}。"));
                close.run(());
            }
        });
        let started = Memo::new(move |_| batch.started());
        let class = if action == Action::SetImages { "wide" } else { "" };
        // The children of a component must be `Send`, which `prepare` need not be.
        let form = view! {
            <form on:submit=submit>
                <div class="dialog-body">
                    <div class="stack" hidden=move || started.get()>{body}{as_kubectl(commands)}</div>
                    {move || started.get().then(|| batch.view(outcome.clone()))}
                </div>
                <footer>
                    {batch.close_button(close)}
                    <button type="submit" class="button primary" autofocus hidden=move || started.get() disabled=move || targets.with(Option::is_none)>
                        {t!("Confirm", "确定")}
                    </button>
                </footer>
            </form>
        }
        .into_any();
        // While nothing can be confirmed, the marks stay as they were.
        let page = scope::page_clusters();
        let clusters = Memo::new(move |last: Option<&Vec<String>>| {
            targets.get().map(|all| clusters_of(&all)).or(last.cloned()).unwrap_or_else(|| page.get())
        });
        view! { <Dialog title=action.label().localize() class=class clusters=clusters on_close=close>{form}</Dialog> }
            .into_any()
    }
}
