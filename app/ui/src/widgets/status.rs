//! Health as an icon, a colour and words.

use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::language::Localize;

/// Words with the icon and colour of a health.
pub fn status(health: Health, words: String) -> AnyView {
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
