//! Modal dialogs. A [`Dialog`] is open for as long as it is mounted.

use std::sync::{Arc, LazyLock};

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;

use super::{Icon, cluster_marks, icon};
use crate::runtime::{router, scope};

type Content = Arc<dyn Fn(Callback<()>) -> AnyView + Send + Sync>;

static OPENED: LazyLock<ArcRwSignal<Option<Content>>> = LazyLock::new(ArcRwSignal::default);

/// Mounts a dialog apart from the page's own parts, so that it outlives the row that opened it. It takes the place
/// of any other opened so. `content` is given the callback that closes it.
pub fn open(content: impl Fn(Callback<()>) -> AnyView + Send + Sync + 'static) {
    OPENED.set(Some(Arc::new(content)));
}

#[component]
pub(crate) fn OpenedDialog() -> impl IntoView {
    Effect::watch(router::route, |_, _, _| OPENED.set(None), false);
    || OPENED.get().map(|content| untrack(|| content(Callback::new(|()| OPENED.set(None)))))
}

/// The children are a `<div class="dialog-body">` and a `<footer>`, in a `<form>` if Enter should confirm.
/// An element with `data-autofocus` gets the focus. `class` may be `wide` or `full`, and `steady` for a height that its content does not change.
#[component]
pub fn Dialog(
    #[prop(into)] title: Signal<String>,
    /// Escape or the close button asks for the dialog to be unmounted.
    on_close: Callback<()>,
    #[prop(optional)] class: &'static str,
    /// The clusters whose marks it shows, if they are not the page's.
    #[prop(optional, into)]
    clusters: Option<Signal<Vec<String>>>,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    // A browser ignores `autofocus` in another origin's frame.
    Effect::new(move |_| {
        let dialog = element.get()?;
        dialog.show_modal().ok()?;
        dialog.query_selector("[data-autofocus]:enabled").ok()??.unchecked_into::<web_sys::HtmlElement>().focus().ok()
    });
    // Closing it before it is removed hands the focus back to where it was.
    on_cleanup(move || element.try_get_untracked().flatten().into_iter().for_each(|dialog| dialog.close()));
    let cancel = move |event: ev::Event| {
        // A file picker's cancel bubbles up to here too.
        if event.target() == event.current_target() {
            event.prevent_default();
            on_close.run(());
        }
    };
    // The browser closes it regardless at a second Escape.
    let reopen = move |_: ev::Event| {
        element.try_get_untracked().flatten().filter(|dialog| dialog.is_connected()).map(|dialog| dialog.show_modal());
    };
    // The second click of a double click must not act on a dialog that the first has opened, nor on a footer that it has changed.
    let is_clicked = StoredValue::new(false);
    let drop_second_click = move |event: ev::MouseEvent| {
        let in_footer =
            || event_target::<web_sys::Element>(&event).closest("footer").is_ok_and(|found| found.is_some());
        if event.detail() <= 1 {
            is_clicked.set_value(true);
        } else if !is_clicked.get_value() || in_footer() {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    view! {
        <dialog class=class node_ref=element aria-label=move || title.get() on:click:capture=drop_second_click on:cancel=cancel on:close=reopen>
            <header><h2>{move || title.get()}</h2>{cluster_marks(clusters.unwrap_or_else(scope::page_clusters))}</header>
            <button type="button" class="icon-button dialog-close" aria-label=t!("Close dialog", "关闭对话框") on:click=move |_| on_close.run(())>
                {icon(Icon::CLOSE)}
            </button>
            {children()}
        </dialog>
    }
}

pub fn close_button(close: Callback<()>) -> AnyView {
    footer_button("button", t!("Close", "关闭"), close)
}

pub fn cancel_button(close: Callback<()>) -> AnyView {
    footer_button("button", t!("Cancel", "取消"), close)
}

pub fn done_button(close: Callback<()>) -> AnyView {
    footer_button("button primary", t!("Done", "完成"), close)
}

fn footer_button(class: &'static str, words: String, close: Callback<()>) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| close.run(())>{words}</button> }.into_any()
}
