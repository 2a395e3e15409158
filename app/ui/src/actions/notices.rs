//! What a confirmation should say about the object that it changes.

use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::widgets::{Notice, Tone};

/// Warnings about the only object.
pub fn warnings(warnings: &[Text]) -> AnyView {
    let notice = |words: String| view! { <Notice tone=Tone::Warning>{words}</Notice> };
    warnings.iter().map(|words| notice(words.localize())).collect_view().into_any()
}

/// Warnings about one of several objects.
pub fn about(target: &Target, warnings: &[Text]) -> AnyView {
    let notice = |warning: &Text| {
        let (name, words) = (target.object.qualified_name(), warning.localize());
        view! { <Notice tone=Tone::Warning><strong>{name}</strong>" "{words}</Notice> }
    };
    warnings.iter().map(notice).collect_view().into_any()
}
