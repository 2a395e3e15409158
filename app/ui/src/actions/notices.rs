//! What a confirmation should say about the object that it changes.

use kubridge_model::actions::operation;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::features::devices;
use kubridge_model::review;
use leptos::prelude::*;
use serde_json::Value;

use crate::runtime::language::Localize;
use crate::widgets::{Notice, Tone};

/// Who will undo a change to the object.
pub fn managers(object: &Value) -> AnyView {
    let notice = |words: String| view! { <Notice tone=Tone::Warning>{words}</Notice> };
    review::managers(object).iter().map(|words| notice(words.localize())).collect_view().into_any()
}

/// Who holds the object, and who will make it again.
pub fn deletion(object: &Value) -> AnyView {
    let held =
        devices::held_warning(object).map(|words| view! { <Notice tone=Tone::Warning>{words.localize()}</Notice> });
    (held, managers(object)).into_any()
}

/// What follows from changing a workload's pod template.
pub fn template_change(object: &Value) -> AnyView {
    let waits =
        operation::rollout_hold(object).map(|words| view! { <Notice tone=Tone::Warning>{words.localize()}</Notice> });
    (waits, managers(object)).into_any()
}

/// Warnings about one of several objects.
pub fn about(target: &Target, warnings: &[Text]) -> AnyView {
    let notice = |warning: &Text| {
        let (name, words) = (target.object.qualified_name(), warning.localize());
        view! { <Notice tone=Tone::Warning><strong>{name}</strong>" "{words}</Notice> }
    };
    warnings.iter().map(notice).collect_view().into_any()
}
