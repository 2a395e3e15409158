//! A group of the navigation. This browser remembers whether the user has folded it.

use leptos::prelude::*;

use crate::runtime::preferences;
use crate::widgets::{Icon, icon};

pub struct Fold {
    /// The same in every language.
    pub id: String,
    pub title: String,
    pub starts_open: bool,
    /// Whether the page that is shown lies inside.
    pub is_current: Signal<bool>,
}

impl Fold {
    /// It opens by itself for the page that is shown, unless the user has folded it.
    pub fn view(self, content: AnyView) -> AnyView {
        let (Self { title, starts_open, is_current, .. }, key) = (&self, format!("navigation.{}", self.id));
        let (is_current, stored) = (*is_current, preferences::get(&key).map(|stored| stored == "open"));
        let is_open = RwSignal::new(stored.unwrap_or(*starts_open || is_current.get_untracked()));
        let is_folded = StoredValue::new(stored == Some(false));
        Effect::new(move || {
            if is_current.get() && !is_folded.get_value() {
                is_open.set(true);
            }
        });
        let toggle = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            let opens = !is_open.get_untracked();
            is_open.set(opens);
            is_folded.set_value(!opens);
            preferences::set(&key, if opens { "open" } else { "folded" });
        };
        view! {
            <details open=is_open>
                <summary class:current=is_current title=title.clone() on:click=toggle>{icon(Icon::CHEVRON_RIGHT)}<span>{title.clone()}</span></summary>
                {content}
            </details>
        }
        .into_any()
    }
}
