//! Links that the server works out.

use kubridge_model::base::route::{Link, Query, Route};
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::router;

pub fn link_view(link: &Link) -> AnyView {
    let (path, query) = link.path.split_once('?').unwrap_or((&link.path, ""));
    view! { <a href=router::href(&Route::parse(path), Query::parse(query))>{link.label.localize()}</a> }.into_any()
}
