//! The More menu of an object's page.

use std::sync::Arc;

use kubridge_model::base::resource::ObjectRef;
use leptos::html;
use leptos::prelude::*;
use serde_json::Value;

use crate::runtime::console;
use crate::runtime::language::Localize;
use crate::widgets::{Icon, close_on_outside_press, dialog, icon};

const OUTWARD: Icon = Icon("M6.5 3.5h-4v10h10v-4M9 2.5h4.5V7M13.5 2.5l-6 6");

/// An item that opens a dialog about the object.
pub struct MenuItem {
    pub label: String,
    pub dialog: fn(ObjectRef, &Value, Callback<()>) -> AnyView,
}

/// `items` stand before the extensions' links.
pub fn more_menu(place: ObjectRef, object: Memo<Arc<Value>>, items: Vec<MenuItem>) -> AnyView {
    let own = place.clone();
    let links = Memo::new(move |_| {
        let link = |one: &kubridge_model::shell::extension::Extension| {
            Some((one.label.localize(), one.link(&place, &object.get())?))
        };
        console::info().extensions.iter().filter_map(link).collect::<Vec<_>>()
    });
    let (open, whole, button) = (RwSignal::new(false), NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new());
    let close = move || {
        open.set(false);
        button.get_untracked().map(|button| button.focus());
    };
    let item = move |MenuItem { label, dialog: content }| {
        let place = own.clone();
        let press = move |_| {
            // The dialog gives the focus back to where it found it, which must not be in the closed menu.
            close();
            let (place, object) = (place.clone(), object.get_untracked());
            dialog::open(move |close| content(place.clone(), &object, close));
        };
        view! { <li><button type="button" on:click=press>{label}</button></li> }
    };
    let close_if_outside = close_on_outside_press(whole, open);
    let link = |(words, href): (String, String)| {
        view! { <li><a href=href target="_blank" rel="noopener noreferrer">{words}{icon(OUTWARD)}</a></li> }
    };
    view! {
        <div
            class="more"
            node_ref=whole
            on:keydown=move |event| if event.key() == "Escape" { close() }
            on:focusout=move |event| close_if_outside(event.related_target())
        >
            <button type="button" class="button" node_ref=button aria-expanded=move || open.get().to_string() on:click=move |_| open.update(|open| *open = !*open)>
                {t!("More", "更多")}{icon(Icon::CHEVRON_DOWN)}
            </button>
            <ul aria-label=t!("More", "更多") hidden=move || !open.get() on:click=move |_| close()>
                {items.into_iter().map(item).collect_view()}
                {move || links.get().into_iter().map(link).collect_view()}
            </ul>
        </div>
    }
    .into_any()
}
