//! The dialog of an action on one or several objects that ends in one press.

use kubridge_model::base::text::Label;
use kubridge_model::kinds::operations::OperationRequest;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::batch::{Plan, Selection, clusters_of, launch};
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
    /// The explanation and the fields. For a selection, the results take their place.
    pub body: AnyView,
    /// The word for one success.
    pub outcome: Label,
}

impl Confirmation {
    pub fn show(self, selection: Option<Selection>, close: Callback<()>) -> AnyView {
        let Self { title, wide, plan, ready, body, outcome } = self;
        let targets = Signal::derive(move || {
            Some(plan.get().filter(|_| ready.get())?.into_iter().map(|(target, _)| target).collect::<Vec<_>>())
        });
        let commands = Signal::derive(move || {
            Some(plan.get()?.iter().map(|(target, request)| request.kubectl(target)).collect::<Vec<_>>().join("\n"))
        });
        let launch = launch(selection);
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(plan) = plan.get_untracked().filter(|_| ready.get_untracked()) {
                launch.start(OperationRequest::Action(plan));
            }
        };
        Effect::new(move || {
            let only = launch.detail().filter(|detail| selection.is_none() && detail.operation.has_succeeded());
            if let Some(detail) = only {
                let (word, name) = (outcome.localize(), detail.operation.object.qualified_name());
                toast::success(t!("{word} {name}.", "{name} {word}。"));
                close.run(());
            }
        });
        let class = match (wide, selection) {
            (true, _) => "wide steady",
            (_, Some(_)) => "steady",
            _ => "",
        };
        let fields = (body, as_kubectl(commands)).into_any();
        let form = view! {
            <form on:submit=submit>
                {if selection.is_some() { launch.body(fields) } else { launch.body_for_one(fields) }}
                {launch.footer(t!("Confirm", "确定"), false, Signal::derive(move || targets.with(Option::is_some)), close)}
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
