//! The sections that the server works out about an object.

use kubridge_model::base::resource::Target;
use kubridge_model::detail::SectionsQuery;
use leptos::prelude::*;

use crate::runtime::live;
use crate::widgets::sections;

/// A failure to read the object is the whole page's, so it is not told again here.
pub fn sections_panel(Target { object, .. }: Target) -> AnyView {
    let query = SectionsQuery(object.clone());
    let feed = live::follow(move || Some(query.clone()));
    sections(Signal::derive(move || feed.get().ready().map(|all| all.to_vec()).unwrap_or_default()), object)
}
