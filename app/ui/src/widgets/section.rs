//! Cards, and the lists of facts inside them.

use leptos::prelude::*;

use super::copy_button;

/// A titled region. `header_end` stands at the right of the title.
#[component]
pub fn Card(
    title: String,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] header_end: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class=format!("card {class}") aria-label=title.clone()>
            <header><h2>{title.clone()}</h2>{header_end}</header>
            {children()}
        </section>
    }
}

/// One line of a `<dl class="facts">`.
pub fn fact(name: String, value: impl IntoView) -> AnyView {
    fn line(name: String, value: AnyView) -> AnyView {
        view! { <dt>{name}</dt><dd>{value}</dd> }.into_any()
    }
    line(name, value.into_any())
}

/// Labels or annotations. Long ones are cut, and whole in their tooltip and when copied.
pub fn chips(pairs: &[(&str, &str)]) -> AnyView {
    if pairs.is_empty() {
        return view! { <span class="muted">"—"</span> }.into_any();
    }
    let chips = pairs.iter().map(|(key, value)| {
        let pair = format!("{key}={value}");
        view! {
            <li class="copyable">
                <span title=pair.clone()><span class="muted">{format!("{key}=")}</span>{value.to_string()}</span>
                {copy_button(key.to_string(), pair)}
            </li>
        }
    });
    view! { <ul class="chips">{chips.collect_view()}</ul> }.into_any()
}
