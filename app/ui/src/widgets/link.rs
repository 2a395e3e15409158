//! Links that the server works out.

use kubridge_model::base::route::{Query, Route};
use kubridge_model::features::rollouts::scene::Link;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::router;

pub fn link_view(link: &Link) -> AnyView {
    if link.path.is_empty() {
        return link.label.localize().into_any();
    }
    let (path, query) = link.path.split_once('?').unwrap_or((&link.path, ""));
    view! { <a href=router::href(&Route::parse(path), Query::parse(query))>{link.label.localize()}</a> }.into_any()
}
