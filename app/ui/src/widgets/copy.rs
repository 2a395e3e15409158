//! Putting text on the clipboard.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Icon, icon, toast};

#[wasm_bindgen]
extern "C" {
    // `navigator.clipboard` is missing over plain HTTP, and refused in a portal's frame.
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(name: &str) -> bool;
}

/// Says whether the browser allowed it, as it does during a press. The text goes by the event and not by a selected
/// field, which would take the focus and change line endings.
pub fn copy(text: String) -> bool {
    let listeners = [
        // With nothing selected, WebKit copies only for a page that claims this event.
        window_event_listener_untyped("beforecopy", |event| event.prevent_default()),
        window_event_listener(ev::copy, move |event| {
            event.prevent_default();
            event.clipboard_data().map(|data| data.set_data("text/plain", &text));
        }),
    ];
    let allowed = exec_command("copy");
    listeners.into_iter().for_each(WindowListenerHandle::remove);
    allowed
}

/// `what` follows "Copy" in the button's name, and is repeated on the screen afterwards, so it holds no secret.
pub fn copy_button(what: String, text: String) -> AnyView {
    let label = t!("Copy {what}", "复制 {what}");
    let press = move |_| match copy(text.clone()) {
        true => toast::success(t!("Copied {what}", "已复制 {what}")),
        false => toast::failure(t!(
            "The browser refused to copy. Select the text and copy it yourself.",
            "浏览器拒绝了复制。请选中文字后手动复制。"
        )),
    };
    view! { <button type="button" class="icon-button copy" aria-label=label.clone() title=label on:click=press>{icon(Icon::COPY)}</button> }
        .into_any()
}

/// A short value, and the button that copies it.
pub fn copyable(text: &str) -> AnyView {
    view! { <div class="copyable"><span>{text.to_owned()}</span>{copy_button(text.to_owned(), text.to_owned())}</div> }
        .into_any()
}
