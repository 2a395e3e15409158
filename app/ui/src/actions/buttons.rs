//! The buttons of a kind's actions.

use std::sync::Arc;

use kubridge_model::actions::Action;
use kubridge_model::base::resource::Target;
use kubridge_model::features::pipelines::PipelineAction;
use kubridge_model::kube::access::Permission;
use leptos::prelude::*;
use serde_json::Value;

use super::OnDone;
use crate::runtime::language::Localize;
use crate::widgets::deferred::Deferred;
use crate::widgets::{GuardedButton, Icon, icon};

type OpenDialog = fn(Action, Vec<Target>, Option<OnDone>);

/// The table of action dialogs.
pub static DIALOGS: Deferred<OpenDialog> = Deferred::empty();

fn shape(action: Action) -> Icon {
    match action {
        Action::Containers => Icon::TERMINAL,
        Action::SetImages => Icon::TAG,
        Action::Restart => Icon::RESTART,
        Action::Scale => Icon("M8 2v12M5 5l3-3 3 3M5 11l3 3 3-3"),
        Action::RunNow => Icon("M9 1.8L3.5 9H8l-1 5.2L12.5 7H8z"),
        Action::Suspend => Icon("M5.5 3v10M10.5 3v10"),
        Action::Resume => Icon("M4.5 2.8v10.4L13 8z"),
        Action::Evict => Icon("M7 2.5H2.5v11H7M6 8h8M11 5l3 3-3 3"),
        Action::Release => Icon("M3.5 7h9v6.5h-9zM5.5 7V4.5a2.5 2.5 0 014.9-.7"),
        Action::Cordon => Icon("M8 2a6 6 0 100 12A6 6 0 008 2M3.8 3.8l8.4 8.4"),
        Action::Uncordon => Icon::CHECK,
        Action::Edit => Icon::PENCIL,
        Action::Duplicate => Icon::COPY,
        Action::Yaml => Icon::CODE,
        Action::Delete => Icon::TRASH,
    }
}

/// Only an action that a kind lists among its batch actions gets more than one target, and `batch` is then set.
pub fn open(action: Action, targets: Vec<Target>, batch: Option<OnDone>) {
    DIALOGS.run(move |open| open(action, targets, batch));
}

/// A shared console has a right of its own for changing images.
fn also_needed(action: Action, target: &Target) -> Option<Permission> {
    let gated = action == Action::SetImages && crate::runtime::console::info().user.is_some();
    gated.then(|| PipelineAction::UpdateImageTag.permission(&target.object))
}

/// `compact` shows icons alone, for rows and cards.
#[component]
pub fn ActionButtons(
    target: Target,
    actions: &'static [Action],
    #[prop(optional)] compact: bool,
    /// Leaves out the actions that would not change it.
    #[prop(optional)]
    object: Option<Memo<Arc<Value>>>,
    /// Follows the buttons.
    #[prop(optional)]
    more: Option<AnyView>,
) -> impl IntoView {
    let offered =
        move || actions.iter().copied().filter(move |one| object.is_none_or(|object| one.applies_to(&object.get())));
    let button = move |action: Action| {
        let (target, words) = (target.clone(), action.label().localize());
        let also = Vec::from_iter(also_needed(action, &target));
        let class = match (compact, action == Action::Delete) {
            (true, true) => "icon-button danger",
            (true, false) => "icon-button",
            (false, true) => "button danger",
            (false, false) => "button",
        };
        view! {
            <GuardedButton
                needs=action.permissions(&target.object)
                also=also
                on_press=Callback::new(move |()| open(action, vec![target.clone()], None))
                class=class
                label=compact.then(|| words.clone())
            >
                {icon(shape(action))}
                {(!compact).then_some(words)}
            </GuardedButton>
        }
    };
    view! { <div class="action-buttons" class:compact=compact><For each=offered key=|action| *action children=button />{more}</div> }
}

/// Offered if the user may do it to any of the selection; the others are refused one by one.
#[component]
pub fn BatchButton(action: Action, selection: RwSignal<Vec<Target>>) -> impl IntoView {
    let class = if action == Action::Delete { "button danger" } else { "button" };
    let content = move || {
        let verb = action.label().localize();
        let words = match action {
            Action::SetImages => t!("Adjust images", "批量{verb}"),
            _ => t!("{verb} selected", "批量{verb}"),
        };
        (icon(shape(action)), words)
    };
    let done = Callback::new(move |()| drop(selection.try_set(Vec::new())));
    let press = Callback::new(move |()| open(action, selection.get_untracked(), Some(done)));
    move || {
        let needs: Vec<_> = selection.get().iter().flat_map(|target| action.permissions(&target.object)).collect();
        if needs.is_empty() {
            let why = t!("Select some rows first.", "请先勾选条目。");
            return view! { <button type="button" class=class disabled title=why>{content()}</button> }.into_any();
        }
        let also = selection.get().iter().filter_map(|target| also_needed(action, target)).collect();
        view! { <GuardedButton needs=needs also=also on_press=press class=class>{content()}</GuardedButton> }.into_any()
    }
}
