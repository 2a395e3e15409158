//! Drawing an icon.

pub use kubridge_model::base::icon::Icon;
use leptos::prelude::*;

pub fn icon(icon: Icon) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=icon.0 /></svg> }.into_any()
}
