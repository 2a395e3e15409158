//! The dialog of an action on one or several objects that ends in one press.

use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Label;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::batch::{Batch, Plan};
use super::{OnDone, clusters_of};
use crate::runtime::language::Localize;
use crate::runtime::scope;
use crate::widgets::{Dialog, as_kubectl, toast};

pub struct Confirmation {
    pub title: Label,
    pub wide: bool,
    /// `None` while the fields are not valid, or would change nothing.
    pub plan: Signal<Option<Plan>>,
    /// False while something that the user must see first is still loading.
    pub ready: Signal<bool>,
    /// The explanation and the fields. They are hidden after the press.
    pub body: AnyView,
    /// The word for one success.
    pub outcome: Label,
}

impl Confirmation {
    pub fn show(self, done: Option<OnDone>, close: Callback<()>) -> AnyView {
        let Self { title, wide, plan, ready, body, outcome } = self;
        let targets = Signal::derive(move || {
            Some(plan.get().filter(|_| ready.get())?.into_iter().map(|(target, _)| target).collect::<Vec<_>>())
        });
        let commands = Signal::derive(move || {
            Some(plan.get()?.iter().map(|(target, request)| request.kubectl(target)).collect::<Vec<_>>().join("\n"))
        });
        let batch = Batch::new(Vec::new());
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(plan) = plan.get_untracked().filter(|_| untrack(|| ready.get() && !batch.started())) {
                done.and_then(|done| done.try_run(()));
                batch.run_plan(plan);
            }
        };
        let (word, outcome) = (outcome.localize(), outcome.localize());
        Effect::new(move || {
            let only = targets.get_untracked().and_then(|all| all.into_iter().next());
            if let (true, None, Some(Target { object, .. })) = (batch.succeeded(), done, only) {
                let name = object.qualified_name();
                toast::success(t!("{word} {name}.", "{name} {word}。"));
                close.run(());
            }
        });
        let started = Memo::new(move |_| batch.started());
        let class = if wide { "wide" } else { "" };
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
        view! { <Dialog title=title.localize() class=class clusters=clusters on_close=close>{form}</Dialog> }.into_any()
    }
}
