//! The buttons of a kind's actions.

use std::sync::Arc;

use kubridge_model::actions::Rights;
use kubridge_model::base::resource::Target;
use kubridge_model::kinds::Action;
use leptos::prelude::*;
use serde_json::Value;

use super::Selection;
use crate::runtime::console;
use crate::runtime::language::Localize;
use crate::widgets::deferred::Deferred;
use crate::widgets::{GuardedButton, icon};

type OpenDialog = fn(Action, Vec<Target>, Option<Selection>);

/// The table of action dialogs.
pub static DIALOGS: Deferred<OpenDialog> = Deferred::empty();

/// Only an action that a kind lists among its batch actions gets more than one target, and `batch` is then set.
pub fn open(action: Action, targets: Vec<Target>, batch: Option<Selection>) {
    DIALOGS.run(move |open| open(action, targets, batch));
}

pub fn rights(action: Action, target: &Target) -> Rights {
    action.rights(&target.object, console::info().user.is_some())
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
        let needs = rights(action, &target);
        let class = match (compact, action.is_dangerous()) {
            (true, true) => "icon-button danger",
            (true, false) => "icon-button",
            (false, true) => "button danger",
            (false, false) => "button",
        };
        view! {
            <GuardedButton
                needs=needs
                on_press=Callback::new(move |()| open(action, vec![target.clone()], None))
                class=class
                label=compact.then(|| words.clone())
            >
                {icon(action.icon())}
                {(!compact).then_some(words)}
            </GuardedButton>
        }
    };
    view! { <div class="action-buttons" class:compact=compact><For each=offered key=|action| *action children=button />{more}</div> }
}

/// Offered if the user may do it to any of the selection; the others are refused one by one.
#[component]
pub fn BatchButton(action: Action, selection: RwSignal<Vec<Target>>, is_in_sight: Signal<bool>) -> impl IntoView {
    let class = if action.is_dangerous() { "button danger" } else { "button" };
    let content = move || {
        let verb = action.label().localize();
        let words = action.batch_label().map_or_else(|| t!("{verb} selected", "批量{verb}"), |own| own.localize());
        (icon(action.icon()), words)
    };
    let clear = Callback::new(move |()| drop(selection.try_set(Vec::new())));
    let press = Callback::new(move |()| {
        open(action, selection.get_untracked(), Some(Selection { clear, is_in_sight: is_in_sight.get_untracked() }))
    });
    move || {
        if let Some(count) = action.targets().filter(|count| *count != selection.with(Vec::len)) {
            let why = t!("Select exactly {count} rows.", "请恰好勾选 {count} 项。");
            return view! { <button type="button" class=class disabled title=why>{content()}</button> }.into_any();
        }
        let needs = selection.get().iter().map(|target| rights(action, target)).reduce(Rights::or_on_another_object);
        let Some(needs) = needs else { return ().into_any() };
        view! { <GuardedButton needs=needs on_press=press class=class>{content()}</GuardedButton> }.into_any()
    }
}
