//! Why devices do or do not match.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::reason::Reason;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::widgets::{Icon, cell_view, icon};

/// Links are read as from `within`.
pub fn reason_list(reasons: &[Reason], within: &ObjectRef) -> AnyView {
    let item = |Reason { health, sentence, quote, links, .. }: &Reason| {
        let (class, shape) = match health {
            Health::Failing => ("notice error", Icon::CROSS),
            Health::Warning => ("notice warning", Icon::WARNING),
            _ => ("notice", Icon::INFO),
        };
        let quote = (!quote.is_empty()).then(|| view! { <pre tabindex="0">{quote.trim().to_owned()}</pre> });
        let links: Vec<_> = links.iter().map(|link| cell_view(link, within)).collect();
        let links = (!links.is_empty()).then(|| view! { <div class="row">{links}</div> });
        view! { <li class=class>{icon(shape)}<div><p>{sentence.localize()}</p>{quote}{links}</div></li> }
    };
    view! { <ul class="device-reasons">{reasons.iter().map(item).collect_view()}</ul> }.into_any()
}
