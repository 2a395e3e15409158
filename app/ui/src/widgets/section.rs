//! Cards, and the lists of facts inside them.

use leptos::prelude::*;

use super::copy_button;

/// As many as a label can hold.
const UNFOLDED_CHARACTERS: usize = 63;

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

/// Labels or annotations. A long one is folded under its key, and is copied whole.
pub fn chips(pairs: &[(String, String)]) -> AnyView {
    if pairs.is_empty() {
        return view! { <span class="muted">"—"</span> }.into_any();
    }
    let chips = pairs.iter().map(|(key, value)| {
        let (pair, letters) = (format!("{key}={value}"), value.chars().count());
        let copy = copy_button(key.to_string(), pair.clone());
        if letters <= UNFOLDED_CHARACTERS && !value.contains('\n') {
            let words = view! { <span title=pair><span class="muted">{format!("{key}=")}</span>{value.to_string()}</span> };
            return view! { <li class="copyable">{words}{copy}</li> }.into_any();
        }
        view! {
            <li class="folded">
                <details>
                    <summary>{key.to_string()}<span class="muted">{t!(" · {letters} characters", " · {letters} 个字符")}</span></summary>
                    <pre tabindex="0">{value.to_string()}</pre>
                </details>
                <div class="copyable">{copy}</div>
            </li>
        }
        .into_any()
    });
    view! { <ul class="chips">{chips.collect_view()}</ul> }.into_any()
}
