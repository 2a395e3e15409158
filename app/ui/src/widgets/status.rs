//! Health as an icon, a colour and words.

use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::language::Localize;

/// Words with the icon and colour of a health.
pub fn status(health: Health, words: String) -> AnyView {
    marked(health, words.into_any())
}

/// The same for a word of Kubernetes' own. A narrow table may break a long one before its capitals.
pub(super) fn status_word(health: Health, word: &str) -> AnyView {
    let mut parts = Vec::new();
    let mut rest = word;
    while let Some((at, _)) = rest.char_indices().skip(1).find(|(_, letter)| letter.is_uppercase()) {
        parts.push(view! { {rest[..at].to_owned()}<wbr /> });
        rest = &rest[at..];
    }
    marked(health, view! { <span>{parts}{rest.to_owned()}</span> }.into_any())
}

fn marked(health: Health, words: AnyView) -> AnyView {
    let (name, shape) = match health {
        Health::Failing => ("failing", Icon::CROSS),
        Health::Warning => ("warning", Icon::WARNING),
        Health::Converging => ("converging", Icon::PROGRESS),
        Health::Healthy => ("healthy", Icon::CHECK),
        Health::Neutral => ("neutral", Icon::DASH),
    };
    let title = (health != Health::Neutral).then(|| health.label().localize());
    view! { <span class="status" data-health=name title=title>{icon(shape)}{words}</span> }.into_any()
}
