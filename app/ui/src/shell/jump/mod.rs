//! The button and the shortcut that open the jump box.

mod dialog;
mod search;
mod typeahead;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub use self::dialog::open;
pub use self::typeahead::Typeahead;
use crate::widgets::deferred::Deferred;
use crate::widgets::{Icon, icon};

pub static DIALOG: Deferred<fn(Typeahead)> = Deferred::empty();

#[component]
pub fn JumpButton() -> impl IntoView {
    // On a Mac, Ctrl-K cuts the rest of a line in every text box.
    let apple = window().navigator().platform().is_ok_and(|name| name.starts_with("Mac") || name.starts_with("iP"));
    // It lives as long as the call that waits for the download.
    let pending = StoredValue::new_local(Weak::<RefCell<Typeahead>>::new());
    let ask = move || {
        if pending.read_value().upgrade().is_none() {
            let typeahead = Rc::new(RefCell::new(Typeahead::default()));
            pending.set_value(Rc::downgrade(&typeahead));
            DIALOG.run(move |open| open(typeahead.take()));
        }
    };
    let keys = window_event_listener(ev::keydown, move |event| {
        if let Some(typeahead) = pending.read_value().upgrade() {
            typeahead.borrow_mut().take_key(&event);
        }
        let held = (event.meta_key(), event.ctrl_key(), event.alt_key(), event.shift_key());
        if held != (apple, !apple, false, false) || !event.key().eq_ignore_ascii_case("k") || is_taken(&event) {
            return;
        }
        event.prevent_default();
        // It would take the place of an open dialog, and of the draft in it.
        if matches!(document().query_selector("dialog[open]"), Ok(None)) {
            ask();
        }
    });
    on_cleanup(move || keys.remove());
    let (shortcut, legend) = if apple { ("Meta+K", "⌘K") } else { ("Control+K", "Ctrl K") };
    view! {
        <button type="button" class="button jump-button" aria-haspopup="dialog" aria-keyshortcuts=shortcut on:click=move |_| ask()>
            {icon(Icon::SEARCH)}<span>{t!("Jump to…", "跳转到…")}</span><kbd aria-hidden="true">{legend}</kbd>
        </button>
    }
}

/// The editor and the terminal have their own use for the key.
fn is_taken(event: &ev::KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|target| matches!(target.closest(".monaco-editor, .xterm"), Ok(Some(_))))
}
