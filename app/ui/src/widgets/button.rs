//! Buttons that need a permission.

use kubridge_model::actions::Rights;
use kubridge_model::kube::access::Verdict;
use leptos::prelude::*;

use super::toast;
use crate::runtime::language::Localize;
use crate::runtime::permissions;

/// A button that works once the user is known to hold `needs`. Otherwise it stays in reach of the keyboard
/// and of a finger, and says why not.
#[component]
pub fn GuardedButton(
    needs: Rights,
    on_press: Callback<()>,
    #[prop(default = "button")] class: &'static str,
    /// The name of a button that shows only an icon.
    #[prop(optional_no_strip)]
    label: Option<String>,
    children: Children,
) -> impl IntoView {
    let ask = |group: Vec<_>| group.into_iter().map(permissions::verdict).collect::<Vec<_>>();
    let groups: Vec<_> = needs.into_groups().into_iter().map(ask).collect();
    let verdict = Memo::new(move |_| Rights::verdict(groups.iter().map(|group| group.iter().map(Get::get).collect())));
    view! { <VerdictButton verdict=verdict on_press=on_press class=class label=label>{children()}</VerdictButton> }
}

/// A [`GuardedButton`] for a verdict that was reached elsewhere. `None` is one that is still awaited.
#[component]
pub fn VerdictButton(
    #[prop(into)] verdict: Signal<Option<Verdict>>,
    on_press: Callback<()>,
    class: &'static str,
    #[prop(optional_no_strip)] label: Option<String>,
    children: Children,
) -> impl IntoView {
    let reason =
        move || if let Some(Verdict::Refused(reason)) = verdict.get() { Some(reason.localize()) } else { None };
    let press = move |event: leptos::ev::MouseEvent| match verdict.get_untracked() {
        // The second click of a double click.
        _ if event.detail() > 1 => {}
        Some(Verdict::Allowed) => on_press.run(()),
        Some(Verdict::Refused(reason)) => toast::failure(reason.localize()),
        None => {}
    };
    let name = label.clone();
    view! {
        <button
            type="button"
            class=class
            aria-label=label
            aria-busy=move || verdict.with(Option::is_none).then_some("true")
            aria-disabled=move || (verdict.get() != Some(Verdict::Allowed)).then_some("true")
            title=move || reason().or(name.clone())
            on:click=press
        >
            {children()}
        </button>
    }
}
