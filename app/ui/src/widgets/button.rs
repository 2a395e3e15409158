//! Buttons that need a permission.

use kubridge_model::kube::access::{Permission, Verdict};
use leptos::prelude::*;

use super::toast;
use crate::runtime::language::Localize;
use crate::runtime::permissions;

/// A button that works once the user is known to hold one of `needs`. Otherwise it stays in reach of the keyboard
/// and of a finger, and says why not.
#[component]
pub fn GuardedButton(
    needs: Vec<Permission>,
    /// Rights of which one is needed besides.
    #[prop(optional)]
    also: Vec<Permission>,
    on_press: Callback<()>,
    #[prop(default = "button")] class: &'static str,
    /// The name of a button that shows only an icon.
    #[prop(optional_no_strip)]
    label: Option<String>,
    children: Children,
) -> impl IntoView {
    let [needs, also] = [needs, also].map(|rights| rights.into_iter().map(permissions::verdict).collect::<Vec<_>>());
    let verdict = Memo::new(move |_| {
        let best = |verdicts: &[Signal<_>]| {
            let all = verdicts.iter().map(Get::get).collect::<Option<Vec<Verdict>>>()?;
            all.into_iter().min_by_key(|verdict| *verdict != Verdict::Allowed)
        };
        match best(&needs) {
            Some(Verdict::Allowed) if !also.is_empty() => best(&also),
            other => other,
        }
    });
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
    let press = move |_| match verdict.get_untracked() {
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
